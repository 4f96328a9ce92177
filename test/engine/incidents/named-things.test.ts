import { describe, expect, it } from 'vitest';
import {
  block,
  call,
  edit,
  FOLDER,
  failed,
  incidentsOf,
  ran,
  type Scenario,
  say,
  type TroubleScenario,
  troubleOf,
} from './runs.ts';

const absent = (path: string) => call('Read', { file_path: path }, 'File does not exist.', true);
const tooLarge = (path: string) =>
  call(
    'Read',
    { file_path: path },
    'File content (41000 tokens) exceeds maximum allowed tokens (25000). Use offset.',
    true,
  );
const hooked = (name: string, input: Record<string, string>) =>
  call(name, input, `PreToolUse:${name} hook error: not on this branch`, true);
const isTrouble = (...[, text, steps, cause]: TroubleScenario) => expect(troubleOf(text, steps)).toEqual([cause]);
const isQuiet = (...[, text, steps]: Scenario) => expect(troubleOf(text, steps)).toEqual([]);

describe('something that the skill names is missing', () => {
  it.each<TroubleScenario>([
    ['a file to read', '1. Read `docs/style.md`.', [absent('/shop/docs/style.md')], 'missing:file:docs/style.md'],
    [
      'a file in Japanese text',
      'まず docs/規約.md を読み込む。',
      [absent('/shop/docs/規約.md')],
      'missing:file:docs/規約.md',
    ],
    [
      'a file in Korean text, on Windows',
      '먼저 `docs/style.md`를 읽는다.',
      [absent('C:\\shop\\docs\\style.md')],
      'missing:file:docs/style.md',
    ],
    [
      'a script that PowerShell does not find',
      'Run `./scripts/deploy.ps1 -Prod`.',
      [
        failed(
          './scripts/deploy.ps1 -Prod',
          "./scripts/deploy.ps1: The term './scripts/deploy.ps1' is not recognized as a name of a cmdlet, function, script file, or executable program.",
          1,
          'PowerShell',
        ),
      ],
      'missing:file:scripts/deploy.ps1',
    ],
    [
      'a file that PowerShell reads',
      'Leia `docs/style.md`.',
      [
        failed(
          'Get-Content docs\\style.md',
          "Get-Content : Não é possível localizar o caminho 'C:\\shop\\docs\\style.md' porque ele não existe.",
          1,
          'PowerShell',
        ),
      ],
      'missing:file:docs/style.md',
    ],
    [
      'a file to read that the model first looks for',
      'Lee docs/style.md.',
      [failed('ls docs/style.md', 'ls: docs/style.md: No such file or directory', 2)],
      'missing:file:docs/style.md',
    ],
    [
      "a file in the skill's folder",
      'If it is a hotfix, see references/hotfix.md.',
      [absent(`${FOLDER}/references/hotfix.md`)],
      'missing:file:references/hotfix.md',
    ],
    [
      'a script',
      block('bash scripts/tag.sh'),
      [failed('bash scripts/tag.sh', 'bash: scripts/tag.sh: No such file or directory', 127)],
      'missing:file:scripts/tag.sh',
    ],
    [
      'a script that is somewhere else',
      block('node scripts/tag.js'),
      [
        failed('node scripts/tag.js', "Error: Cannot find module '/shop/scripts/tag.js'"),
        ran(`node ${FOLDER}/scripts/tag.js`),
      ],
      'missing:file:scripts/tag.js',
    ],
    [
      'a skill',
      'Then load the `notes` skill.',
      [call('Skill', { skill: 'notes' }, 'Unknown skill: notes', true)],
      'missing:skill:notes',
    ],
    [
      'a tool',
      'Call mcp__crm__find.',
      [call('mcp__crm__find', {}, 'Error: No such tool available: mcp__crm__find', true)],
      'missing:tool:mcp__crm__find',
    ],
  ])('%s', isTrouble);

  it('an agent is a sure cause, with the name that exists', () => {
    const step = call(
      'Agent',
      { subagent_type: 'tag-checker' },
      "Agent type 'tag-checker' not found. Available agents: Plan, kit:tag-checker",
      true,
    );
    expect(incidentsOf('Intro.\nStart the tag-checker agent.', [step])).toMatchObject([
      {
        cause: 'missing:agent:tag-checker',
        certain: true,
        suggestion: 'kit:tag-checker',
        source: { line: 'Start the tag-checker agent.' },
      },
    ]);
  });

  it.each<Scenario>([
    ['the model guessed the path', 'Read the code.', [absent('/shop/cart.js')]],
    ['the text names a file of that name elsewhere', 'Read docs/index.md.', [absent('/shop/site/index.md')]],
    ['the file is optional', 'Read `NOTES.md` if there is one.', [absent('/shop/NOTES.md')]],
    ['the file is optional in Japanese', 'NOTES.md があれば読む。', [absent('/shop/NOTES.md')]],
    ['the file is optional in Spanish', 'Lee NOTES.md si existe.', [absent('/shop/NOTES.md')]],
    [
      'the next line allows for its absence',
      'Read NOTES.md.\nIf it does not exist, go on.',
      [absent('/shop/NOTES.md')],
    ],
    ['it is one of a list to look for', 'Look for these:\n\n- `go.mod`\n- `pom.xml`', [absent('/shop/pom.xml')]],
    ["it is the skill's output", 'Save the result to out/report.md.', [absent('/shop/out/report.md')]],
    [
      'the run goes on to create it',
      'Update CHANGES.md.',
      [absent('/shop/CHANGES.md'), call('Write', { file_path: '/shop/CHANGES.md' })],
    ],
    [
      'the model looked in the wrong folder first',
      'Read references/a.md.',
      [absent('/shop/references/a.md'), call('Read', { file_path: `${FOLDER}/references/a.md` })],
    ],
    [
      'the model made up a skill from a plain word',
      'Then commit the work.',
      [call('Skill', { skill: 'commit' }, 'Unknown skill: commit', true)],
    ],
  ])('is quiet when %s', isQuiet);
});

