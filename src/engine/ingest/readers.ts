import os from 'node:os';
import v8 from 'node:v8';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../core/system/package-file.ts';
import type { Reading, ReadRequest } from './read-transcript.ts';

/** Below this, starting threads costs more than it saves. */
const THREADS_FROM_BYTES = 24 * 1024 * 1024;
/** Each thread has a heap of its own, so more of them would break the bound on memory. */
const MAX_THREADS = 2;

export interface Reader {
  read(request: ReadRequest): Promise<Reading[]>;
  close(): void;
}

const inThisThread: Reader = {
  read: async (request) => (await import('./read-transcript.ts')).readTranscripts(request),
  close: () => {},
};

/** Answers in the order asked, so that the next batch can wait in its queue while the last is being stored. */
function inWorker(): Reader {
  const worker = new Worker(packageFile('dist', 'read.worker.js'), {
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 16 },
  });
  const waiting: { resolve(readings: Reading[]): void; reject(error: unknown): void }[] = [];
  worker.on('message', (readings: Reading[]) => waiting.shift()?.resolve(readings));
  worker.on('error', (error) => {
    for (const { reject } of waiting.splice(0)) reject(error);
  });
  return {
    read: (request) =>
      new Promise((resolve, reject) => {
        waiting.push({ resolve, reject });
        worker.postMessage(request);
      }),
    close: () => void worker.terminate(),
  };
}

/** Starts as many readers as this much work justifies. A worker is listed twice, so that it always has a batch queued. */
export function startReaders(bytes: number, files: number): Reader[] {
  // With memory to spare, V8 lets a heap grow to four times what is alive before it collects.
  if (bytes >= THREADS_FROM_BYTES) v8.setFlagsFromString('--heap-growing-percent=30');
  const threads = Math.min(MAX_THREADS, os.availableParallelism(), files);
  if (bytes < THREADS_FROM_BYTES || threads < 2) return [inThisThread];
  const workers = Array.from({ length: threads }, inWorker);
  return [...workers, ...workers];
}
