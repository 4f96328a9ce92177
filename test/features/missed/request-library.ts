import type { TranscriptWriter } from '../../../src/agents/claude/transcript/writer.ts';
import { HOUR } from '../../../src/core/base/time.ts';
import { loadSkillIndex } from '../../../src/engine/catalog/identity/load-skill-index.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { findMissedWork } from '../../../src/features/missed/find-missed.ts';
import { daysAgo, newHome } from '../../support/home.ts';

export const DESCRIPTION = 'Applies schema migrations to the database. Use when asked to migrate.';
export const BODY = 'Look first with `git status`, then:\n\n```sh\nalembic upgrade head\n```\n';
export const UPGRADE = 'cd api && alembic upgrade head';
export const ASKS = ['apply the pending migrations', 'there are pending migrations again', 'migrate staging'];

const OTHER_WORK = [
  'Why is the login slow?',
  'Rename the invoice class',
  'Explain the cache',
  'Sort the menu',
  'Drop the banner',
  'yes',
];

/** A home with the skill `migrate` and some unrelated work. Each prompt is a session of its own, which lists the skill. */
export function newRequestLibrary({ description = DESCRIPTION, body = BODY, otherWork = OTHER_WORK } = {}) {
  const home = newHome();
  const skill = home.skill('migrate', { description, body });
  let at = daysAgo(20);
  const session = (listed: Record<string, string> = { migrate: description }): TranscriptWriter => {
    at += HOUR;
    return home.session({ at }).listing(listed);
  };
  const ask = (texts: readonly string[], ...commands: string[]): void => {
    for (const text of texts) {
      const writer = session().prompt(text).bash('git status');
      for (const command of commands) writer.bash(command);
      writer.reply('Done.').save();
    }
  };
  ask(otherWork, 'npm test');
  const sync = async () => {
    const workspace = await home.workspace();
    await catchUp(workspace);
    return workspace;
  };
  const find = async () => {
    const workspace = await sync();
    return findMissedWork(workspace.store, await loadSkillIndex(workspace));
  };
  return {
    ...{ home, skill, session, ask, sync },
    missed: async () => (await find()).skills.map(({ identity, missed }) => ({ name: identity.name, ...missed })),
    jobs: async () => (await find()).jobs,
  };
}
