import { fitLine, oneLine } from '../core/text/terminal.ts';
import { sideTerminal } from './environment.ts';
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
      note(oneLine(text));
    });
  }
  const { default: newSpinner } = await import('yocto-spinner');
  const spinner = newSpinner({ stream: process.stderr, handleSignals: false });
  const showCursor = (): void => void spinner.stop();
  // The spinner hides the cursor. After showing it, the signal takes its usual course unless the work handles it.
  const onInterrupt = (): void => {
    showCursor();
    if (process.listenerCount('SIGINT') === 0) process.kill(process.pid, 'SIGINT');
  };
  process.prependOnceListener('SIGINT', onInterrupt);
  try {
    return await work((text) => {
      spinner.text = fitLine(text, sideTerminal.width - 3);
      if (!spinner.isSpinning) spinner.start();
    });
  } finally {
    process.off('SIGINT', onInterrupt);
    showCursor();
  }
}
