import { quickHashText } from '../../core/base/quick-hash.ts';

/** Up to this many look-ups, scanning the stored hashes is quicker than building a set of them. */
const FEW_LOOKUPS = 200;

/** The ids of the records read from one transcript, in order. Reopening an editor appends old records again. */
export class SeenRecords {
  private readonly stored: Float64Array;
  private storedSet: Set<number> | null = null;
  /** They are hashed only if they have to be stored, which for most files they do not. */
  private readonly added = new Set<string>();
  private lookups = 0;

  /** Takes the first `count` from what `toBytes` gave. */
  constructor(bytes: Uint8Array, count: number) {
    this.stored = new Float64Array(new Uint8Array(bytes.subarray(0, count * 8)).buffer);
  }

  get count(): number {
    return this.stored.length + this.added.size;
  }

  has(uuid: string): boolean {
    return this.added.has(uuid) || (this.stored.length > 0 && this.isStored(quickHashText(uuid)));
  }

  private isStored(hash: number): boolean {
    if (++this.lookups > FEW_LOOKUPS) this.storedSet ??= new Set(this.stored);
    return this.storedSet ? this.storedSet.has(hash) : this.stored.includes(hash);
  }

  add(uuid: string): void {
    this.added.add(uuid);
  }

  toBytes(): Uint8Array {
    const all = new Float64Array(this.count);
    all.set(this.stored);
    let index = this.stored.length;
    for (const uuid of this.added) all[index++] = quickHashText(uuid);
    return new Uint8Array(all.buffer);
  }
}
