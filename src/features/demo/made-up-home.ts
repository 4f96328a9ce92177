import fs from 'node:fs';
import path from 'node:path';
import { type SampleSkill, TranscriptWriter } from '../../agents/claude/transcript/writer.ts';
import { AGENTS } from '../../agents/registry/agents.ts';
import { DAY, HOUR } from '../../core/base/time.ts';
import { MAIN_AGENT } from '../../core/domain/invocation.ts';
import { type Paths, resolvePaths } from '../../core/system/paths.ts';
import { EDITED_DAYS_AGO, GRADED_SKILLS, type GradedDemoSkill } from './graded-skills.ts';
import { type DemoSkill, generateExtraSkill, SUPPORTING_SKILLS } from './skills.ts';
import { TROUBLED_SKILL } from './troubled-skill.ts';

const UNGRADED_SKILLS = [TROUBLED_SKILL, ...SUPPORTING_SKILLS];

export const MIN_DEMO_SKILLS = GRADED_SKILLS.length;
export const DEFAULT_DEMO_SKILLS = GRADED_SKILLS.length + UNGRADED_SKILLS.length;

const DEFAULT_AGE_DAYS = 120;

type InstalledSkill = SampleSkill & { readonly folder: string };

interface LibraryContext {
  readonly paths: Paths;
  readonly now: number;
  /** What the model is offered in every session. */
  readonly listing: Readonly<Record<string, string | null>>;
}

function installSkill({ paths, now }: LibraryContext, skill: Omit<DemoSkill, 'usage'>): InstalledSkill {
  const { name, description, body, frontmatter = '', ageDays = DEFAULT_AGE_DAYS } = skill;
  const folder = path.join(skill.inProject ? path.join(paths.cwd, '.claude') : paths.claude, 'skills', name);
  const file = path.join(folder, 'SKILL.md');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(file, `---\nname: ${name}\ndescription: ${description}\n${frontmatter}---\n\n${body}`);
  const installedAt = new Date(now - ageDays * DAY);
  fs.utimesSync(file, installedAt, installedAt);
  return { name, body, folder };
}

function startSession({ paths, now, listing }: LibraryContext, daysAgo: number): TranscriptWriter {
  const at = now - daysAgo * DAY - HOUR;
  return new TranscriptWriter({ transcripts: paths.transcripts, cwd: paths.cwd, at }).listing(listing);
}

function writeGradedSkill(context: LibraryContext, skill: GradedDemoSkill): void {
  const { name, description, body } = skill;
  const ageDays = body(0) === body(DEFAULT_AGE_DAYS) ? DEFAULT_AGE_DAYS : EDITED_DAYS_AGO;
  const { folder } = installSkill(context, { name, description, body: body(0), ageDays });
  fs.writeFileSync(path.join(folder, 'assertions.yaml'), skill.suite);
  for (const [index, daysAgo] of skill.daysAgo.entries()) {
    const session = startSession(context, daysAgo);
    skill.run(session, { name, folder, body: body(daysAgo) }, index, daysAgo);
    session.save();
  }
}

function writeSkill(context: LibraryContext, skill: DemoSkill): void {
  const installed = installSkill(context, skill);
  if (Array.isArray(skill.usage)) {
    for (const daysAgo of skill.usage) {
      const session = startSession(context, daysAgo).typed(installed);
      if (skill.run) skill.run(session);
      else session.bash('npm test', '84 passed').reply('Done.');
      session.save();
    }
  } else if (skill.usage === 'fails') {
    const error = `Shell command failed for pattern "${/!`.+`/.exec(skill.body)?.[0]}": No such file or directory`;
    for (const daysAgo of [20, 6]) {
      const session = startSession(context, daysAgo).prompt('What did I do yesterday?');
      session.failedCall(skill.name, error).reply('The skill did not load.').save();
    }
  }
}

/**
 * Creates a sample home in `folder`, with `size` skills and their history. The returned paths come from a separate
 * environment, so that nothing done with them reaches the user's files or their Claude Code.
 */
export function createDemoLibrary(folder: string, now: number, size: number): Paths {
  const env = {
    HOME: folder,
    USERPROFILE: folder,
    SKILL_HEALTH_MANAGED_DIR: path.join(folder, 'managed'),
    SKILL_HEALTH_CLAUDE: path.join(folder, 'no-claude'),
  };
  const paths = resolvePaths(env, path.join(folder, 'shop'));
  // Project skills are looked for up to the root of the repository.
  fs.mkdirSync(path.join(paths.cwd, '.git'), { recursive: true });

  const others = Array.from(
    { length: size - GRADED_SKILLS.length },
    (_, index) => UNGRADED_SKILLS[index] ?? generateExtraSkill(index - UNGRADED_SKILLS.length),
  );
  const offered = others.filter(({ usage }) => usage !== 'not-offered');
  const listing = Object.fromEntries([
    ...GRADED_SKILLS.map(({ name, description }) => [name, description]),
    ...offered.map(({ name, description, usage }) => [name, usage === 'description-dropped' ? null : description]),
  ]);
  const context = { paths, now, listing };
  for (const skill of GRADED_SKILLS) writeGradedSkill(context, skill);
  for (const skill of others) writeSkill(context, skill);
  // A kept demo is explored from the user's own home, where other agents keep their real history and settings.
  const agents = Object.fromEntries(AGENTS.flatMap(({ id }) => (id === MAIN_AGENT ? [] : [[id, false]])));
  fs.mkdirSync(path.dirname(paths.config), { recursive: true, mode: 0o700 });
  fs.writeFileSync(paths.config, `agents: ${JSON.stringify(agents)}\n`);
  return paths;
}
