import path from 'node:path';
import { digest } from '../../core/base/digest.ts';
import type { Store } from './store.ts';

/** Tells what the user has erased, so that a transcript which is read again does not bring it back. */
export interface ForgottenRecords {
  /** By the id of a turn or a hook line. */
  has(id: string): boolean;
  /** When that id was forgotten. */
  timeOf(id: string): number | undefined;
  add(id: string, until: number): void;
  /** Whether this folder, or one above it, was forgotten up to that time. */
  project(folder: string | null, at: number): boolean;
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
  };
}

export function saveForgotten(store: Store, id: string, until: number): void {
  store
    .statement('insert into forgotten values (?, ?) on conflict (id) do update set until = excluded.until')
    .run(id, until);
}
