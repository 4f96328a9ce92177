import fs from 'node:fs';
import { expect, it } from 'vitest';
import { compileTextPattern } from '../../../src/core/base/pattern.ts';
import { editTaskFile, loadTaskFile } from '../../../src/features/battle/task-file.ts';
import { type Home, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude, OUTAGE } from '../../support/real-claude.ts';
import { commitAll } from '../battle/support.ts';
import { publish, repository, skillText, standIn } from './support.ts';

const savedTasks = (home: Home) => {
  const folder = `${home.project}/.skill-picker`;
  return loadTaskFile(`${folder}/${fs.readdirSync(folder).find((name) => name.endsWith('.yaml'))}`);
};
const failing = async (home: Home, ...args: string[]) => {
  const { code, stderr } = await home.run('pick', ...args);
  expect(code).toBe(2);
  return stderr;
};

it('names the flag for each missing answer, and shows a download before it may run', async () => {
  const home = newHome();
  home.env.GITHUB_API_URL = (await standIn([repository('o/list', 90), repository('o/kit', 5)])).url;
  publish(home, 'o/list', { 'README.md': 'Links' });
  publish(home, 'o/kit', {
    'a/SKILL.md': skillText('sums', 'ADD-TWICE\u001b[2J'),
    'b/SKILL.md': skillText('dates', 'B'),
  });
  expect(await failing(home)).toContain('--problem');
  expect(await failing(home, '--problem', 'Wrong sums')).toContain('--search');
  expect(await failing(home)).toContain('--resume or --new');
  expect(await failing(home, '--resume', '--search')).toMatch(/o\/list +90.*o\/kit +5.*--repos/s);
  expect(await failing(home, '--resume', '--search', '--repos', 'all')).toMatch(/no SKILL.md.*sums.*dates.*--skills/s);
  const shown = await failing(home, '--resume', '--search', '--repos', 'o/kit', '--skills', 'sums', '--yes');
  expect(shown).toMatch(/ADD-TWICE.*--trust/s);
  expect(shown).not.toContain('\u001b');
  expect(await failing(home, '--resume', '--trust', 'sums')).toMatch(/yours to write.*--task /s);
  expect(await failing(home, '--resume', '--task', 'Add 1.5 and 2', '--task', 'Add 3', '--confirm', 'all')).toContain(
    '--must-say',
  );
  await home.run('pick', '--resume', '--must-say', '1=3.5', '--must-say', '2=3', '--dry-run');
  const { says } = savedTasks(home)[0]!.assertions[0]!.check as { says: string };
  expect(['It is 3.5.', '13.5', '3.55', '3x5'].filter((text) => compileTextPattern(says).test(text))).toEqual([
    'It is 3.5.',
  ]);
});

it('lets no flag confirm truth that nobody has seen, and pays for drafts once', async () => {
  const home = newHome();
  home.skill('sums');
  const task = (title: string) => ({
    title,
    prompt: `Do ${title}`,
    confirmed: true,
    truth: [{ fact: 'It is 4', source: 'memory' }],
  });
  home.write('answer.json', { tasks: [task('one'), task('two'), { prompt: 'No facts' }, task('three')] });
  const judge = ['--judge-command', 'cat >> "$HOME/asked"; echo >> "$HOME/asked"; cat "$HOME/answer.json"'];

  expect(await failing(home, 'sums', '--problem', 'Wrong sums', ...judge)).toMatch(/paid by.*Estimate.*--draft/s);
  expect(await failing(home, '--resume', '--draft', '3', '--budget', '0.001', ...judge)).toContain('over the budget');
  expect(fs.existsSync(`${home.dir}/asked`)).toBe(false);
  expect(await failing(home, '--resume', '--yes', '--confirm', 'all', ...judge)).toMatch(/It is 4.*--confirm/s);
  expect(await failing(home, '--resume', '--yes', ...judge)).toContain('--yes confirms nothing');
  expect(savedTasks(home).map(({ confirmed }) => confirmed)).toEqual([false, false, false]);

  await home.run('pick', '--resume', '--confirm', 'one', '--truth', '2=It is 5', '--drop', '3', '--dry-run', ...judge);
  expect(savedTasks(home)).toMatchObject([
    { id: 'one', confirmed: true, truth: ['It is 4 (source: memory)'] },
    { id: 'two', confirmed: true, truth: ['It is 5'] },
  ]);
  expect(home.read('asked').trim().split('\n')).toHaveLength(1);
});

it.skipIf(!hasClaude)('goes on with its battle that stopped, and starts no second one', async () => {
  const home = newHome();
  home.env.GITHUB_API_URL = (await standIn([])).url;
  const model = await connectClaude(home);
  home.skill('sums');
  const flags = ['--judge', 'none', '--repeats', '1', '--yes'];
  model.reply = () => OUTAGE;
  await failing(home, 'sums', '--task', 'Add 1', '--must-say', '1=1', '--task', 'Add 2', '--must-say', '2=2', ...flags);
  model.reply = () => 'It is 1.';
  const { id } = await home.json('pick', '--resume', ...flags);
  expect(await home.json('battle', '--list')).toMatchObject([{ id, status: 'done' }]);
});

it.skipIf(!hasClaude)('hides the committed suite that its tasks came from', async () => {
  const home = newHome();
  home.env.GITHUB_API_URL = (await standIn([])).url;
  const model = await connectClaude(home);
  home.skill('sums');
  const assertions = [{ id: 'sum', text: 'Adds', check: { says: 'THE-ANSWER' } }];
  const tasks = ['a', 'b'].map((id) => ({ id, prompt: `Add ${id}`, confirmed: true, assertions }));
  home.write('shop/answers.yaml', { tasks });
  home.write('shop/notes.txt', 'THE-WORK');
  commitAll(home);
  model.reply = ({ toolResults }) =>
    toolResults === 0 ? { tool: 'Grep', input: { pattern: 'THE-', output_mode: 'content' } } : 'Done.';
  await home.ok('pick', 'sums', '--tasks', 'answers.yaml', '--judge', 'none', '--repeats', '1', '--yes');
  const sent = model.requests.map(({ text }) => text).join();
  expect([sent.includes('THE-WORK'), sent.includes('THE-ANSWER')]).toEqual([true, false]);
});

it("keeps a person's edits of the tasks file, however it was saved, and never writes over a broken one", () => {
  const home = newHome();
  const text = '\ufeff# Mine\r\ntasks:\r\n  - id: 7\r\n    prompt: Café # why\r\n    commands: [npm test]\r\n';
  const file = home.write('tasks.yaml', Buffer.from(text, 'utf16le'));
  editTaskFile(file, {
    put: [
      { id: '7', confirmed: true },
      { id: 'b', prompt: 'a: #b\n- c', notes: ['x\nconfirmed: true'] },
    ],
  });
  expect(fs.readFileSync(file, 'utf16le')).toMatch(/^\ufeff# Mine.*# why/s);
  expect(loadTaskFile(file)).toMatchObject([
    { prompt: 'Café', commands: ['npm test'], confirmed: true },
    { prompt: 'a: #b\n- c', confirmed: false },
  ]);
  home.write(file, 'tasks: [');
  expect(() => editTaskFile(file, { drop: ['7'] })).toThrow('not valid YAML');
  expect(home.read(file)).toBe('tasks: [');
});
