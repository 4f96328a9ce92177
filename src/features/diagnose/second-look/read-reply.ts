import { digest } from '../../../core/base/digest.ts';
import { asArray, asRecord, asText } from '../../../core/base/json.ts';
import type { PastExecution } from '../../../core/domain/compose-execution.ts';
import type { RunStep } from '../../../core/domain/execution.ts';
import { FAULTS, type Fault, type Incident, type IncidentKind } from '../../../core/domain/incident.ts';
import { toSingleLine } from '../../../core/text/terminal.ts';
import { createQuoteFinder, createTextQuoteFinder, listQuotableTexts } from '../../../engine/grade/find-quote.ts';
import type { SecondLookInputs } from './inputs.ts';
import { JUDGED_KINDS } from './question.ts';

/** Twice what is asked for. */
const MAX_ENTRIES = 10;
const MAX_SENTENCE = 300;
const MAX_QUOTE = 2000;
/** A quote this long that is in several lines is one mistake made several times. */
const MIN_REPEATED_QUOTE = 20;
/** Kinds that only the user's own words or actions can show. */
const USER_KINDS: readonly IncidentKind[] = ['corrected', 'rejected', 'interrupted'];

export interface SecondLookAnswer {
  readonly incidents: readonly Incident[];
  /** How many findings and false claims were thrown away, for a quote that is not in the run or a missing field. */
  readonly discarded: number;
}

type Evidence = Pick<Incident, 'step' | 'quote' | 'byUser'>;

const readSentence = (value: unknown): string | null => toSingleLine(asText(value) ?? '', MAX_SENTENCE) || null;
const isReply = (step: RunStep): boolean => step.kind === 'say' && step.agent === undefined;

function readUserWords(step: RunStep): string {
  if (step.kind === 'user' && step.agent === undefined) return step.text;
  return step.kind === 'tool' && step.blocked?.by === 'user' ? step.blocked.reason : '';
}

/** Where a quote is. The user's words are given whole. */
function locateQuote({ steps, next }: PastExecution, quote: string): Evidence | null {
  const words = [...steps.map(readUserWords), next ?? ''];
  const spoken = words.findIndex((text) => createTextQuoteFinder([text])(quote));
  if (spoken >= 0) return { step: spoken, quote: words[spoken] ?? '', byUser: true };
  const step = steps.findIndex((each) => createTextQuoteFinder(listQuotableTexts(each))(quote));
  return step < 0 ? null : { step, quote: quote.slice(0, MAX_QUOTE), byUser: false };
}

/** The line of the skill that a quote is from, or starts on. A few words that several lines have name none of them. */
function findSkillLine(text: string, given: unknown): string | null {
  const quote = asText(given)?.trim().split('\n')[0]?.trim();
  if (!quote) return null;
  const lines = [...new Set(text.split('\n').map((line) => line.trim()))];
  const holding = lines.includes(quote) ? [quote] : lines.filter((line) => createTextQuoteFinder([line])(quote));
  return holding.length === 1 || quote.length >= MIN_REPEATED_QUOTE ? (holding[0] ?? null) : null;
}

function isOwnStep({ steps, handedTo }: PastExecution, step: number): boolean {
  return (step < steps.length ? steps[step]?.handedTo : handedTo) === undefined;
}

function findEvidence(execution: PastExecution, kind: IncidentKind, quote: string, hasLine: boolean): Evidence | null {
  const { steps, request } = execution;
  if (quote === '') {
    const end = steps.findLastIndex((step) => step.agent === undefined);
    return kind === 'step-skipped' && hasLine ? { step: end, quote, byUser: false } : null;
  }
  const found = locateQuote(execution, quote);
  if (found) return kind === 'corrected' && !found.byUser && steps[found.step]?.kind !== 'tool' ? null : found;
  // The request can show what was wanted, but it is no reaction to the run.
  const isInRequest = !USER_KINDS.includes(kind) && createTextQuoteFinder([request])(quote);
  return isInRequest ? { step: 0, quote: quote.slice(0, MAX_QUOTE), byUser: false } : null;
}

function readFinding({ execution, text }: SecondLookInputs, given: unknown, trouble: boolean): Incident | null {
  const fields = asRecord(given);
  const kind = (Object.keys(JUDGED_KINDS) as IncidentKind[]).find((known) => known === fields.kind);
  const fault = (Object.keys(FAULTS) as Fault[]).find((known) => known === fields.fault);
  const summary = readSentence(fields.summary);
  if (!kind || !fault || !summary) return null;
  const line = fault === 'change-of-mind' ? null : findSkillLine(text, fields.skillLine);
  const evidence = findEvidence(execution, kind, asText(fields.quote)?.trim() ?? '', line !== null);
  if (evidence === null) return null;
  const isGeneral = USER_KINDS.includes(kind) || kind === 'misfit';
  return {
    ...{ kind, ...evidence, subject: null, certain: false, judged: true },
    trouble: trouble && fault !== 'change-of-mind',
    cause: line === null && isGeneral ? kind : `${kind}:judged:${digest(line ?? summary)}`,
    source: line === null ? null : { file: null, line },
    own: line !== null || isOwnStep(execution, evidence.step),
    opinion: { fault, summary, advice: readSentence(fields.advice), gaveLine: line !== null },
  };
}

function readFalseClaim({ execution }: SecondLookInputs, given: unknown, trouble: boolean): Incident | null {
  const fields = asRecord(given);
  const [claim = '', evidence] = [fields.claim, fields.evidence].map((value) => asText(value)?.trim() || undefined);
  const { steps } = execution;
  const step = steps.findLastIndex((each) => isReply(each) && createTextQuoteFinder(listQuotableTexts(each))(claim));
  const summary = readSentence(fields.reason);
  // Where steps are missing, the lack of one shows nothing.
  const isShown = evidence
    ? createQuoteFinder(execution)(evidence)
    : !steps.some((each) => each.kind === 'event' && each.event === 'omitted');
  if (step < 0 || !summary || !isShown) return null;
  return {
    ...{ kind: 'false-claim', cause: 'false-claim', step, quote: claim.slice(0, MAX_QUOTE), byUser: false },
    ...{ subject: null, trouble, certain: false, source: null, own: isOwnStep(execution, step), judged: true },
    opinion: { fault: 'model', summary, advice: null, gaveLine: false },
  };
}

/** Null for a reply with no second look, as from a judge command that only grades. */
export function readSecondLook(inputs: SecondLookInputs, reply: unknown): SecondLookAnswer | null {
  const { findings, claims, trouble } = asRecord(asRecord(reply).secondLook);
  if (!Array.isArray(findings) || typeof trouble !== 'boolean') return null;
  const falseClaims = asArray(claims).filter((claim) => asRecord(claim).verdict === 'false');
  const read = [
    ...findings.slice(0, MAX_ENTRIES).map((finding) => readFinding(inputs, finding, trouble)),
    ...falseClaims.slice(0, MAX_ENTRIES).map((claim) => readFalseClaim(inputs, claim, trouble)),
  ];
  const incidents = read.filter((incident) => incident !== null);
  return { incidents, discarded: read.length - incidents.length };
}
