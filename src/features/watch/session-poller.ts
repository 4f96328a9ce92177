import {
  findSessionTranscript,
  listTranscriptFolders,
  subAgentFilesMark,
} from '../../agents/claude/transcript/files.ts';
import { DAY } from '../../core/base/time.ts';
import { type CatchUpResult, catchUp } from '../../engine/ingest/catch-up.ts';
import { listHookSessions } from '../../engine/store/hook-lines.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { fileChangeStamp } from './state.ts';

/** A turn can wait overnight at a permission prompt. */
const FOLLOWED_MS = DAY;
const MAX_FOLLOWED = 50;

/** Catches up if the telemetry or a followed session has changed, or if `always`. Null when it had no need to. */
export type SessionPoller = (workspace: Workspace, always: boolean) => Promise<CatchUpResult | null>;

/**
 * Watching every transcript would exhaust file handles, and polling them all would never be idle. So only the
 * sessions that recently used a skill are polled.
 */
export function createSessionPoller(): SessionPoller {
  /** Each followed session's transcript, or null while it has none. */
  let sessions = new Map<string, string | null>();
  let seen: string | null = null;

  return async (workspace, always) => {
    const { paths, store, now } = workspace;
    const files = [...sessions.values()];
    const awaited = files.includes(null) ? listTranscriptFolders(paths.transcripts) : [];
    const stamps = [paths.telemetry, ...awaited].map(fileChangeStamp);
    for (const file of files) if (file) stamps.push(fileChangeStamp(file), subAgentFilesMark(file));
    if (!always && stamps.join() === seen) return null;

    const caughtUp = await catchUp(workspace);
    // The stamps are from before the reading, so what was written meanwhile is read next time.
    seen = stamps.join();
    const folders = listTranscriptFolders(paths.transcripts);
    const recent = listHookSessions(store, now() - FOLLOWED_MS, MAX_FOLLOWED);
    sessions = new Map(recent.map((id) => [id, sessions.get(id) ?? findSessionTranscript(folders, id)]));
    return caughtUp;
  };
}
