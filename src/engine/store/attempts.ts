import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

export type AttemptRow = Tables['attempts'];

/** Which skill, folder and revision an attempt loaded, as worked out from the loaded text. */
export type AttemptIdentity = Pick<AttemptRow, 'skill' | 'folder' | 'revision'>;

type StoredAttempt = AttemptIdentity & Pick<AttemptRow, 'status' | 'precedence' | 'turn'>;

export function findAttemptIdentity(store: Store, id: string): StoredAttempt | undefined {
  return store
    .statement<StoredAttempt>('select skill, folder, revision, status, precedence, turn from attempts where id = ?')
    .get(id);
}

/** An attempt whose turn is not stored, because it was erased or is too old, is saved without one. */
export function saveAttempt(store: Store, attempt: AttemptRow): void {
  store
    .statement(
      `insert or replace into attempts values (@id, @skill, @called, @route, @status, @at, @session, @project, @folder,
         @revision, @model, @client_version, (select id from turns where id = @turn), @fork, @args, @error, @precedence, @stamp,
         @agent)`,
    )
    .run(attempt);
}

/** A newer reader may find that an attempt's turn starts later than was stored. An erased run stays erased. */
export function moveAttemptToTurn(store: Store, id: string, turn: string, stamp: number): void {
  store
    .statement(
      'update attempts set turn = (select id from turns where id = @turn), stamp = @stamp where id = @id and turn <> @turn',
    )
    .run({ id, turn, stamp });
}

/** Gives an attempt back what retention erased. With no revision, a forked skill's is looked for again. */
export function restoreAttempt(
  store: Store,
  restored: Pick<AttemptRow, 'id' | 'turn' | 'revision' | 'args' | 'stamp'>,
): void {
  store
    .statement('update attempts set turn = @turn, revision = @revision, args = @args, stamp = @stamp where id = @id')
    .run(restored);
}

export function saveAttemptSession(store: Store, attempt: string, session: string, prompt: string | null): void {
  store.statement('insert or ignore into sightings values (?, ?, ?)').run(session, attempt, prompt ?? '');
}

export type ForkedAttempt = Pick<AttemptRow, 'id' | 'called' | 'project' | 'session' | 'at'> & {
  readonly args: string;
  readonly loaded: Buffer;
};

/** Attempts of forked skills whose sub-agent has been found and whose text has not been looked at. */
export function listForkedAttempts(store: Store): ForkedAttempt[] {
  return store
    .statement<ForkedAttempt>(
      `select id, called, project, session, at, coalesce(args, '') as args, loaded from attempts indexed by attempts_by_fork
       join forks on link = fork where fork is not null and revision is null and status in ('loaded', 'pending') order by at`,
    )
    .all();
}

export function confirmFork(store: Store, id: string, identity: AttemptIdentity, stamp: number): void {
  store
    .statement(
      `update attempts set status = 'loaded', skill = @skill, folder = @folder, revision = @revision,
         args = null, stamp = @stamp where id = @id`,
    )
    .run({ ...identity, id, stamp });
}

/** Moves the runs of an inferred revision to the real revision that it turned out to be, and removes the inferred one. */
export function mergeRevision(store: Store, skill: string, from: string, into: string, stamp: number): void {
  store
    .statement(`update attempts set revision = ?, stamp = ? where status = 'loaded' and skill = ? and revision = ?`)
    .run(into, stamp, skill, from);
  store.statement('delete from revisions where skill = ? and id = ? and sample is not null').run(skill, from);
}
