import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import spawn from 'cross-spawn';
import { errorMessage } from '../base/user-error.ts';
import type { Environment } from './paths.ts';
import { ownsProcess } from './process-owner.ts';
import { killProcessGroup, killProcessTree, onShutdown } from './process-tree.ts';
import { toProgramCall, toShellCall } from './programs.ts';

const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;
/** How long to wait for the pipes, which a process that left the tree may hold open for ever. */
const DRAIN_MS = 2000;

export interface ProcessOptions {
  readonly cwd: string;
  readonly env: Environment;
  readonly timeoutMs: number;
  /** The program is a command line for the system's own shell: sh, or cmd on Windows. */
  readonly shell?: boolean;
  /** Sent on stdin, which is closed either way. */
  readonly input?: string;
  /** In place of `input`, for a program that is answered as it prints. It must close stdin. */
  readonly converse?: (stdin: Writable, stdout: Readable) => void;
  /** For stdout and stderr together. A process that prints more is ended. */
  readonly maxOutputBytes?: number;
  readonly onStart?: (pid: number) => void;
}

export interface ProcessResult {
  /** `interrupted`: this process got a signal, such as Ctrl-C. For `not-started`, `stderr` holds the cause. */
  readonly ended: 'exited' | 'not-started' | 'timed-out' | 'too-much-output' | 'interrupted';
  /** Null unless it exited by itself. */
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

function superviseChild(
  child: ChildProcessWithoutNullStreams,
  pid: number,
  options: ProcessOptions,
): Promise<ProcessResult> {
  let ended: ProcessResult['ended'] = 'exited';
  let alive = true;
  const stop = (why: ProcessResult['ended']): void => {
    if (ended !== 'exited') return;
    ended = why;
    if (alive) killProcessTree(pid);
  };
  const release = onShutdown(() => stop('interrupted'));
  let timer = setTimeout(() => stop('timed-out'), options.timeoutMs);
  options.onStart?.(pid);

  let bytesLeft = options.maxOutputBytes ?? MAX_OUTPUT_BYTES;
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].on('data', (chunk: Buffer) => {
      if (bytesLeft > 0) output[name].push(chunk.subarray(0, bytesLeft));
      bytesLeft -= chunk.length;
      if (bytesLeft < 0) stop('too-much-output');
    });
  }
  // A program may exit without reading its input.
  child.stdin.on('error', () => {});
  if (options.converse) options.converse(child.stdin, child.stdout);
  else child.stdin.end(options.input);

  child.once('exit', () => {
    alive = false;
    killProcessGroup(pid);
    clearTimeout(timer);
    timer = setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, DRAIN_MS);
  });
  return new Promise((resolve) => {
    child.once('close', (code) => {
      clearTimeout(timer);
      release();
      const text = (name: keyof typeof output): string => Buffer.concat(output[name]).toString();
      resolve({ ended, code: ended === 'exited' ? code : null, stdout: text('stdout'), stderr: text('stderr') });
    });
  });
}

/** Never rejects. At the time limit, and when this process exits, the program's whole process tree is ended. */
export async function runProcess(
  program: string,
  args: readonly string[],
  options: ProcessOptions,
): Promise<ProcessResult> {
  try {
    const { cwd, env, shell } = options;
    // With no signal handler of ours to stop it, a child has to get the terminal's Ctrl-C itself.
    const detached = ownsProcess() && process.platform !== 'win32';
    const [file, words] = shell ? [program, args] : toProgramCall(program, args, env);
    const child = spawn(file, words, { cwd, env, shell, detached, windowsHide: true });
    // Without a process id, an error event is on its way, and waiting throws it.
    if (child.pid === undefined) await once(child, 'spawn');
    return superviseChild(child as ChildProcessWithoutNullStreams, child.pid as number, options);
  } catch (error) {
    return { ended: 'not-started', code: null, stdout: '', stderr: errorMessage(error) };
  }
}

/** The same for a command line of a task or a hook. */
export function runShell(command: string, options: ProcessOptions): Promise<ProcessResult> {
  return runProcess(...toShellCall(command, options.env), options);
}

/** How it ended and its last line of output, to follow the program's name in a message. */
export function describeExit({ ended, code, stdout, stderr }: ProcessResult): string {
  const how = {
    exited: code === null ? 'was killed' : `exited with ${code}`,
    'not-started': 'could not be started',
    'timed-out': 'ran out of time and was ended',
    'too-much-output': 'printed too much and was ended',
    interrupted: 'was interrupted',
  }[ended];
  const lines = (stderr.trim() || stdout.trim()).slice(-4000).split('\n');
  // After an uncaught error the last lines are a stack trace, which tells less than its heading.
  const lastMessage = (lines.findLast((line) => /^\w*error\b/i.test(line)) ?? lines.at(-1) ?? '').trim().slice(0, 200);
  return lastMessage ? `${how} (${lastMessage})` : how;
}
