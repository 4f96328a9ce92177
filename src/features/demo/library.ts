import fs from 'node:fs';
import path from 'node:path';
import { DAY, HOUR } from '../../core/base/time.ts';
import { type Paths, resolvePaths } from '../../core/system/paths.ts';
import { MadeUpSession, type MadeUpSkill } from './session.ts';
import { type DemoSkill, fillerSkill, SUPPORTING_SKILLS } from './skills.ts';
import { EDITED_DAYS_AGO, STORIES, type Story } from './stories.ts';

export const SMALLEST_LIBRARY = STORIES.length;
export const USUAL_LIBRARY = STORIES.length + SUPPORTING_SKILLS.length;

const OLDER_THAN_THE_HISTORY = 120;

interface Scene {
  readonly paths: Paths;
  readonly now: number;
  /** What the model is offered in every session. */
  readonly listing: Readonly<Record<string, string | null>>;
}

function install({ paths, now }: Scene, skill: Omit<DemoSkill, 'fate'>): MadeUpSkill & { readonly folder: string } {
  const { name, description, body, front = '', age = OLDER_THAN_THE_HISTORY } = skill;
  const folder = path.join(skill.inProject ? path.join(paths.cwd, '.claude') : paths.claude, 'skills', name);
  const file = path.join(folder, 'SKILL.md');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(file, `---\nname: ${name}\ndescription: ${description}\n${front}---\n\n${body}`);
  const installedAt = new Date(now - age * DAY);
  fs.utimesSync(file, installedAt, installedAt);
  return { name, body, folder };
}

function sessionOf({ paths, now, listing }: Scene, daysAgo: number): MadeUpSession {
  const at = now - daysAgo * DAY - HOUR;
  return new MadeUpSession({ transcripts: paths.transcripts, cwd: paths.cwd, at }).listing(listing);
}

function tell(scene: Scene, story: Story): void {
  const { name, description, body } = story;
  const edited = body(0) !== body(OLDER_THAN_THE_HISTORY);
  const { folder } = install(scene, { name, description, body: body(0), age: edited ? EDITED_DAYS_AGO : undefined });
  fs.writeFileSync(path.join(folder, 'assertions.yaml'), story.suite);
  for (const [index, daysAgo] of story.daysAgo.entries()) {
    const session = sessionOf(scene, daysAgo);
    story.run(session, { name, folder, body: body(daysAgo) }, index, daysAgo);
    session.save();
  }
}

function play(scene: Scene, skill: DemoSkill): void {
  const installed = install(scene, skill);
  if (skill.fate.kind === 'used') {
    for (const daysAgo of skill.fate.daysAgo) {
      sessionOf(scene, daysAgo).typed(installed).bash('npm test', '84 passed').reply('Done.').save();
    }
  } else if (skill.fate.kind === 'fails') {
    const error = `Shell command failed for pattern "${/!`.+`/.exec(skill.body)?.[0]}": No such file or directory`;
    for (const daysAgo of [20, 6]) {
      sessionOf(scene, daysAgo)
        .prompt('What did I do yesterday?')
        .failedCall(skill.name, error)
        .reply('The skill did not load.')
        .save();
    }
  }
}

/**
 * Creates a sample home in `folder`, with `size` skills and their history. The returned paths come from a separate
 * environment, so that nothing done with them reaches the user's files or their Claude Code.
 */
export function makeLibrary(folder: string, now: number, size: number = USUAL_LIBRARY): Paths {
  const env = { HOME: folder, USERPROFILE: folder, SKILL_HEALTH_CLAUDE: path.join(folder, 'no-claude') };
  const paths = resolvePaths(env, path.join(folder, 'shop'));
  // Project skills are looked for up to the root of the repository.
  fs.mkdirSync(path.join(paths.cwd, '.git'), { recursive: true });

  const others = Array.from(
    { length: size - STORIES.length },
    (_, index) => SUPPORTING_SKILLS[index] ?? fillerSkill(index - SUPPORTING_SKILLS.length),
  );
  const offered = others.filter(({ fate }) => fate.kind !== 'not-offered');
  const listing = Object.fromEntries([
    ...STORIES.map(({ name, description }) => [name, description]),
    ...offered.map(({ name, description, fate }) => [name, fate.kind === 'description-dropped' ? null : description]),
  ]);
  const scene = { paths, now, listing };
  for (const story of STORIES) tell(scene, story);
  for (const skill of others) play(scene, skill);
  return paths;
}
