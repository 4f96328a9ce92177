import { fitLine, toSingleLine } from '../../core/text/terminal.ts';
import { stderrTerminal } from '../environment.ts';
import { note } from './output.ts';

const LOG_EVERY_MS = 5000;

/**
 * Runs `work`, showing what it reports on stderr: on a spinner at a terminal, and elsewhere as a line now and then.
 * Work that reports nothing shows nothing.
 */
export async function withProgress<T>(work: (report: (text: string) => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) {
    let lastAt = 0;
    return work((text) => {
      if (Date.now() - lastAt < LOG_EVERY_MS) return;
      lastAt = Date.now();
      note(toSingleLine(text));
    });
  }
  const { default: newSpinner } = await import('yocto-spinner');
  const spinner = newSpinner({ stream: process.stderr, handleSignals: false });
  const showCursor = (): void => void spinner.stop();
  // The spinner hides the cursor. On Ctrl-C, show it again, then raise the signal again unless the work handles it.
  const onInterrupt = (): void => {
    showCursor();
    if (process.listenerCount('SIGINT') === 0) process.kill(process.pid, 'SIGINT');
  };
  process.prependOnceListener('SIGINT', onInterrupt);
  try {
    return await work((text) => {
      spinner.text = fitLine(text, stderrTerminal.width - 3);
      if (!spinner.isSpinning) spinner.start();
    });
  } finally {
    process.off('SIGINT', onInterrupt);
    showCursor();
  }
}

/** Shows how many of the `total` runs are done, once more are done than were cached. */
export function withRunCount<T>(
  total: number,
  uncached: number,
  work: (onDone: (done: number) => void) => Promise<T>,
): Promise<T> {
  return withProgress((report) => work((done) => done > total - uncached && report(`Runs: ${done} of ${total} done`)));
}
