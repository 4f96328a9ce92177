import { parentPort } from 'node:worker_threads';
import { type ReadJob, readTranscripts } from './read-transcript.ts';

parentPort?.on('message', async (jobs: readonly ReadJob[]) => parentPort?.postMessage(await readTranscripts(jobs)));
