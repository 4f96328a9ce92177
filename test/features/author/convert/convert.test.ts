import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { loadSuite, parseSuite } from '../../../../src/engine/catalog/suite-file.ts';
import { exportSuite } from '../../../../src/features/author/convert/export.ts';
import { importEvals } from '../../../../src/features/author/convert/import.ts';
import { newHome } from '../../../support/home.ts';
import { CLAUDE, connectClaude, hasClaude } from '../../../support/real-claude.ts';

const EVALS = {
  skill_name: 'ship',
  evals: [
    {
      id: 1,
      prompt: 'Ship café: #1\nnow',
      expected_output: 'A tag',
      files: ['a.csv'],
      expectations: ['Is brief', 'Tags v1'],
    },
    { id: 2, category: 'repeat', prompt: 'Ship again', expectations: [{ text: 'Is brief' }] },
  ],
};
const QUERIES = [
  { query: 'Release it', should_trigger: true },
  { query: 'Ship a parcel', should_trigger: false },
];
const read = (input: string) => ({ tool: 'Read', input });
const SUITE = {
  assertions: [
    { id: 'says', text: 'Says so', check: { says: '(?i)^shipped --- ok' } },
    { id: 'order', text: 'Looks first', check: { order: [{ tool: 'Glob' }, { tool: 'Write', input: 'notes' }] } },
    {
      id: 'field',
      text: 'Writes the notes',
      weight: 2,
      check: { tool: 'Write', field: 'file_path', input: 'notes\\.md' },
    },
    { id: 'wrong-field', text: 'Writes to v1', check: { tool: 'Write', field: 'file_path', input: 'version one' } },
    { id: 'never', text: 'Edits nothing', check: { not: { tool: 'Edit|NotebookEdit' } } },
    { id: 'unmet', text: 'Reads the log', check: read('log') },
    { id: 'either', text: 'Reads one', when: { tool: 'Glob' }, check: { any: [read('a'), read('b')] } },
    { id: 'polite', text: 'Is polite' },
  ],
  tasks: [
    {
      ...{ id: '../Write notes', prompt: 'Write the notes', truth: ['It is v1'], confirmed: true },
      assertions: [
        { id: 'file', text: 'Leaves notes', check: { file: 'notes.md' } },
        { id: 'content', text: 'Names the version', check: { file: 'notes.md', matches: 'version one' } },
        { id: 'tests', text: 'Passes the tests', check: { run: 'npm test' } },
      ],
    },
  ],
  triggers: { should: ['Release it'], shouldNot: ['Post a parcel'] },
};
const lost = ({ losses }: any) => losses.map(({ message, ids }: any) => `${message} ${ids}`).join('\n');

