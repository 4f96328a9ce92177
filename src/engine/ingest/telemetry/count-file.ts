import fs from 'node:fs';
import { withUserError } from '../../../core/base/user-error.ts';
import { matchHookLinesByTime } from '../../../core/domain/hook-line.ts';
import type { HistorySpan, InvocationCount } from '../../../core/domain/invocation.ts';
import { readTelemetry, type TelemetryBatch } from './read-lines.ts';

export interface TelemetryCounts {
  readonly tallies: InvocationCount[];
  readonly observed: HistorySpan;
  readonly unreadable: number;
}

function readBatches(file: string): TelemetryBatch[] {
  const fd = fs.openSync(file, 'r');
  try {
    const stats = fs.fstatSync(fd);
    if (!stats.isFile()) throw new Error('it is not a plain file');
    const batches = [readTelemetry(fd, 0, stats.size)];
    for (let last = batches[0]; last?.more; last = batches.at(-1))
      batches.push(readTelemetry(fd, last.offset, stats.size));
    return batches;
  } finally {
    fs.closeSync(fd);
  }
}

/**
 * Counts one telemetry file by itself, storing nothing. Every line without ids counts, as in the scripts that we
 * replace.
 */
export function readTelemetryFile(file: string): TelemetryCounts {
  const hint = 'Check the path given to --telemetry.';
  const batches = withUserError(`Cannot read the telemetry file ${file}:`, hint, () => readBatches(file));
  const lines = batches.flatMap((batch) => batch.lines);
  const exact = [...new Map(lines.filter((line) => line.exact).map((line) => [line.id, line])).values()];
  const withoutIds = lines.filter((line) => !line.exact);
  const witnesses = exact.map((line) => ({ ...line, names: [line.skill] }));
  const repeats = matchHookLinesByTime(withoutIds, witnesses);

  const tallies = new Map<string, InvocationCount>();
  for (const { skill, project, at } of [...exact, ...withoutIds.filter((line) => !repeats.has(line))]) {
    const key = `${skill}\n${project}`;
    const { count = 0, lastAt = at } = tallies.get(key) ?? {};
    tallies.set(key, { skill, folder: null, project, count: count + 1, lastAt: Math.max(lastAt, at) });
  }
  const times = lines.map(({ at }) => at).sort((a, b) => a - b);
  const sessions = new Set(lines.flatMap(({ session }) => session ?? [])).size;
  return {
    tallies: [...tallies.values()],
    observed: { from: times[0] ?? null, to: times.at(-1) ?? null, sessions },
    unreadable: batches.reduce((sum, { unreadable }) => sum + unreadable, 0),
  };
}
