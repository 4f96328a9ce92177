import os from 'node:os';
import v8 from 'node:v8';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../core/system/package-file.ts';
import { ownsProcess } from '../../core/system/process-owner.ts';
import { turnOffInlining } from '../../core/system/turn-off-inlining.ts';
import type { ReadRequest, ReadResult } from './read-transcript.ts';

/** Below this, starting threads costs more than it saves. */
const THREADS_FROM_BYTES = 24 * 1024 * 1024;
/** Each thread has a heap of its own, so more of them would break the bound on memory. */
const MAX_THREADS = 2;
/** Enough to keep a thread busy while a transaction is stored, which can mean waiting for the disk. */
const QUEUED_BATCHES = 4;

export interface TranscriptReader {
  read(request: ReadRequest): Promise<ReadResult[]>;
  close(): void;
}

const mainThreadReader: TranscriptReader = {
  read: async (request) => (await import('./read-transcript.ts')).readTranscripts(request),
  close: () => {},
};

/** Answers in the order asked, so that the next batch can wait in its queue while the last is being stored. */
function startWorkerReader(): TranscriptReader {
  const worker = new Worker(packageFile('dist', 'read.worker.js'), {
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 32 },
  });
  const waiting: { resolve(readings: ReadResult[]): void; reject(error: unknown): void }[] = [];
  worker.on('message', (readings: ReadResult[]) => waiting.shift()?.resolve(readings));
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

/** Starts as many readers as the work justifies. A worker is listed once for each batch that it may have queued. */
export function startReaders(bytes: number, files: number): TranscriptReader[] {
  // With memory to spare, V8 lets a heap grow to four times what is alive before it collects.
  if (bytes >= THREADS_FROM_BYTES && ownsProcess()) v8.setFlagsFromString('--heap-growing-percent=30');
  const threads = Math.min(MAX_THREADS, os.availableParallelism(), files);
  if (bytes < THREADS_FROM_BYTES || threads < 2) return [mainThreadReader];
  turnOffInlining();
  const workers = Array.from({ length: threads }, startWorkerReader);
  return Array.from({ length: QUEUED_BATCHES }, () => workers).flat();
}
