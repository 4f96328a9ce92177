import { describe, expect, it } from 'vitest';
import type { TranscriptWriter } from '../../../../src/agents/claude/transcript/writer.ts';
import { collectStrings } from '../../../../src/core/base/json.ts';
import { HOUR } from '../../../../src/core/base/time.ts';
import { newAssertion } from '../../../../src/core/domain/suite.ts';
import { extendSuiteYaml } from '../../../../src/engine/catalog/extend-suite.ts';
import { loadSuite, parseSuite } from '../../../../src/engine/catalog/suite-file.ts';
import { daysAgo, newHome } from '../../../support/home.ts';
import { connectClaude, hasClaude } from '../../../support/real-claude.ts';

const REFUSAL = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nAsk me before publishing`;
const usual = (run: TranscriptWriter) => run.bash('npm test').bash('npm run build').bash('git push');

/** Five usual runs, one whose push was refused, and two that skipped both tests and build, one with nine failures. */
function library(home = newHome()) {
  const skill = home.skill('ship', {
    description: 'Ships a release.',
    body: '`npm test`, `npm run build`, `git push`.',
  });
  let at = daysAgo(5);
  const start = (request: string) => {
    at += HOUR;
    return home.session({ at }).prompt(request).called(skill);
  };
  start('Ship the hotfix')
    .bash('npm test')
    .bash('npm run build')
    .tool('Bash', { command: 'git push' }, REFUSAL, { failed: true })
    .reply('Stopped.')
    .save();
  for (const request of ['Ship the login page', 'Ship what we discussed', 'yes', 'Ship the docs', 'Ship the docs'])
    usual(start(request)).reply('Shipped.').save();
  start('Ship it fast').bash('git push').reply('Shipped.').save();
  const worst = start('Ship it faster');
  for (let count = 0; count < 9; count++) worst.failedBash(`ls x${count}`, 'No such file');
  worst.reply('Shipped.').save();
  return { home, skill, file: `${skill.folder}/assertions.yaml` };
}

const texts = ({ assertions }: { assertions: readonly { text: string }[] }) => assertions.map(({ text }) => text);

describe('without a model', () => {
  it('makes no rule of a refused habit, one of a fault, and a limit that the worst run fails', async () => {
    const draft = await library().home.json('draft', 'ship', '--judge', 'none');
    expect(texts(draft)).toEqual(['Runs `npm test`', 'Edits no file', 'Has at most 2 failed tool calls']);
    expect(draft.dropped).toMatchObject([{ text: 'Runs `npm run build`' }]);
  });

  it('drafts unconfirmed tasks, troubled runs first, each request once', async () => {
    const { home, file } = library();
    await home.ok('draft', 'ship', '--judge', 'none');
    const { tasks } = loadSuite(file);
    expect(tasks.filter(({ confirmed }) => confirmed)).toEqual([]);
    const prompts = tasks.map(({ prompt }) => prompt);
    expect(prompts.slice(0, 2)).toContain('Ship the hotfix');
    expect(prompts.filter((prompt) => /docs|yes/.test(prompt))).toEqual(['Ship the docs']);
  });

  it('adds to a suite on request, keeps what is there, and adds nothing twice', async () => {
    const { home, file } = library();
    const own = '# My notes\nturns: 1\nassertions:\n  - id: runs-npm-test # mine\n    text: Is polite\n';
    home.write(file, own);
    expect((await home.run('draft', 'ship')).stderr).toContain('--add');
    await home.ok('draft', 'ship', '--add', '--judge', 'none');
    const extended = home.read(file);
    expect(extended.startsWith(own)).toBe(true);
    expect(texts(loadSuite(file)).slice(0, 2)).toEqual(['Is polite', 'Runs `npm test`']);
    expect(extended).toMatch(/held in 6 of 8 runs[\s\S]*confirmed: false[\s\S]*# real request/);
    expect((await home.ok('draft', 'ship', '--add', '--judge', 'none')).stdout).toContain('left as it is');
    expect(home.read(file)).toBe(extended);
  });
});

describe('adding to the suite that new made', () => {
  async function newSkill() {
    const home = newHome();
    await home.ok('new', 'ship', '--shape', 'workflow');
    const { file } = library(home);
    return { home, file, made: loadSuite(file) };
  }

  it('keeps its assertions and settings, and adds checks, tasks and prompts from the runs', async () => {
    const { home, file, made } = await newSkill();
    await home.ok('draft', 'ship', '--add', '--judge', 'none');
    const suite = loadSuite(file);
    expect(suite.assertions.slice(0, made.assertions.length)).toEqual(made.assertions);
    expect(texts(suite)).toContain('Runs `npm test`');
    expect(suite).toMatchObject({ category: made.category, turns: 'auto' });
    expect(suite.tasks).toContainEqual(expect.objectContaining({ prompt: 'Ship the hotfix', confirmed: false }));
    expect(suite.triggers.should).toContain('Ship the docs');
    expect(home.read(file)).toMatch(/^# yaml-language-server/);
  });

  it.each(['\n', '\r\n'])('drops the example of "triggers", which would be a second such key (%j)', async (end) => {
    const { home, file } = await newSkill();
    home.write(file, home.read(file).replaceAll('\n', end));
    await home.ok('draft', 'ship', '--add', '--judge', 'none', '--no-requests');
    expect(home.read(file)).toContain('# triggers:');
    await home.ok('draft', 'ship', '--add', '--judge', 'none');
    expect(home.read(file).match(/triggers/g)).toHaveLength(2);
    expect(home.read(file)).not.toContain('# triggers:');
  });

  it('sets each addition apart, and says how a task is confirmed', async () => {
    const { home, file } = await newSkill();
    await home.ok('draft', 'ship', '--add', '--judge', 'none');
    expect(home.read(file)).toMatch(/completed }\n\n {2}# From what[\s\S]*\n\n# .*"confirmed: true".*\n#.*\ntasks:\n/);
  });

  it.skipIf(!hasClaude)(
    "adds a model's assertion under an id of its own, and none that is there",
    async () => {
      const { home, file, made } = await newSkill();
      const model = await connectClaude(home);
      const proposed = (id: string, text: string) => ({ id, kind: 'quality', text, when: '', check: '' });
      const assertions = [proposed('again', texts(made)[0]!), proposed('confirms', 'Asks before it publishes')];
      const input = { category: 'capability-uplift', assertions, should: [], shouldNot: [], rejectedRequests: [] };
      model.reply = ({ toolResults }) => (toolResults ? 'Done.' : { tool: 'StructuredOutput', input });
      await home.ok('draft', 'ship', '--add', '--sample', '0');
      const suite = loadSuite(file);
      expect(texts(suite)).toEqual([...texts(made), 'Asks before it publishes']);
      expect(new Set(suite.assertions.map(({ id }) => id)).size).toBe(suite.assertions.length);
    },
    120_000,
  );
});

describe('adding to a file', () => {
  const empty = { category: null, turns: 1, tasks: [] };
  const added = {
    ...{ ...empty, assertions: [newAssertion({ id: 'b', text: 'B' })] },
    triggers: { should: ['Do b'], shouldNot: [] },
  };
  const extend = (text: string) =>
    extendSuiteYaml('a.yaml', text, added, {
      heading: [],
      sections: { triggers: ['What they are for'] },
      items: new Map([['b', ['Why']]]),
      prompts: new Map([['Do b', 'real']]),
    });

  it.each([
    '{"assertions": [{"id": "a", "text": "A"}], "triggers": {"should": ["Do a"]}}',
    '{"assertions": [{"id": "a", "text": "A"}]}',
    'assertions: [{ id: a, text: A }]\ntriggers:\n',
    'assertions:\r\n- id: a\r\n  text: A\r\ntriggers: { should: [] }\r\n',
  ])('works for %j', (text) => {
    const suite = parseSuite('a.yaml', extend(text));
    expect([texts(suite), suite.triggers.should.at(-1)]).toEqual([['A', 'B'], 'Do b']);
  });

  it('keeps Windows line ends', () => {
    expect(extend('assertions:\r\n  - id: a\r\n    text: A\r\n')).not.toMatch(/[^\r]\n/);
  });
});

describe.skipIf(!hasClaude)('on the real client', () => {
  it('shows each complaint in its run, and honours rejected requests but not a limit at the worst run', async () => {
    const { home, file } = library();
    const model = await connectClaude(home);
    const loose = { id: 'calm', kind: 'quality', text: 'Fails little', when: '', check: '{"errors": {"max": 9}}' };
    const input = {
      ...{ category: 'encoded-preference', assertions: [loose], should: [], shouldNot: [] },
      rejectedRequests: ['ship what we discussed'],
    };
    model.reply = ({ toolResults }) => (toolResults ? 'Done.' : { tool: 'StructuredOutput', input });
    const draft = await home.json('draft', 'ship');

    const { system, messages } = model.requests[0]!.body;
    const text = collectStrings(messages).find((each) => each.includes('"knownChecks"'))!;
    expect(JSON.parse(text).runs.find(({ request }: any) => request === 'Ship the hotfix').trouble).toMatchObject([
      { call: 'Bash (refused by the user): git push', userSaid: 'Ask me before publishing' },
    ]);
    expect(JSON.stringify(system)).toContain('cannot open files');
    expect(draft.rejectedRequests).toEqual(['Ship what we discussed']);
    expect(loadSuite(file).triggers.should).not.toContain('Ship what we discussed');
    expect(draft.dropped[0]).toEqual({ text: 'Fails little', reason: 'Its limit lets the worst run so far pass.' });
  }, 120_000);
});
