import fs from 'node:fs';
import path from 'node:path';
import { listFolderNames } from '../../../core/system/list-folder.ts';
import { findTranscripts } from './files.ts';

/** The folders that hold each project's transcripts. */
export function listTranscriptFolders(root: string): string[] {
  return listFolderNames(root).map((name) => path.join(root, name));
}

/** A session's main transcript, or null until Claude Code has written one. */
export function findSessionTranscript(folders: readonly string[], session: string): string | null {
  return folders.map((folder) => path.join(folder, `${session}.jsonl`)).find((file) => fs.existsSync(file)) ?? null;
}

/** Changes whenever one of the session's sub-agents writes. */
export function subAgentFilesMark(transcript: string): string {
  const folder = transcript.slice(0, -'.jsonl'.length);
  const files = fs.existsSync(folder) ? findTranscripts(folder, () => true).files : [];
  return files.map(({ mark }) => mark).join();
}
