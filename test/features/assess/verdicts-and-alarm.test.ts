import { describe, expect, it } from 'vitest';
import { simulateAlarms } from '../../../bench/decisions/alarms.ts';
import { isWithinBound } from '../../../bench/decisions/figure.ts';
import { findDecline, type RunConditions } from '../../../src/core/domain/decline.ts';
import { decideVerdict, summarizeVerdicts, type Verdict } from '../../../src/core/domain/verdict.ts';
import { runCusum } from '../../../src/core/stats/cusum.ts';
import { chooseSample } from '../../../src/features/assess/sample.ts';

/** `+` is a run in which the assertion held. */
const held = (runs: string) => [...runs].map((run) => Number(run === '+'));
const good = (count: number) => '+'.repeat(count);
const bad = (count: number) => '-'.repeat(count);

describe('verdicts and health', () => {
  it.each([
    [5, 0, 'pass'],
    [4, 1, 'partial'],
    [1, 4, 'partial'],
    [0, 3, 'fail'],
    [2, 0, 'untestable'],
    [0, 2, 'untestable'],
  ])('%i met and %i unmet is %s', (met, unmet, verdict) => expect(decideVerdict(met, unmet, 3)).toBe(verdict));

  it.each([
    [4, 1, 80, 'healthy'],
    [7, 2, 78, 'degrading'],
    [4, 2, 67, 'degrading'],
    [3, 2, 60, 'degrading'],
    [4, 3, 57, 'unhealthy'],
    [0, 0, null, 'unknown'],
  ])('%i passes and %i partials, untestables aside, is %s and %s', (passes, partials, passRate, health) => {
    const verdicts: Verdict[] = [...Array(passes).fill('pass'), ...Array(partials).fill('partial'), 'untestable'];
    expect(summarizeVerdicts(verdicts)).toMatchObject({ passRate, health });
  });
});

describe('the sample', () => {
  const sampleOf = (revisions: string, anyRevision = false) =>
    chooseSample(
      [...revisions].map((revision) => ({ revision })),
      { sample: 5, minSample: 3, anyRevision },
    )
      .map(({ revision }) => revision)
      .join('');

  it('keeps to the newest revision once that has enough runs', () => expect(sampleOf('aaaabbb')).toBe('bbb'));
  it('uses older revisions while the newest has too few runs', () => expect(sampleOf('aaaabb')).toBe('bbaaa'));
  it('takes any revision when asked to', () => expect(sampleOf('aaaabbb', true)).toBe('bbbaa'));
  it('treats a restored revision as the newest', () => expect(sampleOf('aabbba')).toBe('aaa'));
});

describe('the alarm', () => {
  it('needs four failures of an assertion expected at 95%', () => {
    expect(runCusum(held(good(50) + bad(3)), 0.95)).toBeNull();
    expect(runCusum(held(good(50) + bad(4)), 0.95)).toEqual({ began: 50, confirmed: 53, runsToClear: 11 });
  });

  it('is quicker for a high expect, and still comes for a low one', () => {
    expect(runCusum(held(bad(30)), 0.99)?.confirmed).toBe(2);
    expect(runCusum(held(bad(30)), 0.6)?.confirmed).toBe(16);
    expect(runCusum(held('++-+-'.repeat(100)), 0.6)).toBeNull();
    expect(runCusum(held('+--'.repeat(100)), 0.6)).not.toBeNull();
  });

  it.each([4, 1000])('clears after 11 good runs and not 10, following %i bad ones', (count) => {
    expect(runCusum(held(bad(count) + good(10)), 0.95)?.runsToClear).toBe(1);
    expect(runCusum(held(bad(count) + good(11)), 0.95)).toBeNull();
  });

  it('dates a second decline from its own start', () => {
    expect(runCusum(held(bad(5) + good(15) + bad(4)), 0.95)?.began).toBe(20);
  });

  it('keeps its bounds in simulation', () => {
    const bounded = simulateAlarms(500).filter(({ atMost }) => atMost !== undefined);
    expect(bounded).toHaveLength(5);
    expect(bounded.filter((figure) => !isWithinBound(figure))).toEqual([]);
  });
});

describe('what changed when a decline began', () => {
  const usual: RunConditions = { revision: 'r1', model: 'm1', clientVersion: 'v1', project: 'p1' };
  const changesIn = (...stretches: [string, Partial<RunConditions>?][]) => {
    const runs = stretches.flatMap(([marks, conditions]) => held(marks).map((holds) => ({ holds, conditions })));
    const observations = runs.map(({ holds, conditions }, at) => ({
      held: holds === 1,
      run: { id: `${at}`, session: `${at}`, at, ...usual, ...conditions },
    }));
    return findDecline('a', 0.95, observations)!.changes.map(({ what, from, to }) => `${what} ${from} ${to}`);
  };

  it.each(['revision', 'model', 'clientVersion', 'project'] as const)('names the %s', (what) => {
    expect(changesIn([good(10)], [bad(5), { [what]: 'new' }])).toEqual([`${what} ${usual[what]} new`]);
  });

  it('names nothing when nothing did', () => expect(changesIn([good(10) + bad(5)])).toEqual([]));

  it('finds a cause a few lucky runs before the first failure', () => {
    expect(changesIn([good(10)], ['+++-+--+-+--+-', { model: 'm2' }])).toEqual(['model m1 m2']);
  });

  it('finds a cause that came just after a chance failure', () => {
    expect(changesIn([`${good(10)}-+`], [bad(5), { model: 'm2' }])).toEqual(['model m1 m2']);
  });

  it('does not blame a change that was followed by good runs', () => {
    const changes = changesIn([good(10)], [good(5), { model: 'm2' }], [bad(5), { model: 'm2', revision: 'r2' }]);
    expect(changes).toEqual(['revision r1 r2']);
  });

  it('does not blame an attempt at a fix', () => {
    expect(changesIn([good(10) + bad(3)], [bad(5), { revision: 'r2' }])).toEqual([]);
    expect(changesIn([good(10)], [bad(2), { revision: 'r2' }], [bad(5), { revision: 'r3' }])).toEqual([
      'revision r1 r2',
    ]);
  });

  it('does not blame a project that was in use all along', () => {
    const other = { project: 'p2' };
    expect(changesIn([good(4)], [good(4), other], [good(4)], [bad(5), other])).toEqual([]);
  });
});
