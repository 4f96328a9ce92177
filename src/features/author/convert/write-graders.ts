import { toGraderToolName } from '../../../agents/claude/eval-tools.ts';
import type { Json } from '../../../core/base/json.ts';
import { INCIDENT_KINDS } from '../../../core/domain/incident.ts';
import { type Assertion, type Check, flattenChecks, type ToolCheck } from '../../../core/domain/suite.ts';
import type { ReportLoss } from './conversion.ts';
import { describeToolCheck, JSON_STRING_PREFIX } from './read-grader.ts';

export type PluginEvalGrader = Readonly<Record<string, Json>>;

/** `input_match` is matched against the call's JSON, with no flags. These pattern parts would change meaning there. */
const UNSAFE_ON_JSON = /^\(\?[ims]+\)|(?<![\\[])\^|(?<!\\)\$|"|\\[\\ntpPu]/;

/** Describes a check in words, for a judge. */
function describeCheck(check: Check): string {
  const joined = (parts: readonly Check[], word: string): string => `(${parts.map(describeCheck).join(` ${word} `)})`;
  if ('tool' in check) {
    const { max, min = max === 0 ? 0 : 1 } = check;
    const times = max === undefined ? `at least ${min}` : `${min} to ${max}`;
    return `it calls ${describeToolCheck(check)}${times === 'at least 1' ? '' : ` ${times} times`}`;
  }
  if ('says' in check) return `it says something matching /${check.says}/`;
  if ('not' in check) return `it is not so that ${describeCheck(check.not)}`;
  if ('order' in check) return joined(check.order, 'and after that');
  if ('sequence' in check) return joined(check.sequence, 'and at some later point');
  if ('incident' in check) return INCIDENT_KINDS[check.incident];
  if ('all' in check) return joined(check.all, 'and');
  if ('any' in check) return joined(check.any, 'or');
  if ('ended' in check) return `the run ends as "${check.ended}"`;
  if ('errors' in check) return `at most ${check.errors.max} tool calls fail`;
  if ('tokens' in check) return `it writes at most ${check.tokens.max} tokens`;
  if ('run' in check) return `the command "${check.run}" succeeds`;
  return `the file ${check.file} exists${check.matches ? ` and matches /${check.matches}/` : ''}`;
}

/** The assertion as one sentence for another tool's judge. */
export function toExpectation({ text, when }: Assertion): string {
  return when ? `${text} (This applies only if ${describeCheck(when)}. Otherwise it passes.)` : text;
}

/** One matcher for each tool in a pattern such as "Edit|Write". Null if they would not match the same calls. */
function toCallMatchers({ tool, input, field, output, failed }: ToolCheck): PluginEvalGrader[] | null {
  if (output !== undefined || failed !== undefined) return null;
  if (!/^[\w-]+(\|[\w-]+)*$/.test(tool) || UNSAFE_ON_JSON.test(input ?? '')) return null;
  const within = field && input ? `"${field}":\\s*"${JSON_STRING_PREFIX}(?:${input})` : input;
  const names = new Set(tool.split('|').map(toGraderToolName));
  return [...names].map((name): PluginEvalGrader => (within ? { tool: name, input_match: within } : { tool: name }));
}

function regexGrader(source: string, wanted: boolean): PluginEvalGrader {
  const [prefix = '', letters = ''] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  const flags = [...new Set(`m${letters}${/\\[pPu]\{/.test(source) ? 'u' : ''}`)].join('');
  return { type: 'regex', pattern: source.slice(prefix.length), flags, match: wanted ? 'contains' : 'not_contains' };
}

function toolGraders(check: ToolCheck, wanted: boolean): PluginEvalGrader[] | null {
  const calls = toCallMatchers(check);
  const { max, min = max === 0 ? 0 : 1 } = check;
  if (wanted ? max === 0 : min === 1 && max === undefined) {
    return calls?.map((call) => ({ type: 'tool_used', ...call, min: 0, max: 0 })) ?? null;
  }
  if (!wanted || calls?.length !== 1) return null;
  return [{ type: 'tool_used', ...calls[0], min, ...(max === undefined ? {} : { max }) }];
}

function orderGraders(order: readonly Check[]): PluginEvalGrader[] | null {
  const calls = order.map((part) => ('tool' in part && !part.min && !part.max ? toCallMatchers(part) : null));
  const singles = calls.flatMap((each) => (each?.length === 1 ? each : []));
  if (singles.length < Math.max(2, order.length)) return null;
  return singles.slice(1).map((after, index) => ({ type: 'tool_order', before: singles[index] ?? null, after }));
}

/** Graders that all pass exactly when the check's result equals `wanted`. Null if no graders can express that. */
function checkToGraders(check: Check, wanted: boolean): PluginEvalGrader[] | null {
  if ('not' in check) return checkToGraders(check.not, !wanted);
  if ('tool' in check) return toolGraders(check, wanted);
  if ('says' in check) return [regexGrader(check.says, wanted)];
  if ('order' in check) return wanted ? orderGraders(check.order) : null;
  if ('file' in check) {
    if (check.matches === undefined) return [{ type: 'file_exists', path: check.file, exists: wanted }];
    return [{ ...regexGrader(check.matches, wanted), target: { source: 'file', path: check.file } }];
  }
  const parts = wanted ? 'all' in check && check.all : 'any' in check && check.any;
  const graders = parts ? parts.map((part) => checkToGraders(part, wanted)) : [null];
  return graders.every((each) => each !== null) ? graders.flat() : null;
}

/** An assertion as graders of `claude plugin eval`, which share its weight. */
export function assertionToGraders(assertion: Assertion, lose: ReportLoss): PluginEvalGrader[] {
  const { id, when, check, weight } = assertion;
  const parts = [...flattenChecks(when), ...flattenChecks(check)];
  const has = (...kinds: readonly string[]): boolean => parts.some((part) => kinds.some((kind) => kind in part));
  if (has('run', 'tokens', 'ended')) {
    lose('A check of a command, of tokens or of how the run ended has no grader, so its assertion was dropped', id);
    return [];
  }
  const exact = check && !when ? checkToGraders(check, true) : null;
  if (!exact) {
    if (check || when) lose('No grader says the same as its check or condition, so a paid llm grader judges it', id);
    lose('An llm grader does not see the middle of a long run', id);
    const criteria = toExpectation(assertion) + (check ? `\n\nIt passes if ${describeCheck(check)}.` : '');
    return [{ type: 'llm', criteria, focus: 'trace', weight }];
  }
  if (has('says')) lose('A pattern sees only the last message there', id);
  if (has('order')) lose('An order is between whole calls there, so two commands in one call are not in order', id);
  if (exact.some(({ type }) => type === 'file_exists')) lose('file_exists sees only files that the run creates', id);
  if (exact.length > 1) lose('It became several graders, which can pass in part', id);
  return exact.map((grader) => ({ ...grader, weight: weight / exact.length }));
}
