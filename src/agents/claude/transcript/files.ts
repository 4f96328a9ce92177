import fs from 'node:fs';
import path from 'node:path';
import { asRecord, asText, parseJson } from '../../../core/base/json.ts';
import { tryOr } from '../../../core/base/user-error.ts';
import { listFolderNames } from '../../../core/system/list-folder.ts';
import { findSourceFiles, type SourceFileSearch } from '../../source-files.ts';

export function findTranscripts(root: string, isWanted: (mark: number) => boolean): SourceFileSearch {
  // A workflow's journal repeats what its agents' files hold.
  return findSourceFiles(root, (name) => name.endsWith('.jsonl') && name !== 'journal.jsonl', isWanted);
}

export interface TranscriptPath {
  /** The session that the path suggests, for records that name none. */
  readonly session: string;
  /** The id of the sub-agent, if it is a sub-agent's file. */
  readonly agent: string | null;
  readonly inWorkflow: boolean;
}

export function parseTranscriptPath(file: string): TranscriptPath {
  const parts = file.split(/[/\\]/);
  const stem = path.basename(file, '.jsonl');
  const below = parts.lastIndexOf('subagents');
  return {
    session: (below > 0 && parts[below - 1]) || stem,
    agent: stem.startsWith('agent-') ? stem.slice('agent-'.length) : null,
    inWorkflow: below > 0 && parts[below + 1] === 'workflows',
  };
}

/** What the `.meta.json` beside a sub-agent's transcript says. Older versions write none. */
export function readAgentMeta(file: string): { type: string | null; toolUseId: string | null } {
  const text = tryOr('', () => fs.readFileSync(file.replace(/\.jsonl$/, '.meta.json'), 'utf8'));
  const meta = asRecord(parseJson(text));
  return { type: asText(meta.agentType), toolUseId: asText(meta.toolUseId) };
}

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
