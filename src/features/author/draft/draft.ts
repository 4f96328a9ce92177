import { UserError } from '../../../core/base/user-error.ts';
import { counted } from '../../../core/base/wording.ts';
import { isCorrection } from '../../../core/domain/correction.ts';
import type { Estimate, ModelFailure, ModelRequest } from '../../../core/domain/model.ts';
import { ASSERTION_KINDS, assertionFingerprint, type Suite } from '../../../core/domain/suite.ts';
import { runsAsCabinetMember } from '../../../engine/catalog/cabinet-member.ts';
import { createGrader } from '../../../engine/grade/grader.ts';
import type { Model } from '../../../engine/llm/model.ts';
import { keepReplies } from '../../../engine/llm/replies.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { ASSERTIONS_WANTED, type Candidate, type Draft, type Tried } from '../draft.ts';
import { idMaker } from '../ids.ts';
import { gatherMaterial, type Material } from './material.ts';
import { guessedCategory, observedCandidates } from './observe.ts';
import { choosePrompts, realRequests } from './prompts.ts';
import { type Proposal, readProposal } from './proposal.ts';
import { draftRequest, repairRequest } from './request.ts';
import type { Subject } from './subject.ts';
import { tally, tryChecks } from './try-out.ts';

export interface DraftOptions {
  readonly model: Model;
  /** The built-in suite that the draft would replace. */
  readonly starter: Suite | null;
  /** How many of the latest executions the judged assertions are tried on. */
  readonly sample: number;
  /** False keeps the user's real requests out of the draft. */
  readonly requests: boolean;
  /** Called with each step's estimated cost, before the step runs. */
  readonly beforeSpending: (step: string, estimate: Estimate) => Promise<void>;
}

const NO_PROMPTS = { should: [], shouldNot: [] };

/** A partial draft is not written: suites are never overwritten, so it would block the complete one. */
function stopped({ message }: ModelFailure, otherwise: string): UserError {
  return new UserError(
    `Nothing was written. ${message}`,
    `Running it again pays only for what is missing. ${otherwise}`,
  );
}

/** Null when there is no model to ask. */
async function propose(
  workspace: Workspace,
  material: Material,
  known: readonly Candidate[],
  options: DraftOptions,
): Promise<Proposal | null> {
  const { model, beforeSpending } = options;
  const replies = keepReplies(workspace, model, material.name);
  const ask = async (step: string, request: ModelRequest): Promise<Proposal | null> => {
    const question = { request, read: readProposal };
    await beforeSpending(step, replies.estimate([question]));
    const reply = await replies.ask(question);
    if (reply.ok) return reply.value;
    if (reply.failure.kind === 'unavailable' && (await model.payer()) === null) return null;
    throw stopped(reply.failure, 'With --judge none, checks are drafted without a model.');
  };
  const first = await ask('Drafting', draftRequest(material, known));
  if (!first || first.invalid.length === 0) return first;
  const step = `Fixing ${counted(first.invalid.length, 'invalid assertion')}`;
  const second = await ask(step, repairRequest(first.invalid.map(({ given, reason }) => ({ given, reason }))));
  if (!second) return first;
  const unanswered = first.invalid.slice(second.assertions.length + second.invalid.length);
  return {
    ...first,
    assertions: [...first.assertions, ...second.assertions],
    invalid: [...second.invalid, ...unanswered],
  };
}

/** Picks one of each kind, then the rest in order. `spare` is used only for a missing kind or to reach the minimum. */
function choose(wanted: readonly Tried[], spare: readonly Tried[]): Tried[] {
  const all = [...wanted, ...spare];
  const fingerprints = all.map(({ assertion }) => assertionFingerprint(assertion));
  const distinct = all.filter((_, index) => fingerprints.indexOf(fingerprints[index] as string) === index);
  const isUseless = ({ mark }: Tried): number => Number(mark === 'cannot-fail' || mark === 'never-applies');
  const ranked = distinct.toSorted((a, b) => isUseless(a) - isUseless(b));
  const chosen = new Set(
    ASSERTION_KINDS.flatMap((kind) => ranked.find(({ assertion }) => assertion.kind === kind) ?? []),
  );
  for (const each of ranked) {
    if (chosen.size < (wanted.includes(each) ? ASSERTIONS_WANTED.most : ASSERTIONS_WANTED.least)) chosen.add(each);
  }
  const newId = idMaker();
  return distinct
    .filter((each) => chosen.has(each))
    .map((each) => ({ ...each, assertion: { ...each.assertion, id: newId(each.assertion.id) } }));
}

