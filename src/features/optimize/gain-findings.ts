import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { DAY, formatLocalDate } from '../../core/base/time.ts';
import type { Finding } from '../../core/domain/finding.ts';
import { type GradedRun, outcomeAt } from '../../core/domain/graded-run.ts';
import { type Optimization, SHOULD_TRIGGER_ID } from '../../core/domain/optimization.ts';
import { revisionId } from '../../core/domain/revision.ts';
import { readText } from '../../core/system/read-text.ts';
import { findAssessmentSuite } from '../../engine/catalog/find-suite.ts';
import { listOwnInvocations } from '../../engine/catalog/identity/own-records.ts';
import { listAppliedOptimizations } from '../../engine/store/optimizations.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { buildOutcomeLayout } from '../assess/grade-history.ts';
import { type AssessmentTarget, loadTargetRuns } from '../assess/target.ts';
import { COMPARED_RUNS, compareRealUse, MIN_RUNS_AFTER, type RealUseResult, type RealUseScore } from './real-use.ts';
import { isSameSkillText } from './rewrite-file.ts';

/** How long after an optimization its gain is reported. After that, only the usual alarm applies. */
const REPORT_FOR_MS = 180 * DAY;
const KINDS = {
  'borne-out': 'gain-borne-out',
  'not-borne-out': 'gain-not-borne-out',
  'too-few-runs': 'gain-unproven',
} as const;

/** Compares the share of assertions that runs met, counting only assertions graded both before and after the edit. */
function compareAssertionScores(
  workspace: Workspace,
  target: AssessmentTarget,
  original: string,
  applied: NonNullable<Optimization['applied']>,
): RealUseResult | null {
  const { suite } = findAssessmentSuite(workspace, target);
  const runs = [...loadTargetRuns(workspace, target).values()];
  const [old, present] = [original, applied.text].map((text) => revisionId(parseFrontmatter(text).body));
  const earlier = runs.filter(({ at, revision }) => at < applied.at && (revision ?? old) === old);
  const later = runs.filter(({ at, revision }) => at >= applied.at && (revision ?? present) === present);
  const isDecided = ({ marks }: GradedRun, position: number): boolean =>
    /^(un)?met$/.test(outcomeAt(marks, position) ?? '');
  const positions = [...new Set(buildOutcomeLayout(workspace, target.name, suite).positions.values())];
  const shared = positions.filter((position) =>
    [earlier, later].every((side) => side.some((run) => isDecided(run, position))),
  );
  const scores = (side: readonly GradedRun[], counting: readonly number[]): number[] =>
    side.flatMap((run) => {
      const decided = counting.filter((position) => isDecided(run, position));
      const met = decided.filter((position) => outcomeAt(run.marks, position) === 'met');
      return decided.length === 0 ? [] : (100 * met.length) / decided.length;
    });
  return compareRealUse(scores(earlier, shared.length > 0 ? shared : positions), scores(later, shared));
}

/**
 * The history does not record requests that failed to trigger, so this compares how often the model chose the skill
 * rather than the user typing its name.
 */
function compareTriggerShares(store: Store, target: AssessmentTarget, appliedAt: number): RealUseResult | null {
  const uses = listOwnInvocations(store, target)
    .filter(({ route }) => route !== 'preload')
    .reverse();
  const scores = (side: typeof uses): number[] => side.map(({ route }) => (route === 'model' ? 100 : 0));
  const [earlier, later] = [uses.filter(({ at }) => at < appliedAt), uses.filter(({ at }) => at >= appliedAt)];
  return compareRealUse(scores(earlier), scores(later));
}

/** A gain only in brevity, or in not triggering, cannot be seen in these measures. */
function isGainMeasurable({ part, confirmation }: Optimization): boolean {
  const counting =
    confirmation?.transitions.filter(({ assertion }) => part === 'body' || assertion === SHOULD_TRIGGER_ID) ?? [];
  return counting.reduce((sum, { before, after }) => sum + after - before, 0) > 0;
}

function describeGain({ part, confirmation }: Optimization, at: number, use: RealUseResult): string {
  const { verdict, before, after } = use;
  const measure = part === 'body' ? 'Assertions met in real use' : 'Uses that the model chose by itself';
  const side = ({ score, runs }: RealUseScore): string =>
    score === null ? 'no graded run' : `${Math.round(score)}% in ${pluralize(runs, 'run')}`;
  const wait = verdict === 'too-few-runs' ? ` It takes ${MIN_RUNS_AFTER} to ${COMPARED_RUNS} runs to tell.` : '';
  return `An edit that gained ${Math.round(confirmation?.gain ?? 0)} points in trials was applied on ${formatLocalDate(at)}. ${measure}: ${side(before)} before, ${side(after)} since.${wait}`;
}

/** Reports whether real use confirms the gain of each applied optimization, while the skill still has that text. */
export function gainFindings(workspace: Workspace, targets: readonly AssessmentTarget[]): Finding[] {
  return listAppliedOptimizations(workspace.store).flatMap((optimization): Finding[] => {
    const { id, file, part, original, applied } = optimization;
    const target = targets.find(({ skill }) => skill?.realPath === file);
    if (!applied || !target || applied.at < workspace.now() - REPORT_FOR_MS) return [];
    if (!isGainMeasurable(optimization) || !isSameSkillText(readText(file) ?? '', applied.text)) return [];
    const use =
      part === 'body'
        ? compareAssertionScores(workspace, target, original, applied)
        : compareTriggerShares(workspace.store, target, applied.at);
    if (use === null) return [];
    const action = formatCommand('optimize', '--resume', id, ...(use.verdict === 'not-borne-out' ? ['--undo'] : []));
    const message = describeGain(optimization, applied.at, use);
    return [{ kind: KINDS[use.verdict], skill: target.name, path: target.skill?.path, message, action, identity: id }];
  });
}
