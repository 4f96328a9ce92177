import { findTool, guessMainField } from '../../agents/registry/tools.ts';
import { collectStrings, isRecord, type Json } from '../../core/base/json.ts';
import { compileTextPattern, compileToolPattern } from '../../core/base/pattern.ts';
import { pluralize } from '../../core/base/strings.ts';
import type { Execution, Step } from '../../core/domain/execution.ts';
import type { Check, FolderCheck, ToolCheck } from '../../core/domain/suite.ts';

/** A step's index and an offset in its text. The offset is null for a check on a whole call. */
interface Position {
  readonly step: number;
  readonly offset: number | null;
}

/** The result of a check. The reason states a fact, so that it stays true under `not`. */
export interface CheckMatch {
  readonly holds: boolean;
  readonly quote: string | null;
  readonly reason: string;
  readonly at?: Position;
}

export type FolderMatcher = (check: FolderCheck) => CheckMatch;

type ToolStep = Extract<Step, { kind: 'tool' }>;

const QUOTE_LENGTH = 200;
const QUOTE_LEAD = 120;
const PATTERN_LENGTH = 48;

/** The line around an offset in a text, verbatim. */
export function quoteLineAt(text: string, offset: number): string | null {
  const lead = text.slice(Math.max(0, offset - QUOTE_LEAD), offset);
  const onLine = lead.slice(lead.lastIndexOf('\n') + 1);
  const words = onLine.length === QUOTE_LEAD ? onLine.replace(/^\S*\s|^[\udc00-\udfff]/, '') : onLine;
  const [line = ''] = (words + text.slice(offset, offset + QUOTE_LENGTH - words.length)).trimStart().split('\n');
  return line.replace(/[\ud800-\udbff]$/, '').trimEnd() || null;
}

/** Shortens a long pattern, which would bury the rest of the reason. */
export function formatPattern(source: string): string {
  return `/${source.length > PATTERN_LENGTH ? `${source.slice(0, PATTERN_LENGTH - 1)}…` : source}/`;
}

function inputText({ input }: ToolStep, field: string | undefined): string {
  const value = field === undefined ? input : isRecord(input) ? (input[field] as Json | undefined) : undefined;
  return collectStrings(value ?? null).join('\n');
}

function matchTool(check: ToolCheck, { steps }: Execution): CheckMatch {
  const name = compileToolPattern(check.tool);
  const calls: { at: Position; text: () => string }[] = [];
  for (const [index, step] of steps.entries()) {
    if (step.kind !== 'tool' || !(name.test(step.name) || name.test(findTool(step.name)?.alias ?? step.name))) continue;
    const mainField = check.input === undefined ? guessMainField(step.input) : undefined;
    const text = (): string => inputText(step, check.field ?? mainField);
    const offset = check.input === undefined ? null : text().search(compileTextPattern(check.input));
    if (offset !== -1) calls.push({ at: { step: index, offset }, text });
  }
  const { max = Number.POSITIVE_INFINITY, min = Math.min(1, max) } = check;
  const count = calls.length === 0 ? `No ${check.tool} call` : pluralize(calls.length, `${check.tool} call`);
  const matching = check.input === undefined ? '' : ` matching ${formatPattern(check.input)}`;
  const tooFew = calls.length < min;
  const bound = calls.length > max ? `, over the limit of ${max}` : tooFew && min > 1 ? `, of ${min} needed` : '';
  const advice = tooFew && check.max && check.min === undefined ? ' To allow none, add min: 0.' : '';
  const shown = calls[max] ?? calls[0];
  return {
    holds: !tooFew && calls.length <= max,
    quote: shown ? quoteLineAt(shown.text(), shown.at.offset ?? 0) : null,
    reason: `${count}${matching}${bound}.${advice}`,
    at: calls[0]?.at,
  };
}

function matchSays(source: string, { steps }: Execution): CheckMatch {
  const said = steps.flatMap((step, index) => (step.kind === 'say' ? [{ text: step.text, index }] : []));
  const whole = said.map(({ text }) => text).join('\n');
  const found = whole.search(compileTextPattern(source));
  if (found === -1)
    return { holds: false, quote: null, reason: `Nothing that it said matches ${formatPattern(source)}.` };
  let offset = found;
  const message = said.find(({ text }) => {
    if (offset <= text.length) return true;
    offset -= text.length + 1;
    return false;
  });
  const reason = `It said something matching ${formatPattern(source)}.`;
  return { holds: true, quote: quoteLineAt(whole, found), reason, at: { step: message?.index ?? 0, offset } };
}

