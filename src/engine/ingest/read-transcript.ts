import fs from 'node:fs';
import { describeFile } from '../../agents/claude/transcript-files.ts';
import { transcriptShortcut } from '../../agents/claude/transcript-shortcut.ts';
import { codeOf, messageOf } from '../../core/base/user-error.ts';
import { loadRedactor, type Redact } from '../../core/redact/redact.ts';
import { type JsonLine, readJsonLines } from '../../core/system/json-lines.ts';
import { PARTLY_READ, type SourceRow } from '../store/sources.ts';
import { type Carry, NO_CARRY, TranscriptReader } from './claude/transcript-reader.ts';
import { fingerprintOf } from './fingerprint.ts';
import type { Harvest } from './harvest.ts';
import { SeenRecords } from './seen-records.ts';

/** A large file is handed over at the first turn past this, which bounds memory and what a kill can undo. */
const STRETCH_BYTES = 32 * 1024 * 1024;

/** A smaller file is read again from its start when it grows, which takes less than keeping a state for each. */
export const RESUMABLE_BYTES = 512 * 1024;

/** A place between two turns from which reading can go on. */
interface Checkpoint {
  readonly offset: number;
  readonly seen: number;
  readonly unreadable: number;
  readonly carry: Carry;
}

/**
 * The last turn of a file may yet grow, and is then read again from its start. That way the rows never depend on where
 * a read happened to stop. If it had ended and a prompt comes next, reading goes on from the end.
 */
interface ReadState {
  readonly claimed: boolean;
  readonly lastTurn: Checkpoint;
  readonly end: Checkpoint | null;
}

export interface ReadJob {
  readonly path: string;
  /** For a sub-agent's file: whether an execution is known to include it. */
  readonly claimed: boolean;
  readonly known: SourceRow | null;
}

export type Reading =
  | {
      readonly kind: 'read';
      readonly source: SourceRow;
      readonly harvest: Harvest;
      readonly openedAt: number | null;
      readonly unclaimed: readonly string[];
      readonly bytes: number;
      readonly newlyUnreadable: number;
      /** Whether the file goes on beyond this stretch. */
      readonly more: boolean;
    }
  | { readonly kind: 'gone' }
  | { readonly kind: 'failed'; readonly problem: string };

const START: Checkpoint = { offset: 0, seen: 0, unreadable: 0, carry: NO_CARRY };

/** Null when reading from `state.end` meets more of the turn before it. */
function readFrom(fd: number, job: ReadJob, state: ReadState, redact: Redact): Reading | null {
  const stats = fs.fstatSync(fd);
  const from = state.end ?? state.lastTurn;
  const seen = new SeenRecords(job.known?.seen ?? new Uint8Array(), from.seen);
  const file = { path: job.path, claimed: state.claimed, changedAt: Math.trunc(stats.mtimeMs) };
  const reader = new TranscriptReader(file, from.carry, seen, redact);
  let { unreadable } = from;
  let { lastTurn } = state;
  let afterEnd = state.end !== null;
  let stop: 'more' | 'rewind' | null = null;
  const checkpoint = (offset: number): Checkpoint => ({ offset, seen: seen.count, unreadable, carry: reader.carry });

  const visit = (line: JsonLine, lineOffset: number): boolean => {
    for (const [index, record] of line.records.entries()) {
      const entry = reader.prepare(record);
      if (entry === null) continue;
      if (reader.startsTurn(entry)) {
        reader.closeTurn();
        // Records before this one on the line are in `seen` by now, so starting at the line again skips them.
        lastTurn = checkpoint(lineOffset);
        afterEnd = false;
        if (index === 0 && lineOffset - from.offset > STRETCH_BYTES) stop = 'more';
      } else if (afterEnd && entry.event.kind !== 'listing') stop = 'rewind';
      if (stop) return false;
      reader.add(entry);
    }
    if (line.unreadable) unreadable++;
    return true;
  };
  const offset = readJsonLines(fd, from.offset, stats.size, visit, transcriptShortcut);
  if (stop === 'rewind') return null;

  const { settled } = reader;
  reader.closeTurn();
  const next: ReadState = {
    claimed: state.claimed,
    lastTurn,
    end: settled && !stop && seen.count > 0 ? checkpoint(offset) : null,
  };
  return {
    kind: 'read',
    source: {
      path: job.path,
      mark: stop ? PARTLY_READ : describeFile(job.path, stats).mark,
      offset,
      unreadable,
      ...(offset < RESUMABLE_BYTES
        ? { fingerprint: '', state: null, seen: null }
        : { fingerprint: fingerprintOf(fd, offset), state: JSON.stringify(next), seen: seen.toBytes() }),
    },
    harvest: reader.harvest,
    openedAt: reader.carry.openedAt,
    unclaimed: reader.unclaimed,
    bytes: offset - from.offset,
    newlyUnreadable: Math.max(0, unreadable - (job.known?.unreadable ?? 0)),
    more: stop !== null,
  };
}

function readTranscript(job: ReadJob, redact: Redact): Reading {
  let fd: number | undefined;
  try {
    fd = fs.openSync(job.path, 'r');
    const stored: ReadState | null = job.known?.state ? JSON.parse(job.known.state) : null;
    const claimed = job.claimed || stored?.claimed === true;
    const appended = stored && job.known && fingerprintOf(fd, job.known.offset) === job.known.fingerprint;
    const state = appended ? { ...stored, claimed } : { claimed, lastTurn: START, end: null };
    return readFrom(fd, job, state, redact) ?? (readFrom(fd, job, { ...state, end: null }, redact) as Reading);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { kind: 'gone' };
    return { kind: 'failed', problem: `Cannot read ${job.path}: ${messageOf(error)}` };
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}

/** Reads what is new in some transcripts. It touches no database, so any thread can run it. */
export async function readTranscripts(jobs: readonly ReadJob[]): Promise<Reading[]> {
  const redact = await loadRedactor();
  return jobs.map((job) => readTranscript(job, redact));
}
