import type { SkillFields } from '../../core/domain/skill.ts';
import type { Store } from './store.ts';

/** One file, under one name, in one state. */
export interface SkillFileKey {
  readonly path: string;
  readonly name: string;
  readonly mark: string;
}

export function loadCachedSkillFields(store: Store, { path, name, mark }: SkillFileKey): SkillFields | null {
  const row = store
    .statement<{ fields: string }>('select fields from skill_files where path = ? and skill = ? and mark = ?')
    .get(path, name, mark);
  return row ? JSON.parse(row.fields) : null;
}

export function cacheSkillFields(store: Store, { path, name, mark }: SkillFileKey, fields: SkillFields): void {
  store
    .statement('insert or replace into skill_files (path, skill, mark, fields) values (?, ?, ?, ?)')
    .run(path, name, mark, JSON.stringify(fields));
}
