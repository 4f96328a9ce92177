import type { ToolKind } from '../../agents/agent.ts';
import { findTool, readMainInput } from '../../agents/registry/tools.ts';
import type { Execution, RunStep } from '../../core/domain/execution.ts';
import { type ShellCommand, splitCommands } from '../../core/text/split-commands.ts';

const QUOTE_LENGTH = 300;
/** Each failure is compared with the rest of the run, and a runaway loop has shown its trouble long before this. */
const MAX_FAILURES = 300;

/** A tool call, in terms that hold for any agent. */
export interface Call {
  readonly index: number;
  readonly step: RunStep & { readonly kind: 'tool' };
  readonly kind: ToolKind | undefined;
  /** The command line, path or other main input. */
  readonly target: string;
  /** It ran and failed, as opposed to being blocked, stopped by Esc or cancelled with another call. */
  readonly broke: boolean;
  /** What a shell call runs. Most calls are never looked at, so they are parsed on demand. */
  commands(): readonly ShellCommand[];
}

export function listCalls({ steps }: Execution): Call[] {
  let failures = 0;
  return steps.flatMap((step, index) => {
    if (step.kind !== 'tool') return [];
    if (step.failed && step.blocked?.by !== 'user' && ++failures > MAX_FAILURES) return [];
    const kind = findTool(step.name)?.kind;
    const target = readMainInput(step) ?? '';
    const after = steps[index + 1];
    const stopped = after?.kind === 'event' && after.event === 'interrupt';
    const broke = step.failed && !step.blocked && !stopped && step.failure !== 'cancelled';
    let commands: readonly ShellCommand[] | undefined = kind === 'shell' ? undefined : [];
    return { index, step, kind, target, broke, commands: () => (commands ??= splitCommands(target)) };
  });
}

export function listOutputLines({ step }: Call): string[] {
  const lines = step.output.replace(/<\/?\w*error>/g, '').split('\n');
  return lines.map((line) => line.trim().slice(0, QUOTE_LENGTH)).filter((line) => !/^(Exit code:? \d+)?$/.test(line));
}

/** The line of a call's output that best says what went wrong. */
export function quoteFailure(call: Call): string {
  const lines = listOutputLines(call);
  const isStackTrace = lines.some((line) => line.startsWith('Traceback'));
  const telling = lines.filter((line) => /error|exception|fatal|fail|not found|cannot|denied/i.test(line));
  return telling.at(isStackTrace ? -1 : 0) ?? lines[0] ?? call.step.output.trim();
}
