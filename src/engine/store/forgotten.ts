import path from 'node:path';
import { digest } from '../../core/base/digest.ts';
import type { Store } from './store.ts';

/** Tells what the user has erased, so that a transcript which is read again does not bring it back. */
export interface ForgottenRecords {
  /** By the id of a turn, a run or a hook line, a forked skill's link, or the id of a row dated in the future. */
  has(id: string): boolean;
  /** When that id was forgotten. */
  timeOf(id: string): number | undefined;
  add(id: string, until: number): void;
  /** Whether this folder, or one above it, was forgotten up to that time. */
  project(folder: string | null, at: number): boolean;
  /** Whether a transcript's path spells a folder that was forgotten, or one below it. */
  spelledIn(file: string): boolean;
}

/** A folder as a transcript's path spells it. */
export function spellWithDashes(folder: string): string {
  return folder.replace(/[^a-zA-Z0-9]/g, '-');
}

export function forgottenSpellingKey(folder: string): string {
  return digest('spelling', spellWithDashes(folder));
}

/** A digest, so that not even the project's name stays. */
export function forgottenProjectKey(folder: string): string {
  return digest('project', folder.replace(/(?<=.)[/\\]+$/, ''));
}

export function loadForgotten(store: Store): ForgottenRecords {
  const until = new Map(store.statement<[string, number]>('select id, until from forgotten').raw().all());
  const byFolder = new Map<string, number>();
  const forgottenUntil = (folder: string): number => {
    const above = path.dirname(folder);
    const time =
      byFolder.get(folder) ??
      Math.max(until.get(forgottenProjectKey(folder)) ?? -1, above === folder ? -1 : forgottenUntil(above));
    byFolder.set(folder, time);
    return time;
  };
  return {
    has: (id) => until.has(id),
    timeOf: (id) => until.get(id),
    add(id, time) {
      until.set(id, time);
      saveForgotten(store, id, time);
    },
    project: (folder, at) => until.size > 0 && folder !== null && at <= forgottenUntil(folder),
    spelledIn: (file) =>
      until.size > 0 &&
      file
        .split(path.sep)
        .some((name) =>
          [...name.matchAll(/-|$/g)].some(({ index }) => until.has(forgottenSpellingKey(name.slice(0, index)))),
        ),
  };
}

export function saveForgotten(store: Store, id: string, until: number): void {
  store
    .statement('insert into forgotten values (?, ?) on conflict (id) do update set until = excluded.until')
    .run(id, until);
}