/** Orders matches by position. Zero when neither comes first. */
function comparePositions({ at: a }: CheckMatch, { at: b }: CheckMatch): number {
  if (!a || !b) return Number(!a) - Number(!b);
  return a.step - b.step || (a.offset === null || b.offset === null ? 0 : a.offset - b.offset);
}

function describeCheck(check: Check): string {
  if ('tool' in check) return check.input === undefined ? check.tool : `${check.tool} ${formatPattern(check.input)}`;
  if ('says' in check) return `saying ${formatPattern(check.says)}`;
  if ('any' in check) return `(${check.any.map(describeCheck).join(' or ')})`;
  if ('all' in check) return `(${check.all.map(describeCheck).join(' and ')})`;
  return 'order' in check ? `(${check.order.map(describeCheck).join(', then ')})` : Object.keys(check).join();
}

function matchOrder(checks: readonly Check[], matches: readonly CheckMatch[]): CheckMatch {
  const missing = matches.find(({ holds }) => !holds);
  if (missing) return missing;
  const labels = checks.map(describeCheck);
  const early = matches.findIndex(
    (match, index) => index > 0 && comparePositions(matches[index - 1] as CheckMatch, match) >= 0,
  );
  if (early !== -1) {
    const reason = `The first match of ${labels[early]} did not come after the first match of ${labels[early - 1]}.`;
    return { holds: false, quote: matches[early]?.quote ?? null, reason };
  }
  const reason = `In order: ${labels.join(', then ')}.`;
  return { holds: true, quote: matches[0]?.quote ?? null, reason, at: matches.at(-1)?.at };
}

/** Combines the evidence of all parts, for a result that depends on each of them. */
function combineMatches(holds: boolean, matches: readonly CheckMatch[]): CheckMatch {
  return {
    holds,
    quote: matches.find(({ quote }) => quote !== null)?.quote ?? null,
    reason: matches.map(({ reason }) => reason).join(' '),
    at: matches.toSorted(comparePositions).at(-1)?.at,
  };
}

const ENDING_REASONS = {
  completed: 'It ran to its end.',
  running: 'It is still running.',
  unfinished: 'It stopped with no closing reply, but was not interrupted.',
  interrupted: 'The user interrupted it.',
  error: 'It ended on an error.',
} as const;

export function matchCheck(check: Check, execution: Execution, inFolder: FolderMatcher): CheckMatch {
  const inner = (part: Check): CheckMatch => matchCheck(part, execution, inFolder);
  if ('tool' in check) return matchTool(check, execution);
  if ('says' in check) return matchSays(check.says, execution);
  if ('order' in check) return matchOrder(check.order, check.order.map(inner));
  if ('not' in check) {
    const { holds, quote, reason } = inner(check.not);
    return { holds: !holds, quote, reason };
  }
  if ('all' in check) {
    const matches = check.all.map(inner);
    return matches.find(({ holds }) => !holds) ?? combineMatches(true, matches);
  }
  if ('any' in check) {
    const matches = check.any.map(inner);
    return matches.filter(({ holds }) => holds).sort(comparePositions)[0] ?? combineMatches(false, matches);
  }
  if ('ended' in check) {
    const { ended } = execution;
    return { holds: ended === check.ended, quote: null, reason: ENDING_REASONS[ended] };
  }
  if ('errors' in check) {
    const failed = execution.steps.filter((step): step is ToolStep => step.kind === 'tool' && step.failed);
    const over = failed[check.errors.max];
    const reason = `${pluralize(failed.length, 'failed tool call')}; the limit is ${check.errors.max}.`;
    return { holds: !over, quote: over ? quoteLineAt(over.output, 0) : null, reason };
  }
  if ('tokens' in check) {
    const { output } = execution.tokens;
    const reason = `${pluralize(output, 'output token')}; the limit is ${pluralize(check.tokens.max, 'token')}.`;
    return { holds: output <= check.tokens.max, quote: null, reason };
  }
  return inFolder(check);
}
