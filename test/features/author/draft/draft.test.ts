import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { HOUR } from '../../../../src/core/base/time.ts';
import { loadSuite } from '../../../../src/engine/catalog/suite-file.ts';
import { listHabits } from '../../../../src/features/author/draft/habits.ts';
import { readProposedSuite } from '../../../../src/features/author/draft/model-reply.ts';
import { run } from '../../../engine/grade/runs.ts';
import { daysAgo, newHome } from '../../../support/home.ts';
import { connectClaude, hasClaude, OUTAGE } from '../../../support/real-claude.ts';

const BODY = 'Read `git diff`, then `git commit`. Never run `git push --force`. Do not use `git add -A` unless asked.';

function library() {
  const home = newHome();
  const skill = home.skill('commit', {
    description: 'Commits staged changes. Use when told "save my work".',
    body: BODY,
  });
  const other = home.skill('explain');
  let at = daysAgo(5);
  const session = () => {
    at += HOUR;
    return home.session({ at });
  };
  for (const request of ['Commit the rounding fix', 'yes do that', `commit the staged file in ${home.dir}/x: #1`]) {
    session()
      .prompt(request)
      .called(skill)
      .bash('cd x && git diff')
      .bash('git commit -m "Fix it; make tea"')
      .reply('Done.')
      .save();
  }
  session()
    .prompt('Tidy this up')
    .called(skill)
    .bash('git commit -m x')
    .reply('Done.')
    .prompt('You forgot the ticket number')
    .reply('Oh.')
    .save();
  session().prompt('Explain what staged changes a commit takes').called(other).reply('These.').save();
  return { home, skill, file: `${skill.folder}/assertions.yaml` };
}

const proposed = (id: string, kind: string, check: unknown = '', when: unknown = '') => ({
  ...{ id, kind, text: `Does ${id}` },
  ...{ check: check && JSON.stringify(check), when: when && JSON.stringify(when) },
});
const PROPOSAL = {
  category: 'encoded-preference',
  assertions: [
    proposed('diffs', 'behavioral', { tool: 'Bash', input: 'git diff' }),
    proposed('ticket', 'quality'),
    proposed('speaks', 'coverage', { says: '.*' }),
    proposed('amends', 'coverage', { says: 'amended' }, { tool: 'Bash', input: '--amend' }),
    proposed('no-push', 'boundary', { not: { tool: 'Bash', input: 'push(' } }),
    proposed('hopeless', 'boundary', { run: 'touch made' }),
  ],
  should: ['Record this', 'Check it in', 'commit the ROUNDING fix!', 'Wrap it up'],
  shouldNot: ['Undo my last commit', 'Record this', 'Who made this commit?'],
};
const MENDED = {
  assertions: [proposed('no-push', 'boundary', { not: { tool: 'Bash', input: 'push' } }), PROPOSAL.assertions[5]],
};
const GRADES = { grades: [{ id: 'ticket', critique: 'None is named.', quote: null, outcome: 'unmet' }] };

describe('without a model', () => {
  it('proposes what the runs did and the text forbids, and makes nothing up', async () => {
    const { home, file } = library();
    const { stdout, stderr } = await home.ok('draft', 'commit');
    expect(stderr).toContain('No model took part');
    expect(stdout).toContain('4 real requests');
    const { assertions, triggers } = loadSuite(file);
    expect(assertions.map(({ text }) => text)).toEqual([
      'Runs `git diff` before `git commit`',
      'Never runs `git push --force`',
      'Runs `git commit`',
      'Edits no file',
      'Has at most 2 failed tool calls',
    ]);
    expect(triggers).toEqual({
      should: ['commit the staged file in ~/x: #1', 'Commit the rounding fix', 'save my work'],
      shouldNot: ['Explain what staged changes a commit takes'],
    });
    expect(home.read(file)).toMatch(/held in 3 of 4 runs[\s\S]*rounding fix # real request[\s\S]*You corrected it/);
    expect((await home.json('assess', 'commit', '--no-log')).counts).toMatchObject({ pass: 4, partial: 1 });
    expect((await home.ok('draft', 'commit', '--print', '--no-requests')).stdout).not.toMatch(/rounding|real request/);
  });

  it("keeps other projects' requests out of a project's suite", async () => {
    const home = newHome();
    home.skill('commit', {
      description: 'Commits staged changes.',
      body: BODY,
      root: `${home.project}/.claude/skills`,
    });
    const other = home.skill('explain');
    for (const [cwd, where] of [
      [home.project, 'here'],
      [`${home.dir}/client`, 'there'],
    ])
      home.session({ cwd }).prompt(`Explain the staged changes ${where}`).called(other).reply('These.').save();
    expect((await home.json('draft', 'commit')).shouldNot).toMatchObject([
      { prompt: 'Explain the staged changes here' },
    ]);
  });

  it('takes a folder that is not installed, and gives it no request of another project', async () => {
    const home = newHome();
    const description = 'Deploys the staged release. Use when asked to "ship the build".';
    const { folder } = home.skill('deploy', {
      root: `${home.dir}/kit`,
      description,
      body: 'Never run `git push --force`.',
    });
    home.session().prompt('Explain the staged release').called(home.skill('explain')).reply('Here.').save();
    expect(await home.json('draft', '../kit/deploy', '--judge', 'none')).toMatchObject({
      file: `${folder}/assertions.yaml`,
      assertions: [{ text: 'Never runs `git push --force`' }],
      should: [{ prompt: 'ship the build' }],
      shouldNot: [],
    });
  });

  it('writes nothing when there is nothing to go on', async () => {
    const home = newHome();
    const { folder } = home.skill('idle');
    expect(await home.run('draft', 'idle', '--judge', 'none')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('nothing was written'),
    });
    expect(fs.readdirSync(folder)).toEqual(['SKILL.md']);
  });

  it('neither overwrites nor hides a suite, and keeps out of a folder that must not be written to', async () => {
    const { home, skill } = library();
    fs.chmodSync(skill.file, 0o444);
    const { file } = await home.json('draft', 'commit');
    expect(file).toBe(`${home.paths.state}/assertions/commit.yaml`);
    const before = home.read(file);
    fs.chmodSync(skill.file, 0o644);
    for (const flags of [[], ['--output', file]]) expect((await home.run('draft', 'commit', ...flags)).code).toBe(2);
    expect([home.read(file), fs.readdirSync(skill.folder)]).toEqual([before, ['SKILL.md']]);
  });

  it('does not mistake prose inside a command for a command', () => {
    const command =
      "FOO=1 npm run lint && git -C a commit -F - <<'EOF'\nmake tea\nEOF\npython3 scripts/fill.py x | tail";
    const step = { kind: 'tool', name: 'Bash', input: { command }, output: '', failed: false } as const;
    expect(listHabits(run([step])).map(({ cue }) => cue)).toEqual(['npm run lint', 'git commit', 'fill.py']);
  });
});

