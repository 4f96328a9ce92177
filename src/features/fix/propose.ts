import { describeUserError } from '../../core/base/user-error.ts';
import { confirmedTasks } from '../../core/domain/battle.ts';
import type { CostEstimate, ModelFailure } from '../../core/domain/model-call.ts';
import { listOpenProblems, type Problem } from '../../core/domain/problem.ts';
import type { Suite } from '../../core/domain/suite.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import { listOwnInvocations } from '../../engine/catalog/identity/own-records.ts';
import type { IndexedSkill } from '../../engine/catalog/identity/types.ts';
import type { ReplyCache } from '../../engine/llm/reply-cache.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findKnownDecline } from '../assess/known-declines.ts';
import { findSuiteWithSavedTasks } from '../battle/saved-tasks.ts';
import { diagnoseSkill } from '../diagnose/diagnose-skill.ts';
import { findMissedUses } from '../missed/find-missed.ts';
import { findPhraseChange, findSureChange, isPartial } from './edits-without-model.ts';
import { applySuggestedFixes, buildFixQuestion, MAX_PROBLEMS, MAX_RUNS_LENGTH } from './model-edits.ts';
import { describeProblemToReviser } from './problem-lessons.ts';
import { type FixChange, type FixProposal, type FixSubject, latestDraft, type UnfixedProblem } from './proposal.ts';
import { findUnseenFile, loadFixSubject } from './skill-to-fix.ts';

/** A proposal for which nothing has been paid yet. */
export interface PreparedFix {
  readonly subject: FixSubject;
  /** At most one call. None when every edit is sure, or the reply is cached. */
  readonly estimate: CostEstimate;
  /** The edits that need no model. */
  readonly sure: FixProposal;
  /** Why the skill's suite was left out, if it was. */
  readonly suiteError?: string;
  /** After a failure, the proposal has only the edits that need no model. */
  finish(): Promise<{ readonly proposal: FixProposal; readonly failure: ModelFailure | null }>;
}

function findSureChanges(workspace: Workspace, target: IndexedSkill, subject: FixSubject, open: readonly Problem[]) {
  const changes: FixChange[] = [];
  const add = (change: FixChange | null): unknown => change && changes.push(change);
  for (const problem of open) add(findSureChange(workspace, target, latestDraft({ subject, changes }), problem));
  // Phrases help only where the model is shown the description.
  const { skill } = target;
  const isShown = subject.file !== null && skill?.modelInvocable && !skill.nameOnly && skill.defect === null;
  const missed = isShown ? findMissedUses(workspace.store, target) : null;
  add(missed && findPhraseChange(latestDraft({ subject, changes }), missed));
  return changes;
}

/** A problem can be fixed without the suite, so a broken one does not stand in the way. */
function loadOwnSuite(
  { paths }: Workspace,
  target: IndexedSkill,
  { folder }: FixSubject,
): { suite?: Suite; suiteError?: string } {
  try {
    const { suite, origin } = findSuiteWithSavedTasks(paths, { ...target, folder });
    return origin === 'general' ? {} : { suite };
  } catch (error) {
    return { suiteError: describeUserError(error) };
  }
}

const leave = (problems: readonly Problem[], reason: (problem: Problem) => string): UnfixedProblem[] =>
  problems.map((problem) => ({ problem, reason: reason(problem) }));

/** Calls no model and changes no skill. Without `replies` there is no model. `fresh` replaces a cached reply. */
export async function prepareFix(
  workspace: Workspace,
  target: IndexedSkill,
  replies: ReplyCache | null,
  fresh: boolean = false,
): Promise<PreparedFix> {
  const runs = listOwnInvocations(workspace.store, target).reverse();
  const diagnosis = diagnoseSkill(workspace, target, runs);
  const open = listOpenProblems(diagnosis);
  const lastRevision = runs.findLast(({ revision }) => revision !== null)?.revision ?? null;
  const subject = loadFixSubject(workspace.store, target, open, lastRevision);
  const { suite, suiteError } = loadOwnSuite(workspace, target, subject);
  const changes = findSureChanges(workspace, target, subject, open);
  const left = open.filter(
    (problem) => !changes.some((change) => change.problems.includes(problem) && !isPartial(change, problem)),
  );
  const unseenFile = (problem: Problem): string | null => findUnseenFile(target.skill, subject.draft, problem);
  const rest = left.filter((problem) => unseenFile(problem) === null);
  const outOfReach = leave(
    left.filter(unseenFile),
    (problem) =>
      `It lies in ${unseenFile(problem)}, which is not a script or text in the installed skill. ${problem.action}`,
  );
  const sure: FixProposal = {
    ...{
      subject,
      changes,
      trouble: diagnosis.trouble,
      canTest: suite !== undefined && confirmedTasks(suite).length > 0,
    },
    unfixed: [...leave(rest, ({ action }) => `No edit follows from the runs alone. ${action}`), ...outOfReach],
    decline: findKnownDecline(workspace.store, target),
    waiting: diagnosis.problems.filter(({ status }) => status === 'edited'),
  };
  if (replies === null || rest.length === 0)
    return {
      subject,
      sure,
      suiteError,
      estimate: { calls: 0, usd: 0 },
      finish: async () => ({ proposal: sure, failure: null }),
    };

  const [draft, problems, redact] = [latestDraft(sure), rest.slice(0, MAX_PROBLEMS), await loadRedactor()];
  const lessons = problems.map((problem) =>
    describeProblemToReviser(workspace, target, draft, problem, MAX_RUNS_LENGTH / problems.length),
  );
  const request = { draft, problems, lessons, assertions: suite?.assertions ?? [] };
  const question = { ...buildFixQuestion(request, redact), fresh };
  return {
    ...{ subject, sure, suiteError, estimate: replies.estimate([question]) },
    async finish() {
      const reply = await replies.ask(question);
      if (!reply.ok) return { proposal: sure, failure: reply.failure };
      const made = applySuggestedFixes(request, reply.value, redact);
      const later = leave(
        rest.slice(MAX_PROBLEMS),
        () => `One call takes ${MAX_PROBLEMS} problems. Run fix again after --apply.`,
      );
      const proposal = {
        ...sure,
        changes: [...changes, ...made.changes],
        unfixed: [...made.unfixed, ...later, ...outOfReach],
      };
      return { proposal, failure: null };
    },
  };
}
