import type { Battle, EarlyStop } from '../../core/domain/battle.ts';
import type { Trials } from '../../engine/trials/trials.ts';
import { type InterimTest, planInterimTests, runInterimTest } from './early-stopping.ts';
import { filterByContender, groupScoresByTask, type ScoredTrial } from './outcome.ts';
import { type BattleSize, FALSE_WIN_RATE } from './statistics.ts';
import type { TrialSchedule } from './trial-schedule.ts';
import type { BattleEnding } from './winner.ts';

export function measureBattle({ contenders, settings }: Battle, { tasks }: TrialSchedule): BattleSize {
  return { contenders: contenders.length, tasks: tasks.length * settings.models.length, repeats: settings.repeats };
}

/** None when every trial is stored, since stopping would save nothing. */
export function listInterimTests(battle: Battle, schedule: TrialSchedule, trials: Trials): InterimTest[] {
  const maySave = battle.settings.stopEarly && schedule.entries.some(({ spec }) => !trials.stored(spec));
  return maySave ? planInterimTests(measureBattle(battle, schedule)) : [];
}

function findReasonToStop(battle: Battle, test: InterimTest, scored: readonly ScoredTrial[]): EarlyStop['why'] | null {
  const { contenders, origin, settings } = battle;
  const all = contenders.map(({ name }) => groupScoresByTask(battle, filterByContender(scored, name)));
  const isReference = (index: number): boolean =>
    contenders[index]?.text === null || (origin.kind === 'decline' && index === 0);
  const references = all.filter((_, index) => isReference(index));
  const why = runInterimTest(test, settings.repeats, all, references);
  // The remaining trials give the pairwise comparison more pairs.
  return why === 'hopeless' && settings.pairwise ? null : why;
}

/**
 * Goes through a battle's rounds until an interim test ends it, or none is left. `score` gets the trials up to the
 * next test. If it returns fewer than it was given, the battle is unfinished and `ending` is null.
 */
export async function playRounds(
  battle: Battle,
  schedule: TrialSchedule,
  tests: readonly InterimTest[],
  score: (entries: TrialSchedule['entries']) => Promise<readonly ScoredTrial[]>,
): Promise<{ readonly scored: readonly ScoredTrial[]; readonly ending: BattleEnding | null }> {
  const scored: ScoredTrial[] = [];
  const playUpTo = async (rounds: number): Promise<boolean> => {
    const entries = schedule.entries.slice(scored.length).filter(({ spec }) => spec.repeat < rounds);
    const added = await score(entries);
    scored.push(...added);
    return added.length === entries.length;
  };
  for (const test of tests) {
    if (!(await playUpTo(test.rounds))) return { scored, ending: null };
    const why = findReasonToStop(battle, test, scored);
    if (why) return { scored, ending: { falseWinRate: test.falseWinRate, early: { why, repeats: test.rounds } } };
  }
  const isComplete = await playUpTo(battle.settings.repeats);
  return { scored, ending: isComplete ? { falseWinRate: FALSE_WIN_RATE } : null };
}
