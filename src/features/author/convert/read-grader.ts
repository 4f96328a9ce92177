import { asRecord, asText } from '../../../core/base/json.ts';
import { escapeRegExp } from '../../../core/base/pattern.ts';
import type { Check, ToolCheck } from '../../../core/domain/suite.ts';

/** A `claude plugin eval` grader as an assertion, or why it was dropped. With a null check, the judge grades it. */
export type TranslatedGrader =
  { readonly text: string; readonly check: Check | null; readonly differs?: string } | { readonly dropped: string };

export type Fields = Readonly<Record<string, unknown>>;

const QUOTE = String.raw`\\?"`;
const SPACE = String.raw`(?:\\s[*?]| [*?]?)?`;
/** Recognizes a pattern such as `"command"\s*:\s*"git`, which matches one field's value from its start. */
const FIELD_PATTERN = new RegExp(`^${QUOTE}(\\w+)${QUOTE}${SPACE}:${SPACE}${QUOTE}(.*?)(${QUOTE})?$`);
/** Goes before a pattern to look for it anywhere in one JSON string. */
export const JSON_STRING_PREFIX = String.raw`(?:[^"\\]|\\.)*?`;
const JSON_MATCH_DROPPED = 'Its input_match is about the JSON of a call, which checks do not see, so it was dropped';

function readCount(value: unknown): number | undefined {
  return typeof value === 'number' || asText(value) ? Number(value) : undefined;
}

/** `input_match` is matched against the call's JSON, but a check against its values. Null if that would differ. */
function toToolCheck(given: unknown): ToolCheck | null {
  const { tool, input_match: match } = typeof given === 'string' ? { tool: given, input_match: null } : asRecord(given);
  const name = escapeRegExp(asText(tool) ?? '');
  const source = asText(match);
  if (source === null) return { tool: name };
  const [, field, rest = '', closed] = FIELD_PATTERN.exec(source) ?? [];
  if (field && rest.startsWith(`${JSON_STRING_PREFIX}(?:`))
    return { tool: name, field, input: rest.slice(JSON_STRING_PREFIX.length + 3, -1) };
  const input = field ? `^${rest.replaceAll('[^"]', '.')}${closed ? '$' : ''}` : source;
  if (/"|\\\\|\\\{/.test(input)) return null;
  return field ? { tool: name, field, input } : { tool: name, input };
}

export function describeToolCheck({ tool, input, output, failed }: ToolCheck): string {
  const patterns = Object.entries({ input, output }).flatMap(([part, source]) =>
    source === undefined ? [] : `${part} matching /${source}/`,
  );
  const outcome = failed === undefined ? '' : ` (the call ${failed ? 'fails' : 'succeeds'})`;
  return `${tool}${patterns.length > 0 ? ` with ${patterns.join(' and ')}` : ''}${outcome}`;
}

function translateToolUsed(grader: Fields): TranslatedGrader {
  const call = toToolCheck(grader);
  if (!call) return { dropped: JSON_MATCH_DROPPED };
  const [min = 1, max] = [readCount(grader.min), readCount(grader.max)];
  if (max === 0) return { text: `Never calls ${describeToolCheck(call)}`, check: { not: call } };
  if (min === 0 && max === undefined) return { dropped: 'A grader that cannot fail was dropped' };
  const times = max === undefined ? (min > 1 ? ` at least ${min} times` : '') : ` ${min} to ${max} times`;
  const bounds = { ...(min === 1 ? {} : { min }), ...(max === undefined ? {} : { max }) };
  return { text: `Calls ${describeToolCheck(call)}${times}`, check: { ...call, ...bounds } };
}

function translateToolOrder({ before, after }: Fields): TranslatedGrader {
  const [first, second] = [toToolCheck(before), toToolCheck(after)];
  if (!first || !second) return { dropped: JSON_MATCH_DROPPED };
  const order = [first, second];
  return { text: `Calls ${order.map(describeToolCheck).join(' before ')}`, check: { order } };
}

function translateRegex({ pattern, flags, match = 'contains', target = 'last_message' }: Fields): TranslatedGrader {
  const file = asText(asRecord(target).path);
  if (!file && target !== 'last_message')
    return { dropped: `A pattern over ${JSON.stringify(target)} has no counterpart, and was dropped` };
  if (match !== 'contains' && match !== 'not_contains')
    return { dropped: 'A count of matches has no counterpart, and was dropped' };
  const letters = asText(flags) ?? '';
  const supportedFlags = letters.replace(/[^is]/g, '');
  const body = `${pattern ?? ''}`;
  const source = body && supportedFlags ? `(?${supportedFlags})${body}` : body;
  const check = file ? { file, matches: source } : { says: source };
  const byLine = !letters.includes('m') && /(?<![\\[])\^|(?<!\\)\$/.test(body);
  const differs = [
    !file && 'Patterns now see every message, not only the last',
    byLine && '^ and $ now match at every line',
  ].filter(Boolean);
  const text = `${file ?? 'What it says'} ${match === 'contains' ? 'matches' : 'does not match'} /${body}/`;
  // Their pattern over a file fails when the file is missing, whichever way it is meant.
  const negated: Check = file ? { all: [{ file }, { not: check }] } : { not: check };
  return { text, check: match === 'contains' ? check : negated, differs: differs.join(', and ') || undefined };
}

function translateFileExists({ path, exists }: Fields): TranslatedGrader {
  const file = asText(path) ?? '';
  const wanted = exists !== false;
  const text = `${wanted ? 'Creates' : 'Does not create'} ${file}`;
  if (/[*?[{]/.test(file))
    return { text, check: null, differs: 'A file check takes no glob, so the judge now grades it' };
  const differs = 'A file check also sees files that were there before the run';
  return { text, check: wanted ? { file } : { not: { file } }, differs };
}

/** `body` is the text below a grader file's frontmatter. */
export function translateGrader(grader: Fields, body: string): TranslatedGrader {
  switch (grader.type) {
    case 'tool_used':
      return translateToolUsed(grader);
    case 'tool_order':
      return translateToolOrder(grader);
    case 'regex':
      return translateRegex({ pattern: body, ...grader });
    case 'file_exists':
      return translateFileExists(grader);
    case 'llm': {
      const differs =
        grader.focus === 'trace' ? undefined : 'The judge reads the whole run, not only the last message or a file';
      return { text: asText(grader.criteria) ?? body, check: null, differs };
    }
    case 'baseline':
      return {
        dropped: 'A baseline grader was dropped. A battle compares contenders with each other and with no skill',
      };
    default:
      return { dropped: `A grader of the type ${JSON.stringify(grader.type ?? null)} is unknown, and was dropped` };
  }
}
