import { expect, test } from 'vitest';
import { answerScriptedQuestions } from '../../../src/features/author/review/scripted-questions.ts';
import { lintFolder, lintText } from '../../../src/features/lint/lint-skill.ts';
import { newHome } from '../../support/home.ts';

const DESCRIPTION = 'Sorts lists. Use when one is unsorted. Do not use for tables.';
const CODE = '```sh\nsort\n```';
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;

/** The description is on line 3, `front` on line 4, and without `front` the body starts on line 5. */
const file = ({ name = 'tidy', description = DESCRIPTION, front = '', body = CODE } = {}) =>
  `---\nname: ${name}\ndescription: ${description}\n${front}---\n${body}\n`;
const saying = (text: string) => file({ body: `${text}\n\n${CODE}` });
const lint = (text: string, name = 'tidy') => lintText(text, { name, folder: null });
const brief = ({ findings }: any): string[] => findings.map((f: any) => `${f.severity} ${f.rule} ${f.line}`);

test.each([
  ['plain', file()],
  ['BOM and CRLF', `\ufeff${file().replaceAll('\n', '\r\n')}`],
  ['folded', file({ description: '>\n  Sorts lists #1.\n  Use when unsorted, not for tables.' })],
  ['quoted', file({ description: `"Fixes issue #12: fast. ${DESCRIPTION}"` })],
  ['known keys', file({ front: 'version: 1.10\nargument-hint: [file]\nuser-invocable: no\nwhen_to_use: Often\n' })],
  ['500 lines', file({ body: `# Tidy\n${CODE}${'\nline'.repeat(492)}` })],
  ['talk of TODOs', saying('Leave no "TODO" behind.\n- `// TODO: x`\nTODO lists help.')],
  ['stand-in homes', saying('Such as /Users/you/x, /home/runner/work/ or https://a.b/home/kim/')],
  [
    'stand-in secrets',
    saying('password: "testpass123"\nAPI_KEY=your-key-1234\nAKIAIOSFODNN7EXAMPLE\ntoken = "${T0KEN}"'),
  ],
  ['an inline log', `${file()}\n## Assessment Log\n\nTODO: quoted from /home/kim/shop/\n`],
])('a sound skill has no findings: %s', async (_name, text) => {
  expect(await lint(text)).toMatchObject({ score: 10, findings: [] });
});

test.each([
  ['warning desc-present 3', file({ description: `${DESCRIPTION} ${'x'.repeat(1024)}` }), 'tidy'],
  ['note desc-triggers 3', file({ description: 'Sorts lists, not for tables.' }), 'tidy'],
  ['note desc-triggers 3', file({ description: 'Use formulas, because when sorted, not for tables.' }), 'tidy'],
  ['note desc-3rd-person 3', file({ description: `I can help. ${DESCRIPTION}` }), 'tidy'],
  ['note name-kebab 2', file({ name: 'a--b' }), 'a--b'],
  ['note name-length 2', file({ name: 'a'.repeat(65) }), 'a'.repeat(65)],
  ['note name-reserved 2', file({ name: 'my-claude' }), 'my-claude'],
  ['note name-matches-dir 2', file(), 'other'],
  ['note body-length 501', file({ body: `# Tidy\n${CODE}${'\nline'.repeat(493)}` }), 'tidy'],
  ['note has-examples 5', file({ body: 'Sort with ```sort```.' }), 'tidy'],
])('a benchmark rule costs one point: %s', async (expected, text, name) => {
  const linted = await lint(text, name);
  expect([linted.score, brief(linted)]).toEqual([9, [expected]]);
});

