import fs from 'node:fs';
import path from 'node:path';
import { asRecord, asText, parseJson } from '../../core/base/json.ts';
import { hashOfNumbers, hashOfText } from '../../core/base/quick-hash.ts';
import { codeOf, messageOf } from '../../core/base/user-error.ts';

export interface FoundFile {
  readonly path: string;
  readonly size: number;
  /** A hash of its path, size, time and inode, which changes whenever the file does. */
  readonly mark: number;
}

function markOf(folderHash: number, name: string, { size, mtimeMs, ino }: fs.Stats): number {
  return hashOfNumbers(size, Math.trunc(mtimeMs), ino, folderHash, hashOfText(name));
}

export function describeFile(file: string, stats: fs.Stats): FoundFile {
  return { path: file, size: stats.size, mark: markOf(hashOfText(path.dirname(file)), path.basename(file), stats) };
}

/**
 * The transcripts below Claude Code's `projects` folder, at any depth, whose mark is `wanted`. What cannot be read is
 * reported and passed over. Every command waits for this, so it keeps nothing of the other files but their count.
 */
export function findTranscripts(
  root: string,
  wanted: (mark: number) => boolean = () => true,
): { files: FoundFile[]; count: number; problems: string[] } {
  const found = { files: [] as FoundFile[], count: 0, problems: [] as string[] };
  const linked = new Set<string>();
  const complain = (place: string, error: unknown): void => {
    // Claude Code deletes old transcripts as it runs.
    if (codeOf(error) !== 'ENOENT') found.problems.push(`Cannot read ${place}: ${messageOf(error)}`);
  };
  const leadsToNewFolder = (link: string): boolean => {
    const target = fs.realpathSync(link);
    const leadsUp = `${fs.realpathSync(path.dirname(link))}${path.sep}`.startsWith(`${target}${path.sep}`);
    return !leadsUp && !linked.has(target) && linked.add(target).size > 0 && fs.statSync(target).isDirectory();
  };
  const walk = (folder: string): void => {
    const folderHash = hashOfText(folder);
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const { name } = entry;
      const place = folder + path.sep + name;
      try {
        // A workflow's journal repeats what its agents' files hold.
        if (name.endsWith('.jsonl') && name !== 'journal.jsonl' && !entry.isDirectory()) {
          const stats = fs.statSync(place);
          const mark = markOf(folderHash, name, stats);
          found.count++;
          if (wanted(mark) && stats.isFile()) found.files.push({ path: place, size: stats.size, mark });
        } else if (entry.isDirectory() || (entry.isSymbolicLink() && leadsToNewFolder(place))) walk(place);
      } catch (error) {
        complain(place, error);
      }
    }
  };
  try {
    walk(root);
  } catch (error) {
    complain(root, error);
  }
  return found;
}

export interface TranscriptName {
  /** The session that the path suggests, for records that name none. */
  readonly session: string;
  /** The id of the sub-agent, if it is a sub-agent's file. */
  readonly agent: string | null;
  readonly inWorkflow: boolean;
}

export function nameOfTranscript(file: string): TranscriptName {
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
  try {
    const meta = asRecord(parseJson(fs.readFileSync(file.replace(/\.jsonl$/, '.meta.json'), 'utf8')));
    return { type: asText(meta.agentType), toolUseId: asText(meta.toolUseId) };
  } catch {
    return { type: null, toolUseId: null };
  }
}
