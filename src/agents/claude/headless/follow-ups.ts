import { StringDecoder } from 'node:string_decoder';
import { asRecord, parseJson } from '../../../core/base/json.ts';
import type { ProcessOptions } from '../../../core/system/process.ts';

/**
 * Sends each message to a run with `--input-format stream-json` once it has finished with the one before. Sent all at
 * once, they would reach the model in the middle of its work. A turn that fails ends the run.
 */
export function sendInTurn(messages: readonly string[]): NonNullable<ProcessOptions['converse']> {
  return (stdin, stdout) => {
    const waiting = [...messages];
    const sendNext = (): void => {
      const content = waiting.shift();
      stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
      if (waiting.length === 0) stdin.end();
    };
    // Not readline, which may also split at a U+2028 inside a reply.
    const decoder = new StringDecoder();
    let partLine = '';
    stdout.on('data', (chunk: Buffer) => {
      const lines = (partLine + decoder.write(chunk)).split('\n');
      partLine = lines.pop() ?? '';
      for (const line of lines) {
        const { type, is_error: failed, num_turns: replies } = asRecord(parseJson(line));
        if (type !== 'result' || stdin.writableEnded) continue;
        if (failed === true || replies === 0) stdin.end();
        else sendNext();
      }
    });
    sendNext();
  };
}
