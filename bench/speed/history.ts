import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import type { SampleSkill, TranscriptWriter } from '../../src/agents/claude/transcript/writer.ts';
import { packageFile } from '../../src/core/system/package-file.ts';
import { seededRandom } from '../../test/support/random.ts';
import { daysAgo, type Sandbox } from '../../test/support/sandbox.ts';

const SKILLS = 200;
const STEPS = ['git diff', 'npm test', 'git commit'];
const random = seededRandom(1);
const below = (limit: number): number => Math.floor(random() * limit);

/** This project's own code and docs stand in for what tools read and the model writes: they compress like the real thing. */
const corpus = ['src', 'docs', 'test']
  .flatMap((folder) =>
    fs
      .readdirSync(packageFile(folder), { recursive: true, encoding: 'utf8' })
      .sort()
      .map((file) => packageFile(folder, file)),
  )
  .filter((file) => /\.(ts|md)$/.test(file))
  .map((file) => fs.readFileSync(file, 'utf8').replace(/[^\n -~]/g, ''));

function text(length: number): string {
  let gathered = '';
  while (gathered.length < length) gathered += corpus[below(corpus.length)]?.slice(below(400));
  return gathered.slice(0, length);
}

/** 200 installed skills, each with a suite of six checks. */
export function installSkills(home: Sandbox): SampleSkill[] {
  return Array.from({ length: SKILLS }, (_, index) => {
    const body = text(6000).replace(/[!$#`]|---/g, '');
    const skill = home.skill(`skill-${index}`, {
      body,
      description: `Use when ${randomBytes(60).toString('hex').replace(/.{8}/g, '$& ')}`,
    });
    const ran = (input: string) => ({ tool: 'Bash', input });
    const checks = [...STEPS.map(ran), { order: STEPS.map(ran) }, { not: ran('git push') }, { says: 'Done' }];
    home.write(`${skill.folder}/assertions.yaml`, {
      assertions: checks.map((check, id) => ({ id: `check-${id}`, text: `Check ${id}`, check })),
    });
    return skill;
  });
}

/**
 * One turn with the mix of real transcripts: a third of the bytes are the second copy that Claude Code keeps of each
 * tool result, a fifth the results themselves, and the rest calls, thinking, progress lines and the records' own fields.
 */
export function addTurn(session: TranscriptWriter, skill: SampleSkill | null, calls: number): TranscriptWriter {
  if (skill && random() < 0.5) session.typed(skill, `ticket ${below(1e6)}`);
  else if (skill) session.prompt(text(200)).called(skill);
  else session.prompt(text(200));
  for (let call = 0; call < calls; call++) {
    const output = (random() < 0.3 ? '1→' : '') + text(Math.round(100 + 9000 * random() ** 3));
    if (random() < 0.4)
      session.assistant(
        { type: 'thinking', thinking: text(400), signature: randomBytes(800).toString('base64') },
        'tool_use',
      );
    if (random() < 0.4) session.say(text(350));
    session.record({ type: 'progress', data: { type: 'bash_progress', output: text(1200) } });
    const input = { command: `${STEPS[call % STEPS.length]} ${text(Math.round(1600 * random() ** 2))}` };
    session.tool('Bash', input, output, { toolUseResult: { stdout: output, original: text(output.length) } });
  }
  return session.reply(`Done. ${text(500)}`);
}

/**
 * Adds sessions of about 200 KB, spread over a year and 20 projects. One in `every` opens with a skill, so that all of it
 * has to be stored.
 */
export function addSessions(home: Sandbox, skills: readonly SampleSkill[], count: number, every: number = 1): void {
  const listing = Object.fromEntries(
    skills.map(({ name }, index) => [name, index < 40 ? text(150).replaceAll('\n', ' ') : null]),
  );
  for (let index = 0; index < count; index++) {
    const session = home
      .session({ cwd: `${home.dir}/project-${index % 20}`, at: daysAgo(1 + 364 * random()) })
      .listing(listing);
    const skill = index % every === 0 ? skills[below(skills.length)] : null;
    addTurn(addTurn(session, skill ?? null, 11), null, 6).save();
  }
}

/** One transcript of at least this size, in which every fifth turn uses a skill. */
export function addLongSession(home: Sandbox, skills: readonly SampleSkill[], bytes: number): TranscriptWriter {
  const session = home.session({ at: daysAgo(2) });
  for (let turn = 0; turn === 0 || fs.statSync(session.file).size < bytes; turn++) {
    addTurn(session, turn % 5 === 0 ? (skills[below(skills.length)] ?? null) : null, 20).save();
  }
  return session;
}

/** Short runs, 20 to a session, in which each step is missed now and then. */
export function addShortRuns(
  home: Sandbox,
  skills: readonly SampleSkill[],
  count: number,
  days: readonly [number, number],
): void {
  for (let done = 0; done < count; done += 20) {
    const session = home.session({ at: daysAgo(days[0] + (days[1] - days[0]) * random()) });
    for (let run = done; run < done + 20; run++) {
      session.typed(skills[run % skills.length] as SampleSkill);
      for (const step of STEPS) if (random() < 0.99) session.bash(step, text(300));
      session.reply('Done.');
    }
    session.save();
  }
}
