import { asRecord, asText } from '../../../core/base/json.ts';
import type { CallBlock, CallFailure } from '../../../core/domain/execution.ts';
import type { CallOutcome } from '../../turn-steps.ts';
import { contentText } from './content.ts';

export interface ToolResult {
  readonly id: string;
  readonly output: string;
  readonly failed: boolean;
  /** The sub-agent that the call started. */
  readonly agent: string | null;
  /** The record that holds it. Recent versions say there why a call did not run. */
  readonly record: Readonly<Record<string, unknown>>;
}

export function parseToolResults(
  blocks: readonly Record<string, unknown>[],
  record: Record<string, unknown>,
): ToolResult[] {
  const agent = blocks.length === 1 ? asText(asRecord(record.toolUseResult).agentId) : null;
  return blocks.map((block) => ({
    id: asText(block.tool_use_id) ?? '',
    output: contentText(block.content),
    failed: block.is_error === true,
    agent,
    record,
  }));
}

/** The client's own message comes first, so the rest of a long output need not be searched. */
const HEAD_LENGTH = 1000;

const REFUSED =
  /^(The user doesn't want to (proceed|take this action)|User rejected|The agent proposed a plan that was rejected)/;
const REASON_START = 'the user said:\n';
/** What the client writes in the place of the user's reason, or after it. */
const CLIENT_WORDING = /^The user wants to clarify these questions[\s\S]*|\n\nNote: The user's next message[\s\S]*/;

const BLOCKS: readonly (readonly [CallBlock['by'], RegExp])[] = [
  [
    'hook',
    /^(PreToolUse:\S+ hook|Hook PreToolUse:\S+ denied|\S+ operation blocked by hook|Blocked by hook|Execution stopped by (PreToolUse )?hook)/,
  ],
  [
    'permission',
    /^(Permission (to (use|read|edit|write)|for this (action|tool))|Claude requested permissions|File is in a directory that is denied)/,
  ],
  ['permission', /^This (\w+ )?command .{0,200}requires? (explicit )?approval|^\w+ in '.*' was blocked\. For security/],
  ['client', /^Blocked: |^Skill \S+ cannot be used with Skill tool/],
];

const TOO_LARGE =
  /^(Error: )?(File content|result|MCP tool "[^"]{1,200}" response) \([^)]{1,40}\) exceeds maximum allowed/;

const FAILURES: readonly (readonly [CallFailure, RegExp])[] = [
  ['unknown-agent', /^Agent type '.*' not found/],
  ['unknown-skill', /^Unknown (skill|slash command)/],
  ['unknown-tool', /^(Error: )?No such tool available/],
  ['no-file', /^(File|Path|Directory|Notebook file) does not exist/],
  ['too-large', TOO_LARGE],
  ['cancelled', /^(Sibling tool call errored|Cancelled: parallel tool call)/],
  ['timeout', /^(Exit code \d+\n)?Command timed out/],
];

/** These ask no permission, so what older versions word as a refusal was Esc while they ran. */
const NEVER_ASKED_FOR = new Set(['Agent', 'Task', 'TaskOutput']);

function findBlock(
  tool: string,
  head: string,
  { output, record }: Pick<ToolResult, 'output' | 'record'>,
): CallBlock | undefined {
  if (record.toolCallEnded === 'stopped_during_run') return undefined;
  if (REFUSED.test(head) || (record.toolDenialKind === 'user-rejected' && record.userFeedback !== undefined)) {
    const start = output.indexOf(REASON_START);
    const said = asText(record.userFeedback) ?? (start < 0 ? '' : output.slice(start + REASON_START.length));
    const reason = said.replace(CLIENT_WORDING, '').trim();
    return reason === '' && NEVER_ASKED_FOR.has(tool) ? undefined : { by: 'user', reason };
  }
  const byHook = asRecord(record.permissionDecision).source === 'hook' && record.toolDenialKind !== undefined;
  const worded = byHook ? 'hook' : BLOCKS.find(([, wording]) => wording.test(head))?.[0];
  // A headless run records a permission that nobody could be asked for as the user's refusal.
  const by = worded ?? (record.toolDenialKind === undefined ? undefined : 'permission');
  return by && { by, reason: head.trim() };
}

/** The id under which an agent or workflow that this call left running will report. */
export function findBackgroundTask({ output, agent }: ToolResult): string | undefined {
  if (!/^(Async agent|Workflow) launched/.test(output)) return undefined;
  return agent ?? /(?:agentId|Task ID): ([\w-]{1,100})/.exec(output)?.[1];
}

/** What became of a call to `tool`, from the client's fields where it has them and otherwise from its wording. */
export function describeOutcome(tool: string, result: Omit<ToolResult, 'id' | 'agent'>): CallOutcome {
  const { output, failed } = result;
  // An MCP result that is too large is saved to a file, and is not flagged as an error.
  if (!failed) return TOO_LARGE.test(output) ? { output, failed, failure: 'too-large' } : { output, failed };
  const head = output.slice(0, HEAD_LENGTH).replace(/<\/?tool_use_error>/g, '');
  const blocked = findBlock(tool, head, result);
  const failure = FAILURES.find(([, wording]) => wording.test(head))?.[0];
  const exitCode = /^Exit code (-?\d{1,10})\b/.exec(head)?.[1];
  return {
    output,
    failed,
    ...(blocked && { blocked }),
    ...(failure && { failure }),
    ...(exitCode && { exitCode: Number(exitCode) }),
  };
}
