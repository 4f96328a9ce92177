import { asText } from '../../../core/base/json.ts';
import { contentText } from './content.ts';
import type { TranscriptEvent } from './event.ts';

/** From this version on, every message delivered in mid-turn has a record of its own. */
const FIRST_WITH_RECORDS = [2, 1, 108];

export function needsQueue(version: string | null): boolean {
  const parts = (version ?? '').split('.').map(Number);
  const differing = FIRST_WITH_RECORDS.findIndex((part, index) => parts[index] !== part);
  return differing >= 0 && !((parts[differing] ?? 0) > (FIRST_WITH_RECORDS[differing] as number));
}

/** Follows what waits to be sent to the model. In older versions it is the only trace of words typed in mid-turn. */
export class MessageQueue {
  private waiting: { readonly text: string; readonly timestamp: unknown }[] = [];
  private readonly delivered = new Set<string>();

  /** For an operation that delivers a message in mid-turn, the record that a recent version would write for it. */
  apply(record: Record<string, unknown>): Record<string, unknown> | null {
    const { operation, timestamp, sessionId } = record;
    const text = contentText(record.content);
    if (operation === 'enqueue') {
      this.waiting.push({ text, timestamp });
      return null;
    }
    const index = text === '' ? 0 : this.waiting.findIndex((message) => message.text === text);
    // `popAll` takes everything back for editing, and `dequeue` starts a turn that has its own record.
    const [message] = operation === 'popAll' ? this.waiting.splice(0) : index < 0 ? [] : this.waiting.splice(index, 1);
    if (operation !== 'remove' || !message) return null;
    const uuid = `queued ${asText(message.timestamp)} ${message.text.length}`;
    return {
      type: 'attachment',
      uuid,
      timestamp,
      sessionId,
      attachment: { type: 'queued_command', prompt: message.text },
    };
  }

  /** Notes a message that was delivered `fromQueue`, or tells whether this record is a second trace of one. */
  isRepeated(event: TranscriptEvent, fromQueue: boolean): boolean {
    if (event.kind !== 'aside' && event.kind !== 'report') return false;
    if (fromQueue) this.delivered.add(event.text);
    return !fromQueue && this.delivered.has(event.text);
  }

  /** A client that exits leaves its queue behind with no record, so nothing is carried into another turn. */
  clear(): void {
    this.waiting = [];
    this.delivered.clear();
  }
}
