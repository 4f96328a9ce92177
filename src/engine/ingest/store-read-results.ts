import type { LoadedBody, ParsedAttempt, TranscriptFormat } from '../../agents/transcript-format.ts';
import {
  type AttemptIdentity,
  confirmFork,
  findAttemptIdentity,
  listForkedAttempts,
  moveAttemptToTurn,
  restoreAttempt,
  saveAttempt,
  saveAttemptSession,
} from '../store/attempts.ts';
import { decompressJson } from '../store/compress-json.ts';
import { type ForgottenRecords, loadForgotten } from '../store/forgotten.ts';
import { joinHookLines } from '../store/hook-lines.ts';
import { saveIndirectUse } from '../store/indirect-uses.ts';
import { nextStamp } from '../store/meta.ts';
import { loadRevisionBody } from '../store/revisions.ts';
import { type SessionRow, saveListings, saveSession } from '../store/sessions.ts';
import { flagLinkedSubagentFiles, saveSource, saveSourceWithoutPath } from '../store/sources.ts';
import type { Store } from '../store/store.ts';
import { hasTurn, stampExecutions } from '../store/turns.ts';
import type { Workspace } from '../store/workspace.ts';
import type { IndirectUseResolver } from './indirect-uses.ts';
import type { ReadResult } from './read-transcript.ts';
import { flagExpiredRuns, retentionCutoff } from './retention.ts';
import type { RevisionFinder } from './revision-finder.ts';
import type { SkillNameResolver } from './skill-name-resolver.ts';
import { isListingForgotten, storeRequests } from './store-requests.ts';
import { storeTurns } from './store-turns.ts';

export type SuccessfulRead = ReadResult & { readonly kind: 'read' };

/** Sorts an original before its copies, which were opened later. */
function originSortKey(reading: SuccessfulRead, session: string): string {
  return `${(reading.openedAt ?? 0).toString(36).padStart(10, '0')}${session.slice(0, 8)}`;
}

/**
 * Sorts a more complete record of an attempt before a less complete one, such as one read before its result was
 * written.
 */
function completenessSortKey(attempt: ParsedAttempt): string {
  const { status, body, repeats, model, attributed, error, hasRequest } = attempt;
  const gaps = [body ?? repeats, model, attributed, error, hasRequest || null].filter((part) => part === null).length;
  return `${status === 'pending' ? 2 : status === 'loaded' ? 1 : 0}${gaps}`;
}

/** Finds the skill and the revision of an attempt. One serves a whole import, and caches its answers. */
export interface AttemptResolvers {
  readonly agent: string;
  readonly format: TranscriptFormat;
  readonly names: SkillNameResolver;
  readonly revisions: RevisionFinder;
  readonly indirectUses: IndirectUseResolver;
}

interface Batch extends AttemptResolvers {
  readonly store: Store;
  readonly stamp: number;
  readonly forgotten: ForgottenRecords;
}

function resolveName(
  { agent, format, names }: Batch,
  use: Pick<ParsedAttempt, 'called' | 'folder' | 'attributed' | 'project'>,
): string {
  return names.name({ skill: format.inferSkillName(use), folder: use.folder, project: use.project }, agent);
}

function identify(batch: Batch, attempt: ParsedAttempt): AttemptIdentity {
  const { store, revisions } = batch;
  const first = attempt.repeats === null ? undefined : findAttemptIdentity(store, attempt.repeats);
  const skill = first?.skill ?? resolveName(batch, attempt);
  const revision = attempt.body === null ? null : revisions.find({ ...attempt, body: attempt.body, skill });
  return { skill, folder: first?.folder ?? attempt.folder, revision: first?.revision ?? revision };
}

/** A text that was inferred from runs is erased with the last of them. */
function findRevisionAgain(batch: Batch, attempt: ParsedAttempt, { skill, revision }: AttemptIdentity): string | null {
  if (attempt.fork !== null) return null;
  const isKept = revision !== null && loadRevisionBody(batch.store, skill, revision) !== null;
  if (isKept || attempt.body === null) return revision;
  return batch.revisions.find({ ...attempt, body: attempt.body, skill });
}

/** Stores a file's sessions and how far it was read, but nothing that would name a forgotten project. */
function storeSessionsAndSource(
  { store, forgotten, agent }: Batch,
  { parsed, source, unclaimed, more }: SuccessfulRead,
): void {
  const sessions = [...parsed.sessions.values()];
  const isForgotten = ({ id, project }: SessionRow, at: number): boolean =>
    forgotten.has(id) || forgotten.project(project, at);
  for (const session of sessions) if (!isForgotten(session, session.firstAt)) saveSession(store, session, agent);
  const isWhollyForgotten =
    sessions.length > 0
      ? sessions.every((session) => isForgotten(session, session.lastAt))
      : unclaimed.length === 0 && forgotten.spelledIn(source.path);
  if (isWhollyForgotten && !more) saveSourceWithoutPath(store, source);
  else saveSource(store, source, unclaimed);
}

