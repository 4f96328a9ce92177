import { pluralize } from '../../../core/base/strings.ts';
import { UserError } from '../../../core/base/user-error.ts';
import { isCorrection } from '../../../core/domain/correction.ts';
import type { CostEstimate, ModelFailure, ModelRequest } from '../../../core/domain/model-call.ts';
import { ASSERTION_KINDS, assertionFingerprint, type Suite } from '../../../core/domain/suite.ts';
import { runsAsCabinetMember } from '../../../engine/catalog/cabinet-member.ts';
import { createGrader } from '../../../engine/grade/grader.ts';
import type { Model } from '../../../engine/llm/model.ts';
import { openReplyCache } from '../../../engine/llm/reply-cache.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { createIdGenerator } from '../unique-ids.ts';
import { guessSkillCategory, inferAssertions } from './infer-assertions.ts';
import { type DraftInputs, type DraftTarget, loadDraftInputs } from './inputs.ts';
import { type ProposedSuite, readProposedSuite } from './model-reply.ts';
import { buildDraftRequest, buildRepairRequest } from './model-request.ts';
import { ASSERTIONS_WANTED, type DraftAssertion, type SuiteDraft, type TriedAssertion } from './result.ts';
import { chooseTriggerPrompts, findRealRequests, NO_PROMPTS } from './trigger-prompts.ts';
import { summarizeGrades, tryChecks } from './try-assertions.ts';

export interface DraftOptions {
  readonly model: Model;
  /** The built-in suite that the draft would replace. */
  readonly starter: Suite | null;
  /** How many of the latest executions the judged assertions are tried on. */
  readonly sample: number;
  /** False keeps the user's real requests out of the draft. */
  readonly requests: boolean;
  /** Called with each step's estimated cost, before the step runs. */
  readonly beforeSpending: (step: string, estimate: CostEstimate) => Promise<void>;
}

/** A partial draft is not written: suites are never overwritten, so it would block the complete one. */
function draftStoppedError({ message }: ModelFailure, otherwise: string): UserError {
  const hint = `Running it again pays only for what is missing. ${otherwise}`;
  return new UserError(`Nothing was written. ${message}`, hint);
}

/** Null when there is no model to ask. */
async function askModelForSuite(
  workspace: Workspace,
  inputs: DraftInputs,
  known: readonly DraftAssertion[],
  { model, beforeSpending }: DraftOptions,
): Promise<ProposedSuite | null> {
  const replies = openReplyCache(workspace, model, inputs.name);
  const ask = async (step: string, request: ModelRequest): Promise<ProposedSuite | null> => {
    const question = { request, read: readProposedSuite };
    await beforeSpending(step, replies.estimate([question]));
    const reply = await replies.ask(question);
    if (reply.ok) return reply.value;
    if (reply.failure.kind === 'unavailable' && (await model.payer()) === null) return null;
    throw draftStoppedError(reply.failure, 'With --judge none, checks are drafted without a model.');
  };
  const first = await ask('Drafting', buildDraftRequest(inputs, known));
  if (!first || first.invalid.length === 0) return first;
  const step = `Fixing ${pluralize(first.invalid.length, 'invalid assertion')}`;
  const second = await ask(step, buildRepairRequest(first.invalid.map(({ given, reason }) => ({ given, reason }))));
  if (!second) return first;
  const unanswered = first.invalid.slice(second.assertions.length + second.invalid.length);
  const assertions = [...first.assertions, ...second.assertions];
  return { ...first, assertions, invalid: [...second.invalid, ...unanswered] };
}

/** Picks one of each kind, then the rest in order. `spare` is used only for a missing kind or to reach the minimum. */
function chooseAssertions(wanted: readonly TriedAssertion[], spare: readonly TriedAssertion[]): TriedAssertion[] {
  const all = [...wanted, ...spare];
  const fingerprints = all.map(({ assertion }) => assertionFingerprint(assertion));
  const distinct = all.filter((_, index) => fingerprints.indexOf(fingerprints[index] as string) === index);
  const isUseless = ({ mark }: TriedAssertion): number => Number(mark === 'cannot-fail' || mark === 'never-applies');
  const ranked = distinct.toSorted((a, b) => isUseless(a) - isUseless(b));
  const chosen = new Set(ASSERTION_KINDS.flatMap((kind) => ranked.find((each) => each.assertion.kind === kind) ?? []));
  for (const each of ranked) {
    if (chosen.size < (wanted.includes(each) ? ASSERTIONS_WANTED.most : ASSERTIONS_WANTED.least)) chosen.add(each);
  }
  const newId = createIdGenerator();
  return distinct
    .filter((each) => chosen.has(each))
    .map((each) => ({ ...each, assertion: { ...each.assertion, id: newId(each.assertion.id) } }));
}