describe('too much to read', () => {
  it.each<TroubleScenario>([
    [
      'a file that the text names',
      'Read `docs/api.md` in full.',
      [tooLarge('/shop/docs/api.md')],
      'overflow:file:docs/api.md',
    ],
    [
      'a file that a pattern names',
      'specs/<name>.md を読む。',
      [tooLarge('D:\\shop\\specs\\cart.md')],
      'overflow:file:specs/',
    ],
    [
      "a file in the skill's folder",
      'Use the references.',
      [tooLarge(`${FOLDER}/references/all.md`)],
      'overflow:file:references/all.md',
    ],
    [
      'the saved output of its command',
      block('git diff main'),
      [ran('git diff main', 'Output too large. Saved to: /tmp/out/b1.txt'), tooLarge('/tmp/out/b1.txt')],
      'overflow:file:git diff',
    ],
    [
      "the result of a server's tool",
      'Call list_orders.',
      [call('mcp__shop__list_orders', {}, 'Error: result (90,000 characters) exceeds maximum allowed tokens.')],
      'overflow:file:list_orders',
    ],
    [
      'an automatic compaction',
      '',
      [{ kind: 'event', event: 'compaction', text: '', automatic: true }],
      'overflow:compaction',
    ],
  ])('%s', isTrouble);

  it.each<Scenario>([
    ['the model chose the large file', 'Review the code in src/.', [tooLarge('/shop/src/cart.js')]],
    ['the user asked for the compaction', '', [{ kind: 'event', event: 'compaction', text: '' }]],
    [
      'a sub-agent was compacted',
      '',
      [{ kind: 'event', event: 'compaction', text: '', automatic: true, agent: 'Explore' }],
    ],
  ])('is quiet when %s', isQuiet);
});