test.each([
  ['warning yaml-invalid 3', file({ description: 'Sorts. Use when: messy' })],
  ['error yaml-invalid 5', file({ front: 'metadata:\n  a: b: c\n' })],
  ['error yaml-invalid 3', file().replace('description: ', 'description:\u00a0')],
  ['error frontmatter-ignored 2', `\n${file()}`],
  ['error frontmatter-ignored 2', `\`\`\`markdown\n${file()}\`\`\``],
  ['error frontmatter-ignored 1', '---\nname: tidy\nSort.'],
  ['error frontmatter-ignored 1', '---js\n{ name: process.exit(1) }\n---\nSort.'],
  ['error frontmatter-ignored 1', file().replaceAll('\n', '\r')],
  ['error frontmatter-cut 3', file({ description: 'Sorts --- fast' })],
  ['error empty 1', ''],
  ['error value-type 3', file({ description: '[Sorts lists]' })],
  ['warning empty 4', file({ body: '' })],
  ['warning frontmatter-missing 1', '# Tidy\n\n---\n\nNote: sort.'],
  ['warning value-cut 3', file({ description: 'Fixes issue #12 fast' })],
  ['warning value-cut 3', file({ front: `when_to_use: ${'x'.repeat(1536)}\n` })],
  ['warning value-type 4', file({ front: 'disable-model-invocation: ture\n' })],
  ['warning key-duplicate 3', file({ front: 'description: Again\n' })],
  ['warning key-misspelt 4', file({ front: 'user-invokable: false\n' })],
  ['warning key-misspelt 4', file({ front: 'when-to-use: Often\n' })],
  ['note key-unknown 4', file({ front: 'content: x\n' })],
  ['warning unreachable 4', file({ front: 'user-invocable: false\ndisable-model-invocation: true\n' })],
  ['warning todo 5', saying('TODO: write this')],
  ['warning todo 5', saying('TODO write the rest')],
  ['warning todo 5', saying('- [ ] TODO - the rest')],
  ['warning todo 5', saying('**TODO**: the rest')],
  ['warning todo 5', saying('Step 2: TODO')],
  ['warning home-path 5', saying('Run `/Users/kim/bin/sort`')],
  ['warning secret 5', saying('DB_PASSWORD=q8Zr2LmW0x')],
  ['note angle-brackets 3', file({ description: 'Sorts <items>' })],
  ['note desc-procedure 3', file({ description: 'First reads the list, then sorts it' })],
  ['note headings 5', saying('line\n'.repeat(101))],
])('%s is found, with a fix, and nothing worse is', async (expected, text) => {
  const linted = await lint(text);
  expect(brief(linted)).toContain(expected);
  expect(linted.findings[0]?.severity).toBe(expected.split(' ')[0]);
  expect(linted.findings.filter(({ fix, message }) => !fix || !message)).toEqual([]);
});

test('a secret is never repeated, wherever it appears', async () => {
  const home = newHome();
  home.write('tidy/SKILL.md', file({ name: TOKEN, front: `${TOKEN}: x\n`, body: `[a](${TOKEN}.md)` }));
  const script = home.write('tidy/scripts/run.sh', `#!/bin/sh\nexport T=${TOKEN}\n`);
  const linted = await lintFolder(`${home.dir}/tidy`);
  expect(linted.findings).toContainEqual(expect.objectContaining({ rule: 'secret', file: script, line: 2 }));
  expect(JSON.stringify(linted)).not.toContain(TOKEN.slice(4, 20));
});

test('only links that lead nowhere are reported', async () => {
  const home = newHome();
  for (const name of ['kit/skills/tidy/my notes (é).md', 'kit/skills/tidy/Ref.md', 'kit/bin/a b.sh'])
    home.write(name, 'x');
  const sound = [
    '[a](my%20notes%20(%C3%A9).md#top) [b](<my notes (é).md> "Title") [c](./Ref.md?raw) [d](#top) [e](url)',
    '[f](https://x.test/a.md) [g](mailto:a@x.test) `[h](gone.md)` list[0](gone.md) [i]({dir}/gone.md)',
    '<!--\n[j](gone.md)\n-->\n\n    [k](gone.md)\n',
    '```markdown\n```sh\nls\n```\n[l](gone.md)\n```\n~~~\n[m](gone.md)\n~~~',
    'Run "${CLAUDE_PLUGIN_ROOT}/bin/a b.sh", ${CLAUDE_PLUGIN_ROOT}/bin/*.sh or ${CLAUDE_SKILL_DIR}/Ref.md.',
  ];
  const broken = '![a](gone.png)\n[id]: ../gone.md\n- [`x`](refs/gone.md#a)\n`${CLAUDE_PLUGIN_ROOT}/gone.sh`';
  home.write('kit/skills/tidy/SKILL.md', file({ body: [broken, ...sound].join('\n') }));
  const linted = await lintFolder(`${home.dir}/kit/skills/tidy`);
  expect(brief(linted)).toEqual([
    ...[5, 6, 7].map((line) => `warning links-resolve ${line}`),
    'warning refs-resolve 8',
  ]);
  expect(linted.score).toBe(9);
});