describe('import', () => {
  it("finds a skill's evals and trigger set, confirms nothing unasked, and never overwrites", async () => {
    const home = newHome();
    const { folder } = home.skill('ship');
    home.write(`${folder}/evals/evals.json`, EVALS);
    home.write(`${folder}/evals/trigger_eval.json`, QUERIES);
    expect((await home.ok('import', folder)).stdout).toMatch(
      /2 tasks and 2 trigger prompts[\s\S]*The input file "a.csv" was not found/,
    );
    const file = `${folder}/assertions.yaml`;
    expect(loadSuite(file)).toMatchObject({
      assertions: [{ id: 'is-brief' }],
      tasks: [
        { prompt: 'Ship café: #1\nnow', truth: ['A tag'], confirmed: false, assertions: [{ text: 'Tags v1' }] },
        { id: 'eval-2', category: 'repeat', confirmed: false, assertions: [] },
      ],
      triggers: { should: ['Release it'], shouldNot: ['Ship a parcel'] },
    });
    const before = home.read(file);
    expect((await home.run('import', home.write('loose.json', EVALS), '--confirmed')).stderr).toContain(
      'already has a suite',
    );
    expect(home.read(file)).toBe(before);
    await home.ok('import', folder, '--confirmed', '--output', 'mine.yaml');
    expect(loadSuite(`${home.project}/mine.yaml`).tasks.map(({ confirmed }) => confirmed)).toEqual([true, true]);
  });

  it('reads a file as Windows saves it, with tabs, as it reads a clean one', () => {
    const home = newHome();
    const odd = Buffer.from(
      `\ufeff// Mine\r\n${JSON.stringify(EVALS, null, '\t').replaceAll('\n', '\r\n')}`,
      'utf16le',
    );
    const [clean, saved] = [home.write('a.json', EVALS), home.write('b.JSON', odd)].map((file) =>
      importEvals([file], null, false),
    );
    expect(saved).toEqual(clean);
  });

  it.each([
    [{ evals: [{ id: 1 }] }, /x.json:3: prompt is missing/],
    [[{ query: 'a', should_trigger: 'maybe' }], /x.json:4: should_trigger cannot be "maybe"/],
    [{ name: 'package' }, /no evals in a known format/],
    [{ evals: [] }, /no task and no trigger/],
    ['{"evals": [\n{"prompt": "a"', /x.json:2: not valid JSON/],
  ])('names the mistake in %j', (data, message) => {
    expect(() => importEvals([newHome().write('x.json', data)], null, false)).toThrow(message);
  });

  it('joins the two layouts of a case, and says what it drops', () => {
    const home = newHome();
    home.write('evals/group/one/case.yaml', {
      context: { scaffold_script: 'setup.sh' },
      execution: { allowed_tools: ['Bash(npm test:*)'] },
      graders: [
        { name: 'tests', type: 'tool_used', tool: 'Bash', input_match: '"command"\\s*:\\s*"npm test', min: 2 },
        { name: 'fired', type: 'tool_used', tool: 'Skill', input_match: 'ship' },
        { name: 'old', type: 'baseline', baseline_file: 'a.jsonl' },
        { name: 'twice', type: 'regex', pattern: 'a', match: 'count:2' },
      ],
    });
    home.write('evals/group/one/prompt.md', 'Ship it\r\n');
    home.write(
      'evals/group/one/graders/calm.md',
      '---\r\ntype: regex\r\npattern: sorry\r\nflags: i\r\nmatch: not_contains\r\n---\r\n',
    );
    const imported = importEvals([home.dir], 'ship', false);
    expect(imported.suite).toMatchObject({
      tasks: [{ id: 'one', commands: ['npm test'] }],
      triggers: { should: ['Ship it'] },
    });
    expect(imported.suite.tasks[0]?.assertions.map(({ check }) => check)).toEqual([
      { tool: 'Bash', field: 'command', input: '^npm test', min: 2 },
      { not: { says: '(?i)sorry' } },
    ]);
    expect(lost(imported)).toMatch(/scaffold_script[\s\S]*baseline grader.* old\n.*count.* twice/);
    home.write('evals/group/one/graders/bad.md', '---\ntype: regex\npattern: a(\n---\n');
    expect(() => importEvals([home.dir], 'ship', false)).toThrow(/grader "bad".*not a valid regular/);
  });
});

