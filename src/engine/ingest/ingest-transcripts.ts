import type { Agent } from '../../agents/agent.ts';
import type { SourceFile } from '../../agents/source-files.ts';
import { sumBy } from '../../core/stats/sum.ts';
import { findSource, isSubagentLinked, READ_AGAIN } from '../store/sources.ts';
import type { Workspace } from '../store/workspace.ts';
import { IndirectUseResolver } from './indirect-uses.ts';
import type { ReadJob } from './read-transcript.ts';
import { startReaders, type TranscriptReader } from './reader-threads.ts';
import { RevisionFinder } from './revision-finder.ts';
import type { SkillNameResolver } from './skill-name-resolver.ts';
import { type SuccessfulRead, storeReadResults } from './store-read-results.ts';
import { isTimeToStore } from './transaction-size.ts';

/** What a reader is given at a time. Small batches let all threads finish together. */
const [BATCH_BYTES, BATCH_FILES] = [16 * 1024 * 1024, 400];

/** Where an import reports its progress and its troubles. */
export interface IngestReport {
  readonly problems: string[];
  readonly unreadable: Map<string, number>;
  onProgress(doneBytes: number, totalBytes: number, agent: string): void;
}

/** Reads and stores what is new in these files. */
export async function ingestTranscripts(
  workspace: Workspace,
  agent: Agent,
  names: SkillNameResolver,
  files: readonly SourceFile[],
  { problems, unreadable, onProgress }: IngestReport,
): Promise<void> {
  const { store } = workspace;
  const unread = new Map(
    files.map(({ path, size }) => {
      const known = findSource(store, path);
      return [path, Math.abs(size - (known?.state ? known.offset : 0))];
    }),
  );
  const total = [...unread.values()].reduce((sum, bytes) => sum + bytes, 0);
  const format = await agent.loadTranscriptFormat();
  const resolvers = {
    agent: agent.id,
    format,
    names,
    indirectUses: new IndirectUseResolver(workspace),
    revisions: new RevisionFinder(store, format.templates),
  };
  let done = 0;
  let doneAfterQueue = 0;

  const createJob = (path: string): ReadJob => {
    const known = findSource(store, path);
    const link = format.findSubAgentLink(path);
    const claimed = known?.mark === READ_AGAIN || (link !== null && isSubagentLinked(store, link));
    return { path, claimed, known };
  };

  // Main transcripts go first: they tell which sub-agents belong to an execution, which saves reading those twice.
  let later = new Set(files.map(({ path }) => path).filter((path) => format.findSubAgentLink(path) !== null));
  let queue = files.map(({ path }) => path).filter((path) => !later.has(path));

  const unstored: SuccessfulRead[] = [];
  const storeUnstored = async (): Promise<void> => {
    const read = unstored.splice(0);
    if (read.length === 0) return;
    for (const path of await storeReadResults(workspace, resolvers, read)) later.add(path);
    for (const { source, bytes, more, newlyUnreadable } of read) {
      done += bytes;
      if (more) queue.push(source.path);
      if (newlyUnreadable > 0) unreadable.set(source.path, (unreadable.get(source.path) ?? 0) + newlyUnreadable);
    }
    onProgress(Math.min(done, total), total, agent.name);
  };

  const readers = startReaders(total, files.length);
  const work = async (reader: TranscriptReader): Promise<void> => {
    while (queue.length > 0) {
      const jobs: ReadJob[] = [];
      const share = Math.min(BATCH_FILES, queue.length / readers.length);
      for (let bytes = 0; bytes < BATCH_BYTES && jobs.length < share; ) {
        const path = queue.pop() as string;
        jobs.push(createJob(path));
        bytes += unread.get(path) ?? BATCH_BYTES / 10;
      }
      for (const reading of await reader.read({ agentId: agent.id, jobs })) {
        if (reading.kind === 'read') unstored.push(reading);
        else if (reading.kind === 'failed') problems.push(reading.problem);
      }
      if (isTimeToStore(unstored, done, doneAfterQueue - done)) await storeUnstored();
    }
  };

  try {
    do {
      doneAfterQueue = done + sumBy(queue, (path) => unread.get(path) ?? 0);
      await Promise.all(readers.map(work));
      await storeUnstored();
      [queue, later] = [[...later], new Set()];
    } while (queue.length > 0);
  } finally {
    queue = [];
    for (const reader of readers) reader.close();
  }
}