/** Returns the attempts' times. */
function storeAttempts(batch: Batch, reading: SuccessfulRead): number[] {
  const { store, stamp, forgotten } = batch;
  const attempts = reading.parsed.attempts.filter(
    ({ id, project, at }) => !forgotten.has(id) && !forgotten.project(project, at),
  );
  for (const attempt of attempts) {
    const { id, called, route, status, at, session, project, model, version, fork, error } = attempt;
    saveAttemptSession(store, id, session, attempt.promptId);
    const precedence = completenessSortKey(attempt) + originSortKey(reading, session);
    const turn = status === 'loaded' || fork !== null ? attempt.turn : null;
    const args = fork === null ? null : attempt.args;
    const stored = findAttemptIdentity(store, id);
    // A fuller copy of a forgotten run would bring back its arguments.
    if (stored && forgotten.has(attempt.turn)) continue;
    if (stored?.precedence === precedence) moveAttemptToTurn(store, id, attempt.turn, stamp);
    if (stored && stored.precedence <= precedence) {
      // A shorter copy may take for a run what the stored one knows to be none.
      const wasErased = stored.turn === null && (stored.status === 'loaded' || stored.precedence === precedence);
      if (wasErased && turn !== null && hasTurn(store, turn))
        restoreAttempt(store, { id, turn, args, stamp, revision: findRevisionAgain(batch, attempt, stored) });
      continue;
    }
    const { skill, folder, revision } = identify(batch, attempt);
    const facts = { id, called, route, status, at, session, project, model, client_version: version, fork, error };
    saveAttempt(store, { ...facts, agent: batch.agent, skill, folder, revision, args, turn, precedence, stamp });
  }
  return attempts.map(({ at }) => at);
}

/** A forked skill's text is in its sub-agent's file, and either file may be read first. Returns the attempts' times. */
function confirmForks(batch: Batch): number[] {
  const { store, stamp, revisions } = batch;
  return listForkedAttempts(store).map((attempt) => {
    const { folder, body } = decompressJson<LoadedBody>(attempt.loaded);
    const skill = resolveName(batch, { ...attempt, folder, attributed: null });
    const revision = revisions.find({ ...attempt, skill, folder, body });
    confirmFork(store, attempt.id, { skill, folder, revision }, stamp);
    return attempt.at;
  });
}

/**
 * Stores what was read together with the new file offsets, in one transaction. Storing the same again, or in another
 * order, changes nothing. Returns the sub-agents' files that must now be read again.
 */
export async function storeReadResults(
  workspace: Workspace,
  resolvers: AttemptResolvers,
  readings: readonly SuccessfulRead[],
): Promise<string[]> {
  const { store } = workspace;
  await resolvers.names.prepare(readings.flatMap(({ parsed }) => [...parsed.attempts, ...parsed.forks]));
  const indirectUses = await resolvers.indirectUses.resolve(readings.flatMap(({ parsed }) => parsed.indirectUses));

  return store.write(() => {
    const batch = { ...resolvers, store, stamp: nextStamp(store), forgotten: loadForgotten(store) };
    const cutoff = retentionCutoff(workspace);
    const changedTurns = readings.flatMap((reading) =>
      storeTurns({ ...batch, cutoff }, reading.parsed, (session) => originSortKey(reading, session)),
    );
    // The attempts that are stored next get this stamp anyway, so only the older ones have to be found.
    stampExecutions(store, changedTurns, batch.stamp);
    const times = batch.revisions.inBatch(batch.stamp, () => [
      ...readings.flatMap((reading) => storeAttempts(batch, reading)),
      ...confirmForks(batch),
    ]);
    joinHookLines(store, times, batch.stamp);
    const isExpired = ({ at }: { readonly at: number }): boolean => at < cutoff;
    if (readings.some(({ parsed }) => parsed.attempts.some(isExpired) || parsed.forks.some(isExpired)))
      flagExpiredRuns(store);

    for (const reading of readings) storeSessionsAndSource(batch, reading);
    const listings = readings.flatMap(({ parsed }) => parsed.listings);
    saveListings(
      store,
      listings.filter((listing) => !isListingForgotten(batch.forgotten, listing)),
      batch.agent,
    );
    for (const use of indirectUses)
      if (!batch.forgotten.has(use.id) && !batch.forgotten.project(use.project, use.at)) saveIndirectUse(store, use);
    storeRequests(
      workspace,
      batch.forgotten,
      readings.map(({ parsed }) => parsed),
    );
    return flagLinkedSubagentFiles(store);
  });
}