test("a plugin's path ends where its sentence goes on, and a script's link needs no extension", async () => {
  const home = newHome();
  const at = (name: string) => `\${CLAUDE_PLUGIN_ROOT}/scripts/${name}`;
  const sound = [
    `${at('run.py')}。`,
    `${at('run.py')}来排序`,
    `${at('run.py')}—it`,
    `{${at('run.py')}}`,
    at('{a,b}.py'),
  ];
  const broken = [`<code>${at('gone.py')}</code>`, at('排序.py'), '[it](scripts/deploy)'];
  home.write('kit/scripts/run.py', 'print()');
  home.write('kit/skills/tidy/SKILL.md', saying([...broken, ...sound].join('\n')));
  expect(brief(await lintFolder(`${home.dir}/kit/skills/tidy`))).toEqual([
    'warning refs-resolve 5',
    'warning refs-resolve 6',
    'warning links-resolve 7',
  ]);
});

test("the files beside a skill are checked, and a suite's mistake has its own line", async () => {
  const home = newHome();
  home.write('tidy/SKILL.md', saying('[a](a.md)'));
  const files = { 'a.md': '[b](b.md)', 'b.md': 'x', 'README.md': 'x', 'run.py': '#!/bin/python\n', '__init__.py': '' };
  for (const [name, text] of Object.entries(files)) home.write(`tidy/${name}`, text);
  home.write('tidy/assertions.yaml', 'assertions:\n  - id: a\n    text: A\n    check: { says: "(" }\n');
  expect(brief(await lintFolder(`${home.dir}/tidy`))).toEqual([
    'warning script-empty 1',
    'warning suite-invalid 4',
    'note extra-docs 1',
    'note refs-depth 5',
  ]);
});

test('UTF-16 is an error, and Latin-1 a warning on the line that it garbles', async () => {
  const home = newHome();
  home.write('a/tidy/SKILL.md', Buffer.from(`\ufeff${file()}`, 'utf16le'));
  home.write('b/tidy/SKILL.md', Buffer.from(saying('Café'), 'latin1'));
  expect(brief(await lintFolder(`${home.dir}/a/tidy`))).toEqual(['error encoding 1']);
  expect(brief(await lintFolder(`${home.dir}/b/tidy`))).toEqual(['warning encoding 5']);
});

test('a file past the limit is not read, and cannot pass a gate', async () => {
  const home = newHome();
  home.write('tidy/SKILL.md', saying('\n'.repeat(50_000)));
  const linted = await lintFolder(`${home.dir}/tidy`);
  expect([linted.score, brief(linted)]).toEqual([0, ['warning not-loaded 1']]);
});

test('the scripted questions are answered by the findings', async () => {
  const noes = async (linted: Promise<any>) =>
    answerScriptedQuestions((await linted).findings).flatMap(({ id, critical, answer }) =>
      answer === 'yes' ? [] : `${id} ${critical}`,
    );
  expect(await noes(lint(file()))).toEqual([]);
  expect(await noes(lint(saying(`TODO: hide ${TOKEN}`)))).toEqual(['no-secrets true', 'finished false']);
  expect(await noes(lintFolder(newHome().project))).toContain('file-exists true');
});
