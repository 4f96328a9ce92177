import { guessMainField } from '../../agents/registry/tools.ts';
import { isRecord } from '../../core/base/json.ts';
import type { Assessment } from '../../core/domain/assessment.ts';
import type { Execution } from '../../core/domain/execution.ts';
import { toSingleLine } from '../../core/text/terminal.ts';
import { findAssessmentSuite } from '../../engine/catalog/find-suite.ts';
import { compareSkills, loadComparableRevision } from '../../engine/catalog/versions/compare.ts';
import { loadExecution } from '../../engine/store/executions.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { AssessmentTarget } from '../assess/target.ts';

const [MAX_CALLS, MAX_CALL, MAX_WORDS, MAX_DIFF_LINES, MAX_DIFF_LINE] = [8, 140, 400, 40, 300];

/** What a run did, in a few lines. */
export interface RunOutline {
  readonly request: string;
  /** The last few, each as its tool and main argument. */
  readonly calls: readonly string[];
  readonly earlierCalls: number;
  /** The last thing that it said. */
  readonly reply: string;
}

function outlineRun({ request, steps }: Execution): RunOutline {
  const calls = steps.filter((step) => step.kind === 'tool');
  return {
    request: toSingleLine(request, MAX_WORDS),
    calls: calls.slice(-MAX_CALLS).map(({ name, input, failed }) => {
      const main = isRecord(input) ? input[guessMainField(input) ?? ''] : null;
      return `${toSingleLine(typeof main === 'string' ? `${name}: ${main}` : name, MAX_CALL)}${failed ? ' (failed)' : ''}`;
    }),
    earlierCalls: Math.max(0, calls.length - MAX_CALLS),
    reply: toSingleLine(steps.findLast((step) => step.kind === 'say')?.text ?? '', MAX_WORDS),
  };
}

/** The sampled runs that left an assertion unmet, by id, as far as the suite grades them. */
export function outlineFailedRuns(
  workspace: Workspace,
  target: AssessmentTarget,
  { assertions }: Assessment,
): Map<string, RunOutline> {
  const unmet = assertions.flatMap(({ evidence }) => evidence.filter(({ outcome }) => outcome === 'unmet'));
  if (unmet.length === 0) return new Map();
  const span = { turns: findAssessmentSuite(workspace, target).suite.turns, now: workspace.now() };
  return new Map(
    [...new Set(unmet.map(({ execution }) => execution))].flatMap((id) => {
      const execution = loadExecution(workspace.store, id, span);
      return execution ? [[id, outlineRun(execution)] as const] : [];
    }),
  );
}

/** The start of the diff of the edit with which a decline began. Empty when no edit did. */
export function loadDeclineDiff({ store }: Workspace, target: AssessmentTarget, { declines }: Assessment): string[] {
  const edit = declines.flatMap(({ changes }) => changes).find(({ what }) => what === 'revision');
  const [before, after] = edit ? [edit.from, edit.to].map((id) => loadComparableRevision(store, target, id)) : [];
  if (!before || !after) return [];
  const lines = compareSkills(target, before, after).flatMap(({ path, change, patch }) =>
    // The patch's first two lines name the file.
    [`${path} ${change}`, ...(patch?.trimEnd().split('\n').slice(2) ?? [])],
  );
  const shown = lines
    .slice(0, MAX_DIFF_LINES)
    .map((line) => line.replace(new RegExp(`(?<=^.{${MAX_DIFF_LINE}}).+`, 'su'), '…'));
  return lines.length > MAX_DIFF_LINES ? [...shown, '…'] : shown;
}
