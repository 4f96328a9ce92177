import fs from 'node:fs';
import { findAgent } from '../../agents/registry/agents.ts';
import { describeSourceFile } from '../../agents/source-files.ts';
import type { ParserContext, ParserState, TranscriptFormat } from '../../agents/transcript-format.ts';
import { errorCode, errorMessage } from '../../core/base/user-error.ts';
import { loadRedactor, type Redact } from '../../core/redact/redact.ts';
import { type JsonLine, readJsonLines } from '../../core/system/json-lines.ts';
import { PARTLY_READ, type SourceRow } from '../store/sources.ts';
import { fingerprintFile } from './fingerprint.ts';
import { createCollector, type ParsedTranscript } from './parsed-transcript.ts';
import { SeenRecords } from './seen-records.ts';

/**
 * A large file is read in parts that end at the first turn past this size. That limits memory, and the work lost in a
 * kill.
 */
const PART_BYTES = 32 * 1024 * 1024;

/** A smaller file is read again from its start when it grows, which costs less than storing a state for each file. */
export const RESUMABLE_BYTES = 512 * 1024;

/** A position between two turns from which reading can resume. It is stored as JSON. */
interface Checkpoint {
  readonly offset: number;
  /** Where the turn before it starts. */
  readonly earlier: number;
  readonly seen: number;
  readonly unreadable: number;
  readonly carry: ParserState;
}

/**
 * Stored as JSON. The last turn of a file may still grow, and is then read again from its start, so that the rows never
 * depend on where a read stopped. If that turn had ended and a prompt comes next, reading resumes from `end`.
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

export type ReadResult =
  | {
      readonly kind: 'read';
      readonly source: SourceRow;
      readonly parsed: ParsedTranscript;
      readonly openedAt: number | null;
      readonly unclaimed: readonly string[];
      readonly bytes: number;
      readonly newlyUnreadable: number;
      /** Whether the file has more after this part. */
      readonly more: boolean;
    }
  | { readonly kind: 'gone' }
  | { readonly kind: 'failed'; readonly problem: string };

interface ReadDeps {
  readonly format: TranscriptFormat;
  readonly redact: Redact;
}

/** Null when the records after `state.end` continue the last turn, which must then be read again from its start. */
function readFrom(fd: number, job: ReadJob, state: ReadState, { format, redact }: ReadDeps): ReadResult | null {
  // The mark is that of the file on disk, which for a compressed one is not the file that is read.
  const stats = format.openFile ? fs.statSync(job.path) : fs.fstatSync(fd);
  const { size } = format.openFile ? fs.fstatSync(fd) : stats;
  const from = state.end ?? state.lastTurn;
  const seen = new SeenRecords(job.known?.seen ?? new Uint8Array(), from.seen);
  const { parsed, output } = createCollector(redact);
  const file = { path: job.path, claimed: state.claimed, modifiedAt: Math.trunc(stats.mtimeMs) };
  const readEarlierTurn: ParserContext['readEarlierTurn'] = (visit) => {
    readJsonLines(fd, from.earlier, from.offset, ({ records }) => {
      for (const record of records) visit(record);
      return true;
    });
  };
  const parser = format.createParser({ seen, readEarlierTurn, redact, output, ...file }, from.carry);
  let { unreadable } = from;
  let { lastTurn } = state;
  let afterEnd = state.end !== null;
  let stop: 'more' | 'rewind' | null = null;
  const checkpoint = (offset: number): Checkpoint => ({
    offset,
    earlier: offset > lastTurn.offset ? lastTurn.offset : lastTurn.earlier,
    seen: seen.count,
    unreadable,
    carry: parser.state,
  });

  const visit = (line: JsonLine, lineOffset: number): boolean => {
    for (const [index, record] of line.records.entries()) {
      const entry = parser.parse(record);
      if (entry === null) continue;
      const position = parser.classify(entry);
      if (position === 'starts-turn') {
        parser.closeTurn(entry);
        // Records before this one on the line are in `seen` by now, so starting at the line again skips them.
        lastTurn = checkpoint(lineOffset);
        afterEnd = false;
        if (index === 0 && lineOffset - from.offset > PART_BYTES) stop = 'more';
      } else if (afterEnd && position === 'continues-turn') stop = 'rewind';
      if (stop) return false;
      parser.add(entry);
    }
    if (line.unreadable) unreadable++;
    return true;
  };
  const offset = readJsonLines(fd, from.offset, size, visit, format.fastParse);
  if (stop === 'rewind') return null;

  const { turnEnded } = parser;
  parser.closeTurn();
  const next: ReadState = {
    claimed: state.claimed,
    lastTurn,
    end: turnEnded && !stop && seen.count > 0 ? checkpoint(offset) : null,
  };
  return {
    kind: 'read',
    source: {
      path: job.path,
      mark: stop ? PARTLY_READ : describeSourceFile(job.path, stats).mark,
      offset,
      unreadable,
      ...(offset < RESUMABLE_BYTES
        ? { fingerprint: '', state: null, seen: null }
        : { fingerprint: fingerprintFile(fd, offset), state: JSON.stringify(next), seen: seen.toBytes() }),
    },
    parsed,
    openedAt: parser.state.openedAt,
    unclaimed: parser.unclaimedLinks,
    bytes: offset - from.offset,
    newlyUnreadable: Math.max(0, unreadable - (job.known?.unreadable ?? 0)),
    more: stop !== null,
  };
}

function readTranscript(job: ReadJob, deps: ReadDeps): ReadResult {
  let fd: number | undefined;
  try {
    fd = deps.format.openFile?.(job.path) ?? fs.openSync(job.path, 'r');
    const stored: ReadState | null = job.known?.state ? JSON.parse(job.known.state) : null;
    const claimed = job.claimed || stored?.claimed === true;
    const appended = stored && job.known && fingerprintFile(fd, job.known.offset) === job.known.fingerprint;
    const start = { offset: 0, earlier: 0, seen: 0, unreadable: 0, carry: deps.format.initialState };
    const state = appended ? { ...stored, claimed } : { claimed, lastTurn: start, end: null };
    return readFrom(fd, job, state, deps) ?? (readFrom(fd, job, { ...state, end: null }, deps) as ReadResult);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return { kind: 'gone' };
    return { kind: 'failed', problem: `Cannot read ${job.path}: ${errorMessage(error)}` };
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}

export interface ReadRequest {
  readonly agentId: string;
  readonly jobs: readonly ReadJob[];
}

/** Reads what is new in some of an agent's transcripts. It touches no database, so any thread can run it. */
export async function readTranscripts({ agentId, jobs }: ReadRequest): Promise<ReadResult[]> {
  const agent = findAgent(agentId);
  if (!agent) throw new Error(`No agent has the id ${agentId}.`);
  const [format, redact] = await Promise.all([agent.loadTranscriptFormat(), loadRedactor()]);
  return jobs.map((job) => readTranscript(job, { format, redact }));
}