async function tryJudgedAssertions(
  { store }: Workspace,
  chosen: readonly TriedAssertion[],
  inputs: DraftInputs,
  options: DraftOptions,
): Promise<TriedAssertion[]> {
  const judged = chosen.filter(({ assertion, mark }) => assertion.check === null && mark === null);
  const assertions = judged.map(({ assertion }) => assertion);
  const sample = inputs.runs.slice(0, options.sample);
  const grader = createGrader(store, options.model);
  await options.beforeSpending('Trying it on past runs', grader.estimate(sample, assertions));
  const grades = (await Promise.all(sample.map((run) => grader.grade(run, assertions)))).flat();
  const failure = options.model.stopped();
  if (failure) throw draftStoppedError(failure, 'With --sample 0, the judged assertions are not tried.');
  return chosen.map((each) => {
    const own = grades.filter(({ assertion }) => assertion === each.assertion.id);
    return judged.includes(each) ? summarizeGrades(each, own) : each;
  });
}

/** The assertions that need no model: the starter suite's, and those inferred from the skill's text and runs. */
function knownAssertions(inputs: DraftInputs, starter: Suite | null): DraftAssertion[] {
  const fromStarter = (starter?.assertions ?? []).map((assertion) => ({ assertion, source: 'starter' as const }));
  return [...fromStarter, ...inferAssertions(inputs)];
}

/** The cost of the first request, and how many past runs the judged assertions would be tried on. Calls no model. */
export async function estimateDraft(
  workspace: Workspace,
  target: DraftTarget,
  { model, starter, sample }: Pick<DraftOptions, 'model' | 'starter' | 'sample'>,
): Promise<{ readonly drafting: CostEstimate; readonly runs: number }> {
  const inputs = await loadDraftInputs(workspace, target, starter?.turns ?? 'auto');
  const question = { request: buildDraftRequest(inputs, knownAssertions(inputs, starter)), read: readProposedSuite };
  const drafting = openReplyCache(workspace, model, inputs.name).estimate([question]);
  return { drafting, runs: Math.min(sample, inputs.runs.length) };
}

/** Proposes a suite and tries it on past executions. It writes no file. */
export async function draftSuite(
  workspace: Workspace,
  target: DraftTarget,
  options: DraftOptions,
): Promise<SuiteDraft> {
  const { model, starter } = options;
  const turns = starter?.turns ?? 'auto';
  const inputs = await loadDraftInputs(workspace, target, turns);
  const known = knownAssertions(inputs, starter);
  const proposal = await askModelForSuite(workspace, inputs, known, options);

  const proposed = proposal?.assertions ?? [];
  const byModel = proposed.map((assertion) => tryChecks({ assertion, source: 'model' }, inputs.runs));
  const timedOut = byModel.filter(({ errors }) => errors > 0);
  const valid = byModel.filter(({ errors }) => errors === 0);
  const others = known.map((each) => tryChecks(each, inputs.runs));
  // A cabinet member's starter assertions come first, since only they are measured from its triage history.
  const chosen =
    proposal && !runsAsCabinetMember(workspace, target)
      ? chooseAssertions(valid, others)
      : chooseAssertions(others.toSpliced(starter?.assertions.length ?? 0, 0, ...valid), []);

  const manualOnly = target.skill?.modelInvocable === false;
  const real = options.requests ? findRealRequests(inputs, workspace.paths.home) : NO_PROMPTS;
  const prompts = chooseTriggerPrompts(inputs.description, real, proposal ?? NO_PROMPTS, starter?.triggers);
  return {
    skill: target.name,
    model: proposal && model.name,
    executions: inputs.runs.length,
    category: proposal?.category ?? starter?.category ?? guessSkillCategory(inputs),
    turns,
    assertions: proposal ? await tryJudgedAssertions(workspace, chosen, inputs, options) : chosen,
    ...(manualOnly ? NO_PROMPTS : prompts),
    dropped: [
      ...(proposal?.invalid ?? []).map(({ text, reason }) => ({ text, reason })),
      ...timedOut.map(({ assertion: { text } }) => ({ text, reason: 'Its pattern ran too long on a past run.' })),
    ],
    corrected: inputs.runs.filter(({ next }) => isCorrection(next ?? '')).map(({ id }) => id),
    manualOnly,
  };
}
