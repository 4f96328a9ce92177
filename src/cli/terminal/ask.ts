import { createInterface } from 'node:readline/promises';
import { UserError } from '../../core/base/user-error.ts';

/** Whether a person is there to answer. */
export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

export async function ask(question: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new AbortController();
  lines.once('close', () => closed.abort());
  try {
    return (await lines.question(`${question} `, { signal: closed.signal })).trim();
  } catch {
    throw new UserError('Stopped at a question.', 'Run the command again when you are ready.');
  } finally {
    lines.close();
  }
}

export async function confirm(question: string, defaultAnswer: boolean = false): Promise<boolean> {
  for (;;) {
    const answer = (await ask(`${question} ${defaultAnswer ? '[Y/n]' : '[y/N]'}`)).toLowerCase();
    if (answer === '') return defaultAnswer;
    if (/^(y|yes|n|no)$/.test(answer)) return answer.startsWith('y');
  }
}
