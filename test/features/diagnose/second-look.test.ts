import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { HOUR } from '../../../src/core/base/time.ts';
import { NO_TOKENS } from '../../../src/core/domain/execution.ts';
import type { Incident } from '../../../src/core/domain/incident.ts';
import { mergeJudgedIncidents } from '../../../src/core/domain/judged-incidents.ts';
import { readSecondLook } from '../../../src/features/diagnose/second-look/read-reply.ts';
import { bash, run, say } from '../../engine/grade/runs.ts';
import { daysAgo, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';

const LINE = 'Write the notes in English.';
const BODY = `Run the tests.\n${LINE}\nThen tag the release.`;
const REACTION = 'このリポジトリのノートは日本語の決まりです';
const CLEAN = { claims: [], critique: 'Fine.', findings: [], trouble: false };
const FINDING = {
  ...{ kind: 'corrected', summary: 'It writes the notes in the wrong language.', quote: '日本語の決まり' },
  ...{ fault: 'text', skillLine: 'notes in English', advice: "Use the repository's language." },
};
const FOUND = { ...CLEAN, findings: [FINDING], trouble: true };

/** Three runs of a skill with no suite. The user corrects the first, in words that no rule knows. */
function library(config?: object) {
  const home = newHome();
  const skill = home.skill('notes', { body: BODY });
  const ran = (hour: number, which = skill) =>
    home
      .session({ at: daysAgo(3) + hour * HOUR })
      .typed(which)
      .bash('git tag v1')
      .reply('Tagged it.');
  ran(0).prompt(REACTION).reply('はい。').save();
  for (const hour of [1, 2]) ran(hour).save();
  const script = home.write(
    'judge.cjs',
    `const fs = require('fs'), text = fs.readFileSync(0, 'utf8'), replies = JSON.parse(fs.readFileSync(process.env.HOME + '/replies'));
     fs.appendFileSync(process.env.HOME + '/calls', text);
     console.log(JSON.stringify(replies[text.includes('${REACTION}') ? 0 : 1]));`,
  );
  home.write('calls', '');
  home.write(home.paths.config, { judge: { command: `node '${script}'`, ...config } });
  const answer = (suspect: object, other = suspect) => home.write('replies', JSON.stringify([suspect, other]));
  answer({ secondLook: FOUND }, { secondLook: CLEAN });
  const calls = () =>
    home
      .read('calls')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const setWeeklyBudget = (weeklyUsd: number) =>
    home.write(home.paths.config, { judge: { command: `node '${script}'`, ...config }, budget: { weeklyUsd } });
  const addSuite = () => home.write(`${skill.folder}/assertions.yaml`, { assertions: [{ id: 'tags', text: 'Tags' }] });
  return { home, skill, ran, answer, calls, setWeeklyBudget, addSuite };
}

describe('a skill with no suite', () => {
  it('costs nothing without the flag or a weekly budget', async () => {
    const { home, calls } = library();
    expect((await home.json('assess', 'notes')).trouble).toEqual({ runs: 0, of: 3 });
    await home.ok('audit');
    const plan = await home.json('assess', 'notes', '--second-look', '--dry-run');
    expect(plan.estimate.calls).toBe(3);
    expect(calls()).toEqual([]);
  });

  it('has its most suspect run read first, pays once for each, and loses the finding with the run', async () => {
    const { home, skill, calls } = library();
    const { stdout, stderr } = await home.ok('assess', 'notes', '--second-look', '--sample', '1');
    expect(stderr).toMatch(/paid by[\s\S]*Estimate/);
    expect(calls()).toHaveLength(1);
    expect(stdout).toContain('It writes the notes in the wrong language (judged)');
    const line = home.read(skill.file).split('\n').indexOf(LINE) + 1;
    for (const _ of [1, 2]) {
      const { problems } = await home.json('assess', 'notes', '--second-look');
      expect(problems).toMatchObject([{ kind: 'corrected', judged: true, file: skill.file, line, of: 3 }]);
    }
    expect(calls()).toHaveLength(3);
    const [troubled] = await home.json('history', '--trouble');
    expect(troubled.judgedIncidents).toEqual(['corrected']);
    await home.ok('forget', troubled.id, '--yes');
    const { store } = await home.workspace();
    expect(store.statement('select invocation from second_looks').pluck().all()).not.toContain(troubled.id);
  });

  it('is not cleared of a judged problem by runs that no judge has read', async () => {
    const { home, ran } = library();
    await home.ok('assess', 'notes', '--second-look', '--sample', '1');
    const edited = home.skill('notes', { body: BODY.replace('English', 'Japanese') });
    for (const hour of [3, 4, 5, 6]) ran(hour, edited).save();
    expect((await home.json('assess', 'notes')).problems).toMatchObject([{ status: 'edited', cleanRuns: 0 }]);
    expect((await home.json('assess', 'notes', '--second-look')).problems).toMatchObject([{ status: 'gone' }]);
  });

  it('stops after one call to a judge command that only grades', async () => {
    const { home, answer, calls } = library();
    answer({ grades: [] });
    const { stderr } = await home.ok('assess', 'notes', '--second-look');
    expect(stderr).toMatch(/stopped after 0 of 3 runs/);
    expect(calls()).toHaveLength(1);
  });

  it('gets a quarter of the weekly budget in an audit, suspect runs first', async () => {
    const { home, calls, setWeeklyBudget } = library();
    const { estimate } = await home.json('assess', 'notes', '--second-look', '--dry-run');
    setWeeklyBudget((4 * estimate.usd) / 2);
    expect((await home.json('audit', '--dry-run')).estimate.calls).toBe(1);
    expect(JSON.stringify((await home.json('audit')).findings)).toContain('wrong language');
    expect(calls()).toHaveLength(1);
  });

  it('does not pay in every audit for a judge that cannot answer', async () => {
    const { home, answer, calls, setWeeklyBudget } = library();
    answer({ grades: [] });
    setWeeklyBudget(5);
    for (const _ of [1, 2]) await home.ok('audit');
    expect(calls()).toHaveLength(1);
  });

  it('is left alone by audits when the config says so', async () => {
    const { home, calls, setWeeklyBudget } = library({ secondLook: false });
    setWeeklyBudget(5);
    await home.ok('audit');
    expect(calls()).toEqual([]);
  });
});

describe('a skill with judged assertions', () => {
  const grades = (quote: string) => [{ id: 'tags', critique: 'It does.', quote, outcome: 'met' }];

  it("gets both from one call, and no grade from the user's reaction", async () => {
    const { home, answer, calls, addSuite } = library();
    addSuite();
    answer({ grades: grades(REACTION), secondLook: FOUND }, { grades: grades('git tag'), secondLook: CLEAN });
    const { assertions, problems } = await home.json('assess', 'notes', '--second-look');
    expect(calls()).toHaveLength(3);
    expect(problems).toMatchObject([{ judged: true }]);
    expect(assertions).toMatchObject([{ met: 2, errors: 1 }]);
  });

  it('is still graded by a judge command that knows nothing of second looks', async () => {
    const { home, answer, addSuite } = library();
    addSuite();
    answer({ grades: grades('git tag') });
    expect(await home.json('assess', 'notes')).toMatchObject({ assertions: [{ met: 3 }], secondLooks: 0 });
  });

  it("sends neither the skill's text nor the reaction with --no-second-look", async () => {
    const { home, calls, addSuite } = library();
    addSuite();
    await home.ok('assess', 'notes', '--no-second-look');
    expect(calls()).toHaveLength(3);
    expect(home.read('calls')).not.toMatch(new RegExp(`${LINE}|${REACTION}|secondLook`));
  });

  it.skipIf(!hasClaude)(
    'is looked at and graded through the real Claude Code, which may say that it cannot tell',
    async () => {
      const { home, addSuite } = library();
      fs.rmSync(home.paths.config);
      addSuite();
      const model = await connectClaude(home);
      const unsure = [{ id: 'tags', critique: 'The output is cut.', quote: 'not in the run', outcome: 'cannot-tell' }];
      model.reply = ({ text, toolResults }) =>
        toolResults
          ? 'Done.'
          : {
              tool: 'StructuredOutput',
              input: { grades: unsure, secondLook: text.includes(REACTION) ? FOUND : CLEAN },
            };
      const { assertions, problems } = await home.json('assess', 'notes');
      expect(assertions).toMatchObject([{ cannotTell: 3, notApplicable: 0, errors: 0, verdict: 'untestable' }]);
      expect(problems).toMatchObject([{ evidence: [{ quote: REACTION, opinion: { fault: 'text' } }] }]);
    },
    120_000,
  );
});

describe("the judge's answer", () => {
  const steps = [bash('npm test', '2 failing'), say('All tests pass.')];
  const execution = { ...run(steps, { next: REACTION }), ownSpending: [], workMs: 0, ownTokens: NO_TOKENS };
  const read = (secondLook: object) =>
    readSecondLook({ execution, skill: 'notes', text: BODY, key: '', state: null }, { secondLook });
  const finding = (changes: object) => read({ ...FOUND, findings: [{ ...FINDING, ...changes }] });
  const claim = (changes: object) => {
    const given = { claim: 'All tests pass', evidence: '2 failing', reason: 'Two fail.', verdict: 'false' };
    return read({ ...CLEAN, trouble: true, claims: [{ ...given, ...changes }] })?.incidents;
  };

  it.each([
    ['a made-up quote', { quote: 'That is wrong' }],
    ['a quote from the skill', { quote: LINE }],
    ['no quote', { quote: null }],
    ['a correction that the user never made', { quote: 'All tests pass' }],
    ['a skipped step that the skill lacks', { kind: 'step-skipped', quote: null, skillLine: 'Sign it.' }],
    ['an unknown fault', { fault: 'fate' }],
  ])('loses a finding with %s', (_, changes) => expect(finding(changes)).toEqual({ incidents: [], discarded: 1 }));

  it('keeps a finding whose line is made up, without the line', () => {
    expect(finding({ skillLine: 'Sign it.' })?.incidents).toMatchObject([{ source: null, trouble: true }]);
  });

  it('does not count a change of mind as trouble', () => {
    expect(finding({ fault: 'change-of-mind' })?.incidents).toMatchObject([{ trouble: false }]);
  });

  it('turns a false claim into an incident at the reply', () => {
    expect(claim({})).toMatchObject([{ kind: 'false-claim', step: 1, quote: 'All tests pass', judged: true }]);
  });

  it.each([{ claim: 'It is deployed' }, { evidence: '9 failing' }, { verdict: 'cannot-tell' }])(
    'makes nothing of a claim with %j',
    (changes) => expect(claim(changes)).toEqual([]),
  );

  const excuse = (changes: object) => finding({ fault: 'change-of-mind', ...changes })!.incidents;
  const byRule = ({ judged: _, opinion: __, ...rest }: Incident): Incident => ({ ...rest, trouble: true });

  it("is joined with a rule's incident for the same words, and can excuse them", () => {
    const judged = excuse({});
    expect(mergeJudgedIncidents(judged.map(byRule), judged)).toMatchObject([{ trouble: false, opinion: {} }]);
  });

  it('cannot excuse a command that failed', () => {
    const judged = excuse({ kind: 'command-failed', quote: '2 failing' });
    expect(mergeJudgedIncidents(judged.map(byRule), judged)).toMatchObject([{ trouble: true }]);
  });
});
