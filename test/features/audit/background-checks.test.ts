import fs from 'node:fs';
import { expect, test } from 'vitest';
import { loadSkillIndex } from '../../../src/engine/catalog/identity/load-skill-index.ts';
import { checkSkills } from '../../../src/features/audit/background/check-skills.ts';
import { checkSkillsOnThread, startSkillChecks } from '../../../src/features/audit/background/start-checks.ts';
import { ASKS, BODY, newRequestLibrary, UPGRADE } from '../missed/request-library.ts';

async function newFaultyLibrary() {
  const library = newRequestLibrary({ body: `${BODY}\nSee [the guide](missing-guide.md).\n` });
  library.ask(ASKS, UPGRADE);
  const workspace = await library.sync();
  const index = await loadSkillIndex(workspace);
  const expected = await checkSkills(workspace, index);
  expect(expected.missed).toMatchObject([{ kind: 'missed', skill: 'migrate' }]);
  expect(JSON.stringify(expected.linted)).toContain('missing-guide.md');
  return { workspace, index, expected };
}

test('the second thread finds what the first would', async () => {
  const { workspace, expected } = await newFaultyLibrary();
  expect(await checkSkillsOnThread(workspace)).toEqual(expected);
});

test('when the second thread fails, the first does the checks', async () => {
  const { workspace, index, expected } = await newFaultyLibrary();
  const database = `${workspace.paths.database}.gone`;
  const broken = { ...workspace, paths: { ...workspace.paths, database } };
  await expect(checkSkillsOnThread(broken)).rejects.toThrow();
  expect(await startSkillChecks(broken, index)()).toEqual(expected);
  expect(fs.existsSync(database)).toBe(false);
});
