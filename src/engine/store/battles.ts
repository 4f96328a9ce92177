import type { Battle, BattleSummary } from '../../core/domain/battle.ts';
import { compressJson, decompressJson } from './compress-json.ts';
import { query } from './query-builder.ts';
import type { Store } from './store.ts';

function split(battle: Battle): { summary: BattleSummary; content: Omit<Battle, keyof BattleSummary> } {
  const { contenders, assertions, tasks, suiteFile, copiedFrom, ...summary } = battle;
  return { summary, content: { contenders, assertions, tasks, suiteFile, copiedFrom } };
}

/** Adds it, or replaces the one with its id. */
export function saveBattle(store: Store, battle: Battle): void {
  const { summary, content } = split(battle);
  const { id, createdAt, origin, project } = battle;
  const packed = { summary: compressJson(summary), content: compressJson(content) };
  const skill = origin.kind === 'decline' ? origin.skill : null;
  const insert = query.insertInto('battles').values({ id, created_at: createdAt, skill, project, ...packed });
  store.run(insert.onConflict((conflict) => conflict.column('id').doUpdateSet(packed)));
}

/** Leaves its texts and tasks as they are, so it is cheap enough to do after every trial. */
export function saveBattleProgress(store: Store, battle: Battle): void {
  const summary = compressJson(split(battle).summary);
  store.run(query.updateTable('battles').set({ summary }).where('id', '=', battle.id));
}

export function loadBattle(store: Store, id: string): Battle | null {
  const row = store.first(query.selectFrom('battles').select(['summary', 'content']).where('id', '=', id));
  return row ? { ...decompressJson<Battle>(row.content), ...decompressJson<BattleSummary>(row.summary) } : null;
}

/** Newest first. With `skill`, those that its declines queued. */
export function listBattles(store: Store, skill?: string): BattleSummary[] {
  const all = query.selectFrom('battles').select('summary').orderBy('created_at', 'desc').orderBy('id');
  return store
    .all(skill === undefined ? all : all.where('skill', '=', skill))
    .map(({ summary }) => decompressJson(summary));
}