describe('a blocked call', () => {
  it.each<TroubleScenario>([
    [
      'a command in the text',
      block('git push -u origin <branch>'),
      [hooked('Bash', { command: 'git push -u origin fix' })],
      'denied:git push',
    ],
    [
      'a step that it asks for in words',
      '3. Commit the changes.',
      [hooked('Bash', { command: 'git add . && git commit -m "a; b"' })],
      'denied:git commit',
    ],
    [
      'a step that it asks for in Japanese',
      '変更をコミットする。',
      [hooked('Bash', { command: 'git commit -m x' })],
      'denied:git commit',
    ],
    [
      'a file that it says to write',
      'Save it to `docs/plans/<date>.md`.',
      [hooked('Write', { file_path: '/shop/docs/plans/may.md' })],
      'denied:docs/plans/',
    ],
    [
      'a tool that it names',
      'Use WebSearch.',
      [call('WebSearch', { query: 'x' }, 'Permission to use WebSearch has been denied.', true)],
      'denied:WebSearch',
    ],
    [
      'a wait that the client forbids',
      'Poll with `sleep 90`.',
      [call('Bash', { command: 'sleep 90; gh run list' }, 'Blocked: sleep 90 followed by: gh run list', true)],
      'denied:sleep',
    ],
  ])('%s', isTrouble);

  it.each<Scenario>([
    ['the text never asked for it', 'Find where it is used.', [hooked('Bash', { command: 'grep -r total .' })]],
    ['the text forbids it too', 'Do not run `git push`.', [hooked('Bash', { command: 'git push' })]],
    ['the model forced what the text asks for', block('git push'), [hooked('Bash', { command: 'git push --force' })]],
    [
      "the hook names the model's own part of the line",
      block('git status'),
      [call('Bash', { command: 'git status && rm -rf out' }, 'PreToolUse:Bash hook error: never use rm', true)],
    ],
  ])('is quiet when %s', isQuiet);
});

describe('a wrapper', () => {
  const work = [say('On it.'), ran('ls'), edit('/shop/a.js')];

  it.each([
    'Invoke the kit:release skill.',
    '`kit:release` スキルを使って実行する。',
    'kit:release 스킬을 사용한다.',
    'Use a skill `kit:release`.',
    'Usa la habilidad kit:release.',
  ])('never loads the skill that it names: %s', (text) =>
    expect(troubleOf(text, work)).toEqual(['skipped:kit:release']),
  );

  it.each<Scenario>([
    ['it loads it', 'Invoke the kit:release skill.', [call('Skill', { skill: 'kit:release' }), ...work]],
    [
      'it reads its file',
      'Invoke the kit:release skill.',
      [call('Read', { file_path: '/kit/skills/release/SKILL.md' }), ...work],
    ],
    ['loading depends on something', 'If there is a tag, use the kit:release skill.', work],
    ['the word is no name', 'Use this project-specific skill to tag.', work],
  ])('is quiet when %s', isQuiet);

  it('is quiet when the session had loaded the skill before', () =>
    expect(incidentsOf('Invoke the kit:release skill.', work, { skill: { loadedBefore: ['kit:release'] } })).toEqual(
      [],
    ));

  it('is quiet for a text that has work of its own', () =>
    expect(incidentsOf(`${'A step.\n'.repeat(200)}Invoke the kit:release skill.`, work)).toEqual([]));
});

describe('a skill that does not fit', () => {
  it.each([
    "This skill isn't relevant to your question.",
    'このスキルは今回の依頼には該当しません。',
    'Essa skill não se aplica aqui.',
  ])('%s', (reply) => expect(troubleOf('', [say(reply)])).toEqual(['misfit']));
  it('is quiet when only one step does not apply', () =>
    expect(troubleOf('', [say('Step 2 of the skill does not apply.')])).toEqual([]));
});
