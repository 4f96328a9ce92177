import { findTool, guessMainField } from '../../agents/registry/tools.ts';
import { collectStrings, isRecord, type Json } from '../../core/base/json.ts';
import { compileTextPattern, compileToolPattern } from '../../core/base/pattern.ts';
import { pluralize } from '../../core/base/strings.ts';
import type { Execution, Step } from '../../core/domain/execution.ts';
import { INCIDENT_KINDS, type IncidentKind } from '../../core/domain/incident.ts';
import type { ToolCheck } from '../../core/domain/suite.ts';

/** A step's index and an offset in its text. The offset is null for a check on a whole call. */
export interface Position {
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

/** Like `search`, from an offset on. `^` still means the start of a line. */
function searchFrom(text: string, source: string, from: number): number {
  const pattern = compileTextPattern(source);
  if (from === 0) return text.search(pattern);
  return Object.assign(new RegExp(pattern, `${pattern.flags}g`), { lastIndex: from }).exec(text)?.index ?? -1;
}

/** What a call must be like, besides its tool: " matching /git/ that failed". */
export function describeCallFilter({ input, output, failed }: ToolCheck): string {
  return [
    input === undefined ? '' : ` matching ${formatPattern(input)}`,
    output === undefined ? '' : ` with output matching ${formatPattern(output)}`,
    failed === undefined ? '' : ` that ${failed ? 'failed' : 'did not fail'}`,
  ].join('');
}

/** With `after`, only later matches count, and the check holds at the call that reaches its `min`. */
export function matchTool(check: ToolCheck, { steps }: Execution, after?: Position): CheckMatch {
  const name = compileToolPattern(check.tool);
  const calls: { at: Position; quote: () => string | null }[] = [];
  for (const [index, step] of steps.entries()) {
    if (step.kind !== 'tool' || ![step.name, ...(findTool(step.name)?.aliases ?? [])].some((each) => name.test(each)))
      continue;
    const inSameCall = index === after?.step;
    if (index < (after?.step ?? 0) || (inSameCall && (after.offset === null || check.input === undefined))) continue;
    if (check.failed !== undefined && step.failed !== check.failed) continue;
    const inOutput = check.output === undefined ? null : searchFrom(step.output, check.output, 0);
    if (inOutput === -1) continue;
    const mainField = check.input === undefined ? guessMainField(step.input) : undefined;
    const text = (): string => inputText(step, check.field ?? mainField);
    const offset =
      check.input === undefined ? null : searchFrom(text(), check.input, inSameCall ? (after.offset ?? 0) + 1 : 0);
    const quote = () => (inOutput !== null && quoteLineAt(step.output, inOutput)) || quoteLineAt(text(), offset ?? 0);
    if (offset !== -1) calls.push({ at: { step: index, offset }, quote });
  }
  const { max = Number.POSITIVE_INFINITY, min = Math.min(1, max) } = check;
  const count = calls.length === 0 ? `No ${check.tool} call` : pluralize(calls.length, `${check.tool} call`);
  const matching = describeCallFilter(check);
  const tooFew = calls.length < min;
  const bound = calls.length > max ? `, over the limit of ${max}` : tooFew && min > 1 ? `, of ${min} needed` : '';
  const advice = tooFew && check.max && check.min === undefined ? ' To allow none, add min: 0.' : '';
  const shown = calls[max] ?? calls[0];
  return {
    holds: !tooFew && calls.length <= max,
    quote: shown?.quote() ?? null,
    reason: `${count}${matching}${bound}.${advice}`,
    at: calls[after ? min - 1 : 0]?.at,
  };
}

export function matchSays(source: string, { steps }: Execution, after?: Position): CheckMatch {
  const said = steps.flatMap((step, index) =>
    step.kind === 'say' && index >= (after?.step ?? 0) ? [{ text: step.text, index }] : [],
  );
  const whole = said.map(({ text }) => text).join('\n');
  const inSameMessage = after !== undefined && said[0]?.index === after.step;
  const found = searchFrom(whole, source, inSameMessage ? (after.offset ?? 0) + 1 : 0);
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

export function matchIncident(kind: IncidentKind, { incidents }: Execution, after?: Position): CheckMatch {
  if (incidents === undefined)
    throw new Error('An "incident" check needs the run and its skill, and cannot be used here.');
  const found = incidents.find((incident) => incident.kind === kind && incident.step > (after?.step ?? -1));
  if (found === undefined) return { holds: false, quote: null, reason: `No "${kind}" incident.` };
  const reason = `A "${kind}" incident: ${INCIDENT_KINDS[kind]}.`;
  return { holds: true, quote: quoteLineAt(found.quote, 0), reason, at: { step: found.step, offset: null } };
}
