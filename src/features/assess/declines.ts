import type { AssessedAssertion } from '../../core/domain/assessment.ts';
import { type AssertionObservation, type Decline, dropMendedFailures, findDecline } from '../../core/domain/decline.ts';
import { quoteChange } from '../../core/domain/file-change.ts';
import type { FolderVersion } from '../../core/domain/folder-version.ts';
import { type GradedRun, outcomeAt } from '../../core/domain/graded-run.ts';
import { groupIntoStreaks } from '../../core/domain/streaks.ts';
import { type Alarm, decideAlarm, decideVerdict, summarizeVerdicts } from '../../core/domain/verdict.ts';
import type { RevisionOwner } from '../../engine/catalog/versions/stored-revision.ts';
import type { Store } from '../../engine/store/store.ts';
import { type OutcomeLayout, outcomePosition } from './grade-history.ts';

function listObservations(runs: readonly GradedRun[], position: number): AssertionObservation[] {
  const observations: AssertionObservation[] = [];
  for (const run of runs) {
    const outcome = outcomeAt(run.marks, position);
    if (outcome === 'met' || outcome === 'unmet') observations.push({ run, held: outcome === 'met' });
  }
  return observations;
}

/** `runs` are oldest first. `sampled` are the assertions that runs decide, with their evidence from the sample. */
export function checkForDeclines(
  layout: OutcomeLayout,
  runs: readonly GradedRun[],
  sampled: readonly AssessedAssertion[],
  minSample: number,
): { readonly alarm: Alarm; readonly declines: readonly Decline[] } {
  // Most assertions apply to every run, and so share their streaks.
  let ofAllRuns: number[][] | undefined;
  const group: typeof groupIntoStreaks = (some) => {
    if (some.length < runs.length) return groupIntoStreaks(some);
    ofAllRuns ??= groupIntoStreaks(runs);
    return ofAllRuns;
  };
  const results = layout.suite.assertions.map(({ id, expect }) => {
    const all = listObservations(runs, outcomePosition(layout, id));
    const counted = dropMendedFailures(all);
    const mended = new Set(all.slice(0, all.length - counted.length).map(({ run }) => run.id));
    const { met = 0, evidence = [] } = sampled.find((assertion) => assertion.id === id) ?? {};
    const unmet = evidence.filter(({ outcome, execution }) => outcome === 'unmet' && !mended.has(execution)).length;
    // Leaving an assertion out would give the others' failures more weight than they have in the pass rate.
    const isMended = unmet === 0 && evidence.some(({ execution }) => mended.has(execution));
    return {
      decline: findDecline(id, expect, counted, group),
      verdict: isMended ? 'pass' : decideVerdict(met, unmet, minSample),
    };
  });
  const declines = results.flatMap(({ decline }) => decline ?? []);
  return {
    alarm: decideAlarm(summarizeVerdicts(results.map(({ verdict }) => verdict)).health, declines.length),
    declines,
  };
}

/** Adds the lines that changed when a decline began, or else the files whose modification time falls there. */
export async function addEditsToDecline(
  store: Store,
  owner: RevisionOwner,
  versions: readonly FolderVersion[],
  decline: Decline,
): Promise<Decline> {
  if (decline.fromStart) return decline;
  const change = decline.changes.find(({ what }) => what === 'revision');
  if (!change) {
    const folder = versions.findLast(({ since }) => since <= decline.beganAt);
    const isThen = (at: number): boolean => at > decline.causeAfter && at <= decline.beganAt;
    const modified = folder?.files.slice(1).filter(({ modifiedAt }) => isThen(modifiedAt)) ?? [];
    return { ...decline, modifiedFiles: modified.map(({ path }) => path) };
  }
  const { compareSkills, loadComparableRevision } = await import('../../engine/catalog/versions/compare.ts');
  const [before, after] = [change.from, change.to].map((id) => loadComparableRevision(store, owner, id));
  return before && after ? { ...decline, edits: compareSkills(owner, before, after).map(quoteChange) } : decline;
}
