import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { findPhraseChange } from '../../../src/features/fix/edits-without-model.ts';
import { findMovedFile } from '../../../src/features/fix/moved-files.ts';
import { restoreLines } from '../../../src/features/fix/revert-faulty-lines.ts';
import { newHome } from '../../support/home.ts';
import { commitAll } from '../battle/support.ts';
import { BROKEN, breaks, FIXED, fenced, type Work, works } from '../diagnose/problem-library.ts';
import { newFixLibrary } from './support.ts';

const lacksAgent =
  (name: string): Work =>
  (session) =>
    session.tool(
      'Agent',
      { subagent_type: name, prompt: 'Look' },
      `Agent type '${name}' not found. Available agents: Explore, ops:${name}`,
      { failed: true },
    );
const lacksScript =
  (script: string): Work =>
  (session) =>
    session.failedBash(`bash ${script}`, `bash: ${script}: No such file or directory`);

test("an agent gets its plugin's prefix wherever it is named, with no model", async () => {
  const rest = 'See agents/job-watcher.md and ops:job-watcher.';
  const library = await newFixLibrary(`Start the job-watcher agent.\nWait for job-watcher.\n${rest}`);
  library.ran(1, lacksAgent('job-watcher'));
  await library.apply();
  expect(library.text()).toContain(`Start the ops:job-watcher agent.\nWait for ops:job-watcher.\n${rest}`);
  expect(library.model.prompts).toEqual([]);
});

test('a name that is a plain word is left alone in prose', async () => {
  const library = await newFixLibrary('Start the `watcher` agent, as a watcher would.\nBe a good watcher.');
  library.ran(1, lacksAgent('watcher'));
  await library.apply();
  expect(library.text()).toContain('Start the `ops:watcher` agent, as a watcher would.\nBe a good watcher.');
});

test.each([
  ['list.sh', 'scripts/list.sh'],
  ['./bin/list.sh', './scripts/list.sh'],
  ['$SKILL_DIR/list.sh', '$SKILL_DIR/scripts/list.sh'],
  ['~/.claude/skills/jobs/list.sh', '~/.claude/skills/jobs/scripts/list.sh'],
])('a moved script is named where it is: %s', async (written, moved) => {
  const library = await newFixLibrary(`${fenced(`bash ${written}`)}\nNever touch vendor/list.sh.`);
  library.home.write(library.file.replace('SKILL.md', 'scripts/list.sh'), 'echo\n');
  library.ran(1, lacksScript(written));
  await library.apply();
  expect(library.text()).toContain(`${fenced(`bash ${moved}`)}\nNever touch vendor/list.sh.`);
});

test('two files of the missing name are no sure fix', async () => {
  const library = await newFixLibrary(fenced('bash list.sh'));
  for (const folder of ['a', 'b']) library.home.write(library.file.replace('SKILL.md', `${folder}/list.sh`), 'echo\n');
  library.ran(1, lacksScript('list.sh'));
  expect((await library.prepare()).sure.changes).toEqual([]);
});

test("a project's file is followed through its renames in git", () => {
  const home = newHome();
  const { cwd } = home.paths;
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd, env: home.env });
  home.write(`${cwd}/a.sh`, 'echo jobs\n');
  commitAll(home);
  for (const move of [
    ['a.sh', 'b.sh'],
    ['b.sh', 'c.sh'],
  ]) {
    git('mv', ...move);
    git('commit', '-m', 'Move');
  }
  expect(findMovedFile(home.paths, { scope: 'project', owner: cwd, folder: null } as any, 'a.sh')).toBe('c.sh');
});

test('a line that an edit broke goes back, and the rest of that edit stays', async () => {
  const library = await newFixLibrary(fenced(FIXED));
  library.ran(2, works);
  await library.assess();
  library.edit(`Be brief.\n\n${fenced(BROKEN)}`);
  library.ran(2, breaks);
  expect((await library.json()).changes).toMatchObject([{ method: 'restore' }]);
  await library.apply();
  expect(library.text()).toContain(`Be brief.\n\n${fenced(FIXED)}`);
});

test.each([
  ['the line replaced none', 'a\nb', 'a\nbad\nb'],
  ['the earlier line has lost a secret', 'a\nkey [REDACTED]\nb', 'a\nbad\nb'],
  ['much more changed with it', 'a\ngood\nb', `a\nbad\n${'more\n'.repeat(9)}b`],
])('going back is not sure when %s', (_, earlier, current) => {
  expect(restoreLines(earlier, current, ['bad'])).toBeNull();
});

test('phrases join the description in quotes, and no other key changes', () => {
  const text = '---\ndescription: Lists jobs\nmodel: haiku\n---\nList.\n';
  const change = findPhraseChange({ text, files: {} }, { phrases: ['what is queued', '<b>', 'any jobs'] } as any);
  expect(change?.after.text).toBe(
    '---\ndescription: "Lists jobs. Use when the user says \\"what is queued\\" or \\"any jobs\\"."\nmodel: haiku\n---\nList.\n',
  );
});
