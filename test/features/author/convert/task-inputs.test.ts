import { describe, expect, test } from 'vitest';
import { loadSuite } from '../../../../src/engine/catalog/suite-file.ts';
import { type Home, newHome } from '../../../support/home.ts';
import { CLAUDE, connectClaude, hasClaude } from '../../../support/real-claude.ts';
import { commitAll } from '../../battle/support.ts';

/** Claude Code has a command of this name, which a case must not run in the skill's place. */
const NAME = 'release-notes';

function writeSuite(home: Home, task: object, front = '') {
  const { folder } = home.skill(NAME, { root: `${home.project}/.claude/skills`, body: 'METHOD-SHIP', front });
  home.write(`${folder}/inputs/march.csv`, 'total,12\n');
  const assertions = [{ id: 'says', text: 'Says so', check: { says: 'SHIPPED' } }];
  home.write(`${folder}/assertions.yaml`, {
    assertions,
    tasks: [{ id: 'one', prompt: 'Go.', confirmed: true, ...task }],
  });
  return folder;
}

const exportCases = (home: Home, ...flags: string[]) => home.json('export', NAME, '--format', 'plugin-eval', ...flags);
const messages = ({ losses }: any) => losses.map(({ message }: any) => message).join('\n');

test('import carries input files over, and names them in the prompt as a trial finds them', async () => {
  const home = newHome();
  const { folder } = home.skill(NAME);
  const input = home.write(`${folder}/evals/files/a.csv`, 'x');
  const evals = [{ id: 1, prompt: 'Sum evals/files/a.csv', files: ['evals/files/a.csv'], expectations: ['Sums'] }];
  home.write(`${folder}/evals/evals.json`, { evals });
  await home.ok('import', folder);
  expect(home.read(`${folder}/assertions.yaml`)).toContain('- evals/files/a.csv');
  expect(loadSuite(`${folder}/assertions.yaml`).tasks).toMatchObject([{ prompt: 'Sum a.csv', files: [input] }]);
});

test('input files survive an export to skill-creator and an import', async () => {
  const home = newHome();
  const folder = writeSuite(home, { files: ['inputs/march.csv'] });
  await home.ok('export', NAME, '--format', 'skill-creator');
  await home.ok('import', folder, '--output', 'back.yaml');
  const [file] = loadSuite(`${home.project}/back.yaml`).tasks[0]!.files!;
  expect([file, home.read(file!)]).toEqual([`${folder}/evals/files/1/march.csv`, 'total,12\n']);
});

test('a case whose check wants a read-only command is granted a shell', async () => {
  const home = newHome();
  writeSuite(home, { assertions: [{ id: 'log', text: 'Reads the log', check: { tool: 'Bash', input: 'git log' } }] });
  expect((await exportCases(home)).evalFlags).toEqual(['--allow-tools', 'Write', 'Edit', 'Bash(git status:*)']);
});

test('the export lists why a case cannot pass', async () => {
  const home = newHome();
  const assertions = [{ id: 'files-it', text: 'Files it', check: { tool: 'mcp__jira__create' } }];
  writeSuite(home, { followUps: ['Yes.'], assertions }, 'user-invocable: false\n');
  expect(messages(await exportCases(home))).toMatch(/Follow-ups.*cannot be typed.*MCP tool.*no shell.*empty folder/s);
});

describe.skipIf(!hasClaude)('the real claude plugin eval', { timeout: 180_000 }, () => {
  test.each(['markdown', 'yaml'])(
    'passes a case in %s that needs the skill, the project, a file and a setup',
    async (layout) => {
      const home = newHome();
      home.write(`${home.project}/cart.js`, 'CART');
      const assertions = [
        { id: 'prepared', text: 'Was set up', check: { file: 'all.txt', matches: '^CARTtotal,12\\n0$' } },
      ];
      const setup = "cat cart.js march.csv > all.txt; find . -name 'SKILL.md' | grep -c . >> all.txt || true";
      const folder = writeSuite(home, { files: ['inputs/march.csv'], setup, assertions });
      commitAll(home);
      const { evalFlags } = await exportCases(home, '--layout', layout);
      (await connectClaude(home)).reply = ({ text }) => (text.includes('METHOD-SHIP') ? 'SHIPPED' : 'What?');
      const flags = ['--no-publish', '--trust-plugin', '--runs', '1', '--ablation', 'none', ...evalFlags];
      const { code, stdout, stderr } = await home.spawn(CLAUDE, ['plugin', 'eval', folder, ...flags]);
      expect([code, stdout], stderr).toEqual([0, expect.stringContaining('1.00')]);
    },
  );
});