describe('export', () => {
  it.each([
    ['skill-creator', 'expectations'],
    ['agentskills', 'assertions'],
  ])('writes %s, which import recognises, and never overwrites', async (format, key) => {
    const home = newHome();
    const { folder } = home.skill('ship');
    home.write(`${folder}/assertions.yaml`, SUITE);
    expect(lost(await home.json('export', 'ship', '--format', format))).toContain('A check became its sentence');
    const [first] = JSON.parse(home.read(`${folder}/evals/evals.json`)).evals;
    expect(first).toMatchObject({ id: 1, expected_output: 'It is v1', [key]: expect.arrayContaining(['Is polite']) });
    const back = importEvals([folder], 'ship', false);
    expect([back.formats[0], back.suite.triggers]).toEqual([format, SUITE.triggers]);
    fs.rmSync(`${folder}/evals/evals.json`);
    expect((await home.run('export', 'ship', '--format', format)).code).toBe(2);
    expect(fs.readdirSync(`${folder}/evals`)).toEqual(['trigger-set.json']);
  });

  it('allows only the commands that claude plugin eval can grant, and says what they need', async () => {
    const home = newHome();
    const tasks = [{ id: 'build', prompt: '/tmp is full', commands: ['npm test', 'node -e run()'] }];
    home.write(`${home.skill('ship').folder}/assertions.yaml`, {
      assertions: [{ id: 'polite', text: 'Is polite' }],
      tasks,
    });
    const { stdout } = await home.ok('export', 'ship', '--format', 'plugin-eval');
    expect(stdout).toMatch(/parenthesis.*sandbox.*--allow-tools Write Edit 'Bash\(npm test:\*\)'\n$/s);
    expect(home.read('.claude/skills/ship/evals/build/prompt.md')).not.toContain('node -e');
  });

  it.each(['markdown', 'yaml'] as const)('writes cases in %s whose checks come back the same', (layout) => {
    const folder = `${newHome().dir}/evals`;
    const suite = parseSuite('suite', JSON.stringify(SUITE));
    const context = { command: 'ship:ship', skillFolder: null, checkout: null };
    expect(lost(exportSuite('kit:ship', suite, { ...context, format: 'plugin-eval', layout, folder }))).toMatch(
      /llm grader judges it either[\s\S]*dropped tests/,
    );
    const back = importEvals([folder], 'ship', false).suite;
    expect(back.triggers).toEqual(SUITE.triggers);
    expect(back.tasks[0]!.prompt).toBe('Write the notes');
    const checks = (assertions: readonly any[]) =>
      ['says', 'order', 'field', 'unmet', 'polite', 'file', 'content'].map(
        (id) => assertions.find((each) => each.id === id).check,
      );
    expect(checks(back.tasks[0]!.assertions)).toEqual(checks([...suite.assertions, ...suite.tasks[0]!.assertions]));
  });

  it.skipIf(!hasClaude).each(['markdown', 'yaml'])(
    'writes cases in %s that the real claude plugin eval runs, and grades as the checks would',
    async (layout) => {
      const home = newHome();
      const { folder } = home.skill('ship');
      home.write(`${folder}/assertions.yaml`, SUITE);
      await home.ok('export', 'ship', '--format', 'plugin-eval', '--layout', layout);
      const model = await connectClaude(home);
      model.reply = ({ text, body, toolResults }) => {
        if (!body.tools?.length) return 'PASS';
        if (text.includes('Release it') && toolResults === 0) return { tool: 'Skill', input: { skill: 'ship' } };
        if (!text.includes('Write the notes')) return 'Done.';
        const calls = [
          { tool: 'Glob', input: { pattern: '*' } },
          { tool: 'Write', input: { file_path: 'notes.md', content: 'version one' } },
        ];
        return calls[toolResults] ?? 'Well.\nShipped --- OK';
      };
      const flags = [
        '--no-publish',
        '--trust-plugin',
        '--runs',
        '1',
        '--ablation',
        'none',
        '--json',
        `${home.dir}/result.json`,
      ];
      const { stdout, stderr } = await home.spawn(CLAUDE, [
        'plugin',
        'eval',
        folder,
        ...flags,
        '--allow-tools',
        'Write',
        'Edit',
      ]);
      expect(fs.existsSync(`${home.dir}/result.json`), stdout + stderr).toBe(true);
      const { cases } = JSON.parse(home.read('result.json'));
      const graders = cases.flatMap((each: any) => each.arms.with[0].graders);
      expect(graders).toHaveLength(13);
      expect(
        graders
          .filter(({ passed }: any) => !passed)
          .map(({ name }: any) => name)
          .sort(),
      ).toEqual(['unmet', 'wrong-field']);
    },
    180_000,
  );
});
