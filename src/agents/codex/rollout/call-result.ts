import { asRecord, asText, parseJson } from '../../../core/base/json.ts';
import type { CallOutcome } from '../../turn-steps.ts';

export interface CallResult {
  readonly outcome: CallOutcome;
  /** The id under which a command or a script that is still running is polled. */
  readonly running: string | null;
}

/** The client's own lines end with this one. */
const HEADER =
  /^(?:Command: [\s\S]*?\nChunk ID: |Chunk ID: |Wall time|Exit code: |Script \w+)[\s\S]{0,400}?\nOutput:\n?/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const RUNNING = /^(?:Process running with session|Script running with cell) ID (\S+)/m;
const REFUSED = /^[^\n]{0,40}rejected by user|Rejected\(\\?"rejected by user/;
const FORBIDDEN = /Sandbox\(Denied|Rejected\(|^(failed in sandbox|patch rejected|approval policy is|Command blocked)/;
const CLIENT_ERROR =
  /^(aborted\b|failed to parse|unsupported (custom tool )?call|execution error|[\w/ ]{1,40} (failed|error)( for |: ))/;

function toOutcome(output: string, exitCode: number): CallOutcome {
  if (exitCode === 0) return { output, failed: false };
  return { output, failed: true, exitCode, ...(/^command timed out/.test(output) && { failure: 'timeout' }) };
}

/** For a call that the client did not run, or stopped. */
function describeClientError(text: string): CallOutcome {
  if (REFUSED.test(text)) return { output: text, failed: true, blocked: { by: 'user', reason: '' } };
  if (!FORBIDDEN.test(text))
    return { output: text, failed: true, ...(text.startsWith('unsupported') && { failure: 'unknown-tool' }) };
  // The sandbox's message is a dump of a structure, with the command's output escaped twice.
  const printed = /aggregated_output: StreamOutput \{ text: \\"(.*?)\\", truncated/.exec(text)?.[1];
  const output = printed?.replaceAll('\\\\n', '\n').trim() || text;
  return { output, failed: true, blocked: { by: 'permission', reason: output } };
}

/** What became of a call. Codex sets no flag: the exit code, and any error of its own, are in the text. */
export function parseCallResult(text: string): CallResult {
  const { output, metadata } = text.startsWith('{"output":') ? asRecord(parseJson(text)) : asRecord(null);
  const { exit_code } = asRecord(metadata);
  if (typeof exit_code === 'number') return { outcome: toOutcome(asText(output) ?? '', exit_code), running: null };

  const head = HEADER.exec(text)?.[0];
  if (head !== undefined) {
    const outcome = toOutcome(text.slice(head.length), Number(EXIT_CODE.exec(head)?.[1] ?? 0));
    const failed = outcome.failed || head.startsWith('Script failed');
    return { outcome: { ...outcome, failed }, running: RUNNING.exec(head)?.[1] ?? null };
  }
  const start = text.slice(0, 200);
  const isError = CLIENT_ERROR.test(start) || REFUSED.test(start) || FORBIDDEN.exec(start)?.index === 0;
  return { outcome: isError ? describeClientError(text) : { output: text, failed: false }, running: null };
}

/** A script completes even if a command in it failed. Only a result that it printed whole shows the exit code. */
export function unwrapScriptOutput(outcome: CallOutcome): CallOutcome {
  let exitCode = 0;
  const output = outcome.output.replace(/^\{.*"(?:exit_code|output)":.*\}$/gm, (line) => {
    const result = asRecord(parseJson(line));
    if (typeof result.output !== 'string') return line;
    exitCode ||= Number(result.exit_code) || 0;
    return result.output;
  });
  exitCode ||= Number(EXIT_CODE.exec(output)?.[1] ?? 0);
  return { ...outcome, output, ...(exitCode !== 0 && { failed: true, exitCode }) };
}
