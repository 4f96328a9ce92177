import { parentPort } from 'node:worker_threads';
import { type ReadRequest, readTranscripts } from './read-transcript.ts';

parentPort?.on('message', async (request: ReadRequest) => parentPort?.postMessage(await readTranscripts(request)));
