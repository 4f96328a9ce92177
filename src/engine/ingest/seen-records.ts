import { quickHashText } from '../../core/base/quick-hash.ts';

/** Up to this many look-ups, scanning the stored hashes is quicker than building a set of them. */
const FEW_LOOKUPS = 200;

/** The ids of the records read from one transcript, in order. Reopening an editor appends old records again. */
export class SeenRecords {
  private readonly stored: Float64Array;
  private storedSet: Set<number> | null = null;
  private readonly added = new Set<number>();
  private lookups = 0;

  /** Takes the first `count` from what `toBytes` gave. */
  constructor(bytes: Uint8Array, count: number) {
    this.stored = new Float64Array(new Uint8Array(bytes.subarray(0, count * 8)).buffer);
  }

  get count(): number {
    return this.stored.length + this.added.size;
  }

  has(uuid: string): boolean {
    const hash = quickHashText(uuid);
    if (++this.lookups > FEW_LOOKUPS) this.storedSet ??= new Set(this.stored);
    return this.added.has(hash) || (this.storedSet ? this.storedSet.has(hash) : this.stored.includes(hash));
  }

  add(uuid: string): void {
    this.added.add(quickHashText(uuid));
  }

  toBytes(): Uint8Array {
    const all = new Float64Array(this.count);
    all.set(this.stored);
    all.set([...this.added], this.stored.length);
    return new Uint8Array(all.buffer);
  }
}