async function tryJudged(
  { store }: Workspace,
  chosen: readonly Tried[],
  material: Material,
  options: DraftOptions,
): Promise<Tried[]> {
  const judged = chosen.filter(({ assertion, mark }) => assertion.check === null && mark === null);
  const assertions = judged.map(({ assertion }) => assertion);
  const sample = material.runs.slice(0, options.sample);
  const grader = createGrader(store, options.model);
  await options.beforeSpending('Trying it on past runs', grader.estimate(sample, assertions));
  const grades = (await Promise.all(sample.map((run) => grader.grade(run, assertions)))).flat();
  const failure = options.model.stopped();
  if (failure) throw stopped(failure, 'With --sample 0, the judged assertions are not tried.');
  return chosen.map((each) => {
    const own = grades.filter(({ assertion }) => assertion === each.assertion.id);
    return judged.includes(each) ? tally(each, own) : each;
  });
}

/** The skill's text and runs, and the assertions that need no model: the starter suite's and those seen in the runs. */
async function prepareDraft(
  workspace: Workspace,
  target: Subject,
  starter: Suite | null,
): Promise<{ material: Material; shipped: Candidate[]; observed: Candidate[] }> {
  const material = await gatherMaterial(workspace, target, starter?.turns ?? 1);
  const shipped = (starter?.assertions ?? []).map((assertion): Candidate => ({ assertion, source: 'starter' }));
  return { material, shipped, observed: observedCandidates(material) };
}

/** The cost of the first request, and how many past runs the judged assertions would be tried on. Calls no model. */
export async function estimateDraft(
  workspace: Workspace,
  target: Subject,
  { model, starter, sample }: Pick<DraftOptions, 'model' | 'starter' | 'sample'>,
): Promise<{ readonly drafting: Estimate; readonly runs: number }> {
  const { material, shipped, observed } = await prepareDraft(workspace, target, starter);
  const question = { request: draftRequest(material, [...shipped, ...observed]), read: readProposal };
  const drafting = keepReplies(workspace, model, material.name).estimate([question]);
  return { drafting, runs: Math.min(sample, material.runs.length) };
}

/** Proposes a suite and tries it on past executions. It writes no file. */
export async function draftSuite(workspace: Workspace, target: Subject, options: DraftOptions): Promise<Draft> {
  const { model, starter } = options;
  const { material, shipped, observed } = await prepareDraft(workspace, target, starter);
  const proposal = await propose(workspace, material, [...shipped, ...observed], options);
  const proposed = (proposal?.assertions ?? []).map((assertion): Candidate => ({ assertion, source: 'model' }));

  const tried = (candidates: readonly Candidate[]): Tried[] => candidates.map((each) => tryChecks(each, material.runs));
  const byModel = tried(proposed);
  const timedOut = byModel.filter(({ errors }) => errors > 0);
  const valid = byModel.filter(({ errors }) => errors === 0);
  // A cabinet member's starter assertions are measured from its triage history, which nothing else can do.
  const [first, second] =
    proposal && !runsAsCabinetMember(workspace, target) ? [valid, tried(shipped)] : [tried(shipped), valid];
  const chosen =
    proposal && first === valid
      ? choose(first, [...second, ...tried(observed)])
      : choose([...first, ...second, ...tried(observed)], []);

  const manualOnly = target.skill?.modelInvocable === false;
  const real = options.requests ? realRequests(material, workspace.paths.home) : NO_PROMPTS;
  return {
    skill: target.name,
    model: proposal && model.name,
    executions: material.runs.length,
    category: proposal?.category ?? starter?.category ?? guessedCategory(material),
    turns: starter?.turns ?? 1,
    assertions: proposal ? await tryJudged(workspace, chosen, material, options) : chosen,
    ...(manualOnly
      ? NO_PROMPTS
      : choosePrompts(material.description, real, proposal ?? NO_PROMPTS, starter?.triggers ?? NO_PROMPTS)),
    dropped: [
      ...(proposal?.invalid ?? []).map(({ text, reason }) => ({ text, reason })),
      ...timedOut.map(({ assertion: { text } }) => ({ text, reason: 'Its pattern ran too long on a past run.' })),
    ],
    corrected: material.runs.filter(({ next }) => isCorrection(next ?? '')).map(({ id }) => id),
    manualOnly,
  };
}
