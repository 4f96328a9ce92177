import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Decompress } from 'fzstd';
import { withUserError } from '../../../core/base/user-error.ts';
import { type FastLineParser, type JsonLine, readJsonLines } from '../../../core/system/json-lines.ts';
import { findSourceFiles } from '../../source-files.ts';
import type { RolloutEvent, ThreadFacts } from './event.ts';
import { parseRecord } from './parse-record.ts';

/** The id of the thread, which ends the file's name. */
export function findThreadId(file: string): string {
  const stem = path.basename(file).replace(/\.jsonl(\.zst)?$/, '');
  return /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.exec(stem)?.[0] ?? stem;
}

/** Opens a rollout for reading. A compressed one is unpacked into a file with no name, which goes when it is closed. */
export function openRollout(file: string): number {
  if (!file.endsWith('.zst')) return fs.openSync(file, 'r');
  const packed = fs.readFileSync(file);
  const scratch = path.join(os.tmpdir(), `skill-health-${randomUUID()}`);
  const fd = fs.openSync(scratch, 'wx+', 0o600);
  try {
    fs.unlinkSync(scratch);
    const unpacker = new Decompress((chunk) => fs.writeFileSync(fd, chunk));
    withUserError('It cannot be unpacked:', 'Restore the file, or move it away.', () => unpacker.push(packed, true));
    return fd;
  } catch (error) {
    fs.closeSync(fd);
    throw error;
  }
}

/** The rollout of another thread in the same Codex folder as `near`, archived or not. */
export function findRollout(near: string, thread: string): string | null {
  const home = /^(.*)[/\\](?:archived_)?sessions[/\\]/.exec(near)?.[1] ?? path.dirname(near);
  const isIt = (name: string): boolean => name.endsWith(`${thread}.jsonl`) || name.endsWith(`${thread}.jsonl.zst`);
  const search = (folder: string) => findSourceFiles(path.join(home, folder), isIt, () => true).files;
  return ['sessions', 'archived_sessions'].flatMap(search)[0]?.path ?? null;
}

/** Visits a rollout's events from its start, until `visit` returns false. */
export function visitRollout(file: string, visit: (event: RolloutEvent) => boolean, shortcut?: FastLineParser): void {
  const fd = openRollout(file);
  const visitLine = ({ records }: JsonLine): boolean =>
    records.map(parseRecord).every((event) => !event || visit(event));
  try {
    readJsonLines(fd, 0, fs.fstatSync(fd).size, visitLine, shortcut);
  } finally {
    fs.closeSync(fd);
  }
}

export function readThreadFacts(file: string): ThreadFacts | null {
  let facts: ThreadFacts | null = null;
  visitRollout(file, (event) => {
    if (event.kind === 'thread') facts = event.facts;
    return false;
  });
  return facts;
}