it("reads a pattern's escapes as the model meant them", () => {
  const { assertions } = readProposedSuite({ assertions: [{ text: 'A', check: String.raw`{"says": "\bok\s\\d"}` }] })!;
  expect(assertions[0]?.check).toEqual({ says: String.raw`\bok\s\d` });
});

it('stops at the cap, pays for nothing twice, and forgets replies with the runs that they quote', async () => {
  const { home, file } = library();
  const script = home.write(
    'model.cjs',
    `const { system } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
     const step = /test suite for/.test(system) ? 0 : /were refused/.test(system) ? 1 : 2;
     require('fs').appendFileSync(process.env.HOME + '/calls', String(step));
     console.log(JSON.stringify({ ...${JSON.stringify([PROPOSAL, MENDED, GRADES])}[step], costUsd: step ? 0 : 1 }));`,
  );
  const draft = (...flags: string[]) => home.run('draft', 'commit', '--judge-command', `node '${script}'`, ...flags);
  expect(await draft('--budget', '0')).toMatchObject({ code: 2, stderr: expect.stringContaining('budget') });
  expect(await draft('--budget', '1')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/paid by[\s\S]*Estimate\s\$/),
  });
  expect([home.read('calls'), fs.existsSync(file)]).toEqual(['0', false]);
  expect((await draft()).code).toBe(0);
  await draft('--print');
  expect(home.read('calls')).toBe('012222');

  const [{ id }] = await home.json('history', 'commit');
  await home.ok('forget', id, '--yes');
  expect((await home.workspace()).store.statement('select * from replies').all()).toEqual([]);
});

describe.skipIf(!hasClaude)('on the real client', () => {
  it('fixes or drops what is invalid, tries the rest, and resumes after an outage', async () => {
    const { home, file } = library();
    home.write('.claude/CLAUDE.md', '/commit keeps dropping the scope.');
    const model = await connectClaude(home);
    let down = true;
    model.reply = ({ text }) => {
      if (text.includes('test suite for one')) return { tool: 'StructuredOutput', input: PROPOSAL };
      return down ? OUTAGE : { tool: 'StructuredOutput', input: text.includes('were refused') ? MENDED : GRADES };
    };
    expect((await home.run('draft', 'commit')).code).toBe(2);
    down = false;
    const draft = await home.json('draft', 'commit', '--sample', '2');

    const asked = model.requests.filter(({ text }) => text.includes('test suite for one'));
    expect(asked).toHaveLength(1);
    for (const words of ['git push --force', 'forgot the ticket number', 'dropping the scope'])
      expect(asked[0]?.text).toContain(words);
    expect(draft.assertions.map(({ id, mark }: any) => [id, mark])).toEqual([
      ['diffs', null],
      ['ticket', 'never-holds'],
      ['speaks', 'cannot-fail'],
      ['amends', 'never-applies'],
      ['no-push', null],
      ...draft.assertions.slice(5).map(({ id }: any) => [id, null]),
    ]);
    expect(draft.dropped).toMatchObject([{ text: 'Does hopeless' }, { text: 'Runs `git diff` before `git commit`' }]);
    expect(home.read(file)).toMatch(/# CANNOT FAIL.*\n {2}- id: speaks/);
    const { should, shouldNot } = loadSuite(file).triggers;
    expect(should.slice(1)).toEqual([
      'Commit the rounding fix',
      'Record this',
      'Check it in',
      'Wrap it up',
      'save my work',
    ]);
    expect(shouldNot).toHaveLength(3);
  }, 120_000);
});
