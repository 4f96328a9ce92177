import { expect, test } from 'vitest';
import type { DecidedOutcome, Grade } from '../../../../src/core/domain/grade.ts';
import { describeFamilyOverlap } from '../../../../src/features/author/calibrate/model-family.ts';
import {
  type GradePair,
  measureAgreement,
  rateJudgeTrust,
  summarizeCalibration,
} from '../../../../src/features/author/calibrate/result.ts';

const times = (count: number, ...pair: GradePair): GradePair[][] => Array(count).fill([pair]);
const OUTCOMES: Record<string, Grade['outcome']> = { '+': 'met', '-': 'unmet', '!': 'error' };
const grades = (signs: string) =>
  [...signs].map((sign) => ({ assertion: 'why', outcome: OUTCOMES[sign], quote: null, reason: sign }) as Grade);
/** Each row is the judge's repeats, the second judge's, and the user's grade. */
const calibration = (...rows: string[]) =>
  summarizeCalibration(
    rows.map((row, index) => {
      const [judge = '', second = '', user = ''] = row.split(' ');
      const about = { skill: 'round', execution: `${index}`, assertion: 'why', text: 'Says why' };
      return {
        ...about,
        judge: grades(judge),
        second: grades(second),
        user: (OUTCOMES[user] as DecidedOutcome) ?? null,
      };
    }),
  );

test("kappa is Cohen's", () => {
  const table = [
    ...times(20, 'met', 'met'),
    ...times(5, 'met', 'unmet'),
    ...times(10, 'unmet', 'met'),
    ...times(15, 'unmet', 'unmet'),
  ];
  expect(measureAgreement(table)).toMatchObject({ raw: { share: 0.7 }, kappa: expect.closeTo(0.4) });
});

test('a judge that passes everything earns no trust from a high raw agreement', () => {
  const lenient = measureAgreement([...times(90, 'met', 'met'), ...times(10, 'met', 'unmet')]);
  expect([lenient.raw.share, lenient.kappa, rateJudgeTrust(lenient)]).toEqual([0.9, 0, 'poor']);
  expect(rateJudgeTrust(measureAgreement(times(100, 'met', 'met')))).toBe('one-sided');
});

test('full agreement on a few runs is not yet good', () => {
  const agreeing = (each: number) =>
    rateJudgeTrust(measureAgreement([...times(each, 'met', 'met'), ...times(each, 'unmet', 'unmet')]));
  expect([0, 3, 8].map(agreeing)).toEqual(['not-measured', 'unclear', 'good']);
});

test.each([
  [['+++ ---', '+++ ---', '+++ +++'], ['second']],
  [['+++ ---', '+++ +++', '+++ +++'], []],
  [['+++ -+-', '+++ --+'], []],
  [['+-+ ---', '++- ---'], ['self']],
  [['+++  -', '+++  -'], ['user']],
  [['+!! ---', '+!! ---'], []],
])('only a disagreement that keeps coming flags an assertion: %j', (rows, against) => {
  expect(calibration(...rows).doubts.map((doubt) => doubt.against)).toEqual(against);
});

test('an error is neither agreement nor disagreement', () => {
  expect(calibration('++! !!!')).toMatchObject({
    errors: 4,
    agreement: { self: { raw: { hits: 1, total: 1 } }, second: { raw: { total: 0 } } },
  });
});

test.each([
  ['llm -m claude-opus', 'same family'],
  ['./judge.sh', 'not known'],
  ['ollama run qwen3', null],
  ['~/.claude/gpt-judge', null],
])('beside Claude, %s gives the warning: %s', (command, warning) => {
  expect(describeFamilyOverlap('Claude (sonnet)', command)).toEqual(warning && expect.stringContaining(warning));
});
