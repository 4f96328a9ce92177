import fs from 'node:fs';
import path from 'node:path';
import { listActiveAgents } from '../../agents/registry/agents.ts';
import { describeSourceFile, type SourceFile } from '../../agents/source-files.ts';
import { errorCode, errorMessage } from '../../core/base/user-error.ts';
import { dropSources, flagSourcesOfOlderReader, listSourceMarks, listSourcePaths } from '../store/sources.ts';
import type { Workspace } from '../store/workspace.ts';
import { redactStoredText } from './redact-stored.ts';
import { applyRequestSetting } from './request-setting.ts';
import { applyRetention, prepareRetention } from './retention.ts';

export interface CatchUpResult {
  /** How many transcripts there are, and how many files of either kind had something new. */
  readonly transcripts: number;
  readonly changedFiles: number;
  /** Where each agent's transcripts are, and how many. */
  readonly folders: readonly { readonly folder: string; readonly count: number }[];
  /** Files and folders that could not be read, and were skipped. */
  readonly problems: readonly string[];
  /** Lines that could not be read and had not been counted before, by file. */
  readonly unreadable: ReadonlyMap<string, number>;
  /** Set while retention waits, because the clock has jumped ahead. */
  readonly clockWarning?: string | null;
}

export interface CatchUpOptions {
  /** Called with the bytes of transcripts read so far, the total to read, and the name of their agent. */
  readonly onProgress?: (done: number, total: number, agent: string) => void;
}

/** The telemetry file and its rotated copies, which may hold lines that were written since the last read. */
function findTelemetry(file: string, problems: string[]): SourceFile[] {
  const [folder, name] = [path.dirname(file), path.basename(file)];
  try {
    const rotated = fs
      .readdirSync(folder)
      .filter((other) => other.startsWith(name) && /^[.-][\d-]+$/.test(other.slice(name.length)));
    return [...rotated.map((other) => path.join(folder, other)), file].flatMap((each) => {
      const stats = fs.statSync(each, { throwIfNoEntry: false });
      return stats?.isFile() ? describeSourceFile(each, stats) : [];
    });
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') problems.push(`Cannot read ${file}: ${errorMessage(error)}`);
    return [];
  }
}

async function ingestChangedFiles(
  workspace: Workspace,
  { onProgress = () => {} }: CatchUpOptions,
): Promise<CatchUpResult> {
  const { paths, store } = workspace;
  flagSourcesOfOlderReader(store);
  const marks = listSourceMarks(store);
  // The marks that remain afterwards belong to files that have changed or been deleted.
  const isNew = (mark: number): boolean => !marks.delete(mark);
  const searches = listActiveAgents(paths, workspace.config).map((agent) => ({
    agent,
    ...agent.findTranscripts(paths, isNew),
  }));
  const problems = searches.flatMap((search) => search.problems);
  const telemetry = findTelemetry(paths.telemetry, problems).filter(({ mark }) => isNew(mark));
  if (marks.size > 0 && problems.length === 0) {
    const gone = listSourcePaths(store, [...marks]).filter((file) => !fs.existsSync(file));
    if (gone.length > 0) store.write(() => dropSources(store, gone));
  }

  const transcripts = searches.reduce((sum, { count }) => sum + count, 0);
  const changedFiles = searches.reduce((sum, { files }) => sum + files.length, telemetry.length);
  const unreadable = new Map<string, number>();
  const folders = searches.map(({ agent, count }) => ({ folder: agent.findHistoryFolder(paths), count }));
  const result = { transcripts, folders, changedFiles, problems, unreadable };
  if (changedFiles === 0) return result;

  const [{ SkillNameResolver }, { ingestTranscripts }, { ingestTelemetry }] = await Promise.all([
    import('./skill-name-resolver.ts'),
    import('./ingest-transcripts.ts'),
    import('./telemetry/ingest-telemetry.ts'),
  ]);
  const names = new SkillNameResolver(workspace);
  for (const { agent, files } of searches) {
    if (files.length > 0) await ingestTranscripts(workspace, agent, names, files, { problems, unreadable, onProgress });
  }
  for (const { path: file } of telemetry) {
    try {
      const lines = await ingestTelemetry(workspace, names, file);
      if (lines > 0) unreadable.set(file, lines);
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      if (errorCode(error) !== 'ENOENT') problems.push(`Cannot read ${file}: ${errorMessage(error)}`);
    }
  }
  if (names.used.size > 0)
    await (await import('../catalog/versions/record-versions.ts')).recordFolderVersions(workspace, names.used.values());
  return result;
}

/** Brings the database up to date with the telemetry and the transcripts. With nothing new it only looks at file sizes. */
export async function catchUp(workspace: Workspace, options: CatchUpOptions = {}): Promise<CatchUpResult> {
  // First, because a new run finds its revision by comparing two texts that must be redacted alike.
  const unredacted = await redactStoredText(workspace);
  await applyRequestSetting(workspace);
  const clockWarning = prepareRetention(workspace);
  const caughtUp = await ingestChangedFiles(workspace, options);
  const unerased = await applyRetention(workspace);
  return { ...caughtUp, clockWarning, problems: [...unredacted, ...caughtUp.problems, ...unerased] };
}
