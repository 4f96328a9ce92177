import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { pluralize } from '../../core/base/strings.ts';
import type { PushResult, SharedSkill } from '../../core/domain/team.ts';
import { withLock } from '../../engine/store/lock.ts';
import { latestStamp, machineId, replaceReceipt } from '../../engine/store/team.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { parseTeamUrl, type TeamServerAddress } from './address.ts';
import { withTeamDatabase } from './connection.ts';
import { collectLocalChanges, type LocalChanges, type LocalRecord } from './local-changes.ts';
import { findReceipt, inBatches, planRecordUpdates, type RecordUpdate } from './record-updates.ts';
import { createTables, hasTables, type TeamDatabase } from './schema.ts';

type ReportProgress = (text: string) => void;
type PushSummary = Omit<PushResult, 'server' | 'machine' | 'dryRun' | 'createdTables'>;

/** Machines that add the same rows in the same order cannot deadlock. */
const byId = (a: { readonly id: string }, b: { readonly id: string }): number => (a.id < b.id ? -1 : 1);

function summarizePush({ skills, heldBack }: LocalChanges, updates: readonly RecordUpdate[]): PushSummary {
  const count = (before: boolean, after: boolean): number =>
    updates.filter(({ held, record }) => Boolean(held?.skill) === before && Boolean(record.skill) === after).length;
  const records = updates.map(({ record }) => record);
  const named = new Set(records.map(({ skill }) => skill));
  return {
    ...{ added: count(false, true), updated: count(true, true), withdrawn: count(true, false), heldBack, records },
    skills: skills.filter(({ id }) => named.has(id)),
  };
}

async function addSkills(server: TeamDatabase, skills: readonly SharedSkill[]): Promise<void> {
  for (const batch of inBatches(skills.toSorted(byId))) {
    const insert = server.insertInto('skills').values(batch);
    await insert.onConflict((clash) => clash.doNothing()).execute();
  }
}

/** Inserts in one statement, so no lock is held between round trips. Retries records that another machine changed first. */
async function addRecords(server: TeamDatabase, localRecords: readonly LocalRecord[]): Promise<RecordUpdate[]> {
  const wanted = await planRecordUpdates(server, localRecords);
  if (wanted.length === 0) return [];
  const rows = await server
    .insertInto('records')
    .values(wanted.map(({ record }) => record).sort(byId))
    .onConflict((clash) => clash.doNothing())
    .returning('id')
    .execute();
  if (rows.length === wanted.length) return wanted;
  const added = new Set(rows.map(({ id }) => id));
  const overtaken = localRecords.filter(({ record }) => !added.has(record.id));
  return [...wanted.filter(({ record }) => added.has(record.id)), ...(await addRecords(server, overtaken))];
}

async function send(workspace: Workspace, server: TeamDatabase, report: ReportProgress): Promise<PushSummary> {
  const { store } = workspace;
  const earlier = await findReceipt(server, store);
  // Taken first: what changes from here on is looked at again by the next push.
  const stamp = latestStamp(store);
  const changes = await collectLocalChanges(workspace, earlier?.stamp ?? 0);
  await addSkills(server, changes.skills);
  const updates: RecordUpdate[] = [];
  for (const batch of inBatches(changes.localRecords)) {
    if (updates.length > 0) report(`Pushed ${pluralize(updates.length, 'record')}`);
    updates.push(...(await addRecords(server, batch)));
  }
  if (earlier === null || changes.localRecords.length + changes.heldBack > 0) {
    const [id, machine] = [randomUUID(), machineId(store)];
    await server.insertInto('pushes').values({ id, machine }).execute();
    replaceReceipt(store, earlier, { id, stamp });
  }
  return summarizePush(changes, updates);
}

/** Sends what the server lacks. One push runs at a time here, so that a slow one cannot undo a later one's grades. */
export async function pushToTeam(
  workspace: Workspace,
  address: TeamServerAddress,
  report: ReportProgress = () => {},
): Promise<PushResult> {
  const push = async (server: TeamDatabase): Promise<PushResult> => ({
    ...{ server: address.label, machine: machineId(workspace.store), dryRun: false },
    createdTables: await createTables(server),
    ...(await send(workspace, server, report)),
  });
  return withLock(
    path.join(workspace.paths.state, 'team.lock'),
    () => withTeamDatabase(address, push),
    () => report('Waiting for another push to finish'),
  );
}

/** What a push would add now. Null stands for a server with no tables. */
export async function findUnpushed(
  workspace: Workspace,
  server: TeamDatabase | null,
): Promise<[LocalChanges, RecordUpdate[]]> {
  const receipt = server && (await findReceipt(server, workspace.store));
  const changes = await collectLocalChanges(workspace, receipt?.stamp ?? 0);
  return [changes, await planRecordUpdates(server, changes.localRecords)];
}

/** Writes nothing to the server. With no server set, it shows what a first push would send. */
export async function previewPush(workspace: Workspace): Promise<PushResult> {
  const { paths, store } = workspace;
  const address = paths.teamUrl === null ? null : parseTeamUrl(paths);
  const pending = await (address === null
    ? findUnpushed(workspace, null)
    : withTeamDatabase(address, async (server) => findUnpushed(workspace, (await hasTables(server)) ? server : null)));
  const about = { server: address?.label ?? null, machine: machineId(store), dryRun: true, createdTables: false };
  return { ...about, ...summarizePush(...pending) };
}
