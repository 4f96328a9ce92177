import fs from 'node:fs';
import { errorMessage, UserError } from '../../../core/base/user-error.ts';
import { type HookLine, matchHookLinesByTime } from '../../../core/domain/hook-line.ts';
import type { HistorySpan, InvocationCount } from '../../../core/domain/invocation.ts';
import { readTelemetry } from './read-lines.ts';

export interface TelemetryCounts {
  readonly tallies: InvocationCount[];
  readonly observed: HistorySpan;
  readonly unreadable: number;
}

function readAll(file: string): { lines: HookLine[]; unreadable: number } {
  let fd: number | undefined;
  try {
    fd = fs.openSync(file, 'r');
    const stats = fs.fstatSync(fd);
    if (!stats.isFile()) throw new Error('it is not a plain file');
    const batches = [readTelemetry(fd, 0, stats.size)];
    for (let last = batches[0]; last?.more; last = batches.at(-1))
      batches.push(readTelemetry(fd, last.offset, stats.size));
    return {
      lines: batches.flatMap(({ lines }) => lines),
      unreadable: batches.reduce((sum, { unreadable }) => sum + unreadable, 0),
    };
  } catch (error) {
    throw new UserError(
      `Cannot read the telemetry file ${file}: ${errorMessage(error)}`,
      'Check the path given to --telemetry.',
    );
  } finally {
    if (fd !== undefined) fs.closeSync(fd);
  }
}

/**
 * Counts one telemetry file by itself, storing nothing. Every line without ids counts, as in the scripts that we
 * replace.
 */
export function readTelemetryFile(file: string): TelemetryCounts {
  const { lines, unreadable } = readAll(file);
  const exact = [...new Map(lines.filter((line) => line.exact).map((line) => [line.id, line])).values()];
  const withoutIds = lines.filter((line) => !line.exact);
  const repeats = matchHookLinesByTime(
    withoutIds,
    exact.map((line) => ({ ...line, names: [line.skill] })),
  );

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
    unreadable,
  };
}
