import { pluralize } from '../../../core/base/strings.ts';
import { UserError } from '../../../core/base/user-error.ts';
import type { CostEstimate, ModelFailure, ModelRequest } from '../../../core/domain/model-call.ts';
import type { Suite, TriggerPrompts } from '../../../core/domain/suite.ts';
import { runsAsCabinetMember } from '../../../engine/catalog/cabinet-member.ts';
import { createGrader } from '../../../engine/grade/grader.ts';
import type { Model } from '../../../engine/llm/model.ts';
import { openReplyCache } from '../../../engine/llm/reply-cache.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { chooseAssertions, dropDuplicates, dropRepeatedFaults } from './choose-assertions.ts';
import { hasComplaint } from './complaints.ts';
import { guessSkillCategory, inferAssertions } from './infer-assertions.ts';
import { type DraftInputs, type DraftTarget, loadDraftInputs } from './inputs.ts';
import { allowsWorstRun } from './limits.ts';
import { type ProposedSuite, readProposedSuite } from './model-reply.ts';
import { buildDraftRequest, buildRepairRequest } from './model-request.ts';
import type { DraftAssertion, SuiteDraft, TriedAssertion } from './result.ts';
import { draftTasks } from './tasks.ts';
import { chooseTriggerPrompts, findRealRequests, NO_PROMPTS, rejectRequests } from './trigger-prompts.ts';
import { summarizeGrades, tryChecks } from './try-assertions.ts';

export interface DraftOptions {
  readonly model: Model;
  /** The built-in suite that the draft would replace. */
  readonly starter: Suite | null;
  /** The user's suite, to add to. */
  readonly existing: Suite | null;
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
  real: TriggerPrompts,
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
  const first = await ask('Drafting', buildDraftRequest(inputs, known, real));
  if (!first || first.invalid.length === 0) return first;
  const step = `Fixing ${pluralize(first.invalid.length, 'invalid assertion')}`;
  const second = await ask(step, buildRepairRequest(first.invalid.map(({ given, reason }) => ({ given, reason }))));
  if (!second) return first;
  const unanswered = first.invalid.slice(second.assertions.length + second.invalid.length);
  const assertions = [...first.assertions, ...second.assertions];
  return { ...first, assertions, invalid: [...second.invalid, ...unanswered] };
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
    return judged.includes(each) ? summarizeGrades(each, own, sample) : each;
  });
}

/** The assertions that need no model: the starter suite's, and those inferred from the skill's text and runs. */
function knownAssertions(inputs: DraftInputs, starter: Suite | null): DraftAssertion[] {
  const fromStarter = (starter?.assertions ?? []).map((assertion) => ({ assertion, source: 'starter' as const }));
  return [...fromStarter, ...inferAssertions(inputs)];
}

function listRealRequests(
  { paths }: Workspace,
  target: DraftTarget,
  inputs: DraftInputs,
  allowed: boolean,
): TriggerPrompts {
  return allowed && target.skill?.modelInvocable !== false ? findRealRequests(inputs, paths.home) : NO_PROMPTS;
}

/** Why an assertion of the model's cannot be used, if it cannot. */
function findFlaw({ assertion, errors }: TriedAssertion, { runs }: DraftInputs): string | null {
  if (errors > 0) return 'Its pattern ran too long on a past run.';
  return allowsWorstRun(assertion, runs) ? 'Its limit lets the worst run so far pass.' : null;
}

/** The cost of the first request, and how many past runs the judged assertions would be tried on. Calls no model. */
export async function estimateDraft(
  workspace: Workspace,
  target: DraftTarget,
  options: Omit<DraftOptions, 'beforeSpending'>,
): Promise<{ readonly drafting: CostEstimate; readonly runs: number }> {
  const { model, starter, sample, requests } = options;
  const inputs = await loadDraftInputs(workspace, target, options);
  const real = listRealRequests(workspace, target, inputs, requests);
  const question = {
    request: buildDraftRequest(inputs, knownAssertions(inputs, starter), real),
    read: readProposedSuite,
  };
  const drafting = openReplyCache(workspace, model, inputs.name).estimate([question]);
  return { drafting, runs: Math.min(sample, inputs.runs.length) };
}

/** Proposes a suite and tries it on past executions. It writes no file. */
export async function draftSuite(
  workspace: Workspace,
  target: DraftTarget,
  options: DraftOptions,
): Promise<SuiteDraft> {
  const { model, starter, existing } = options;
  const inputs = await loadDraftInputs(workspace, target, options);
  const { runs, turns } = inputs;
  const known = knownAssertions(inputs, starter);
  const real = listRealRequests(workspace, target, inputs, options.requests);
  const proposal = await askModelForSuite(workspace, inputs, known, real, options);

  const byModel = (proposal?.assertions ?? []).map((assertion) => tryChecks({ assertion, source: 'model' }, runs));
  const valid = byModel.filter((each) => findFlaw(each, inputs) === null);
  const others = known.map((each) => tryChecks(each, runs));
  // A cabinet member's starter assertions come first, since only they are measured from its triage history.
  const modelLeads = proposal !== null && !runsAsCabinetMember(workspace, target);
  const all = others.toSpliced(modelLeads ? 0 : (starter?.assertions.length ?? 0), 0, ...valid);
  const own = existing?.assertions ?? [];
  const ownTried = own.map((assertion) => tryChecks({ assertion, source: 'suite' }, runs));
  const distinct = dropRepeatedFaults(dropDuplicates(all, own), ownTried);
  const takenIds = [...own, ...(existing?.tasks ?? []).flatMap(({ assertions }) => assertions)].map(({ id }) => id);
  const chosen = chooseAssertions(distinct.kept, ({ source }) => modelLeads && source !== 'model', own, takenIds);
  // Which runs fail a judged assertion is known only now.
  const final = dropRepeatedFaults(
    proposal ? await tryJudgedAssertions(workspace, chosen, inputs, options) : chosen,
    ownTried,
  );

  const manualOnly = target.skill?.modelInvocable === false;
  const { kept, rejected } = rejectRequests(real, proposal?.rejectedRequests ?? []);
  const prompts = chooseTriggerPrompts(
    inputs.description,
    kept,
    proposal ?? NO_PROMPTS,
    starter?.triggers,
    existing?.triggers,
  );
  return {
    skill: target.name,
    model: proposal && model.name,
    executions: runs.length,
    category: existing?.category ?? proposal?.category ?? starter?.category ?? guessSkillCategory(inputs),
    turns,
    assertions: final.kept,
    ...(manualOnly ? NO_PROMPTS : prompts),
    tasks: options.requests ? await draftTasks(workspace, target, inputs) : [],
    rejectedRequests: rejected,
    added: existing !== null,
    dropped: [
      ...(proposal?.invalid ?? []).map(({ text, reason }) => ({ text, reason })),
      ...byModel.flatMap((each) => {
        const reason = findFlaw(each, inputs);
        return reason === null ? [] : { text: each.assertion.text, reason };
      }),
      ...distinct.dropped,
      ...final.dropped,
    ],
    corrected: runs.filter(hasComplaint).map(({ id }) => id),
    manualOnly,
  };
}
