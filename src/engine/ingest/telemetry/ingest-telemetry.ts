import fs from 'node:fs';
import { describeSourceFile } from '../../../agents/source-files.ts';
import { loadForgotten } from '../../store/forgotten.ts';
import { joinHookLines, saveHookLine } from '../../store/hook-lines.ts';
import { nextStamp } from '../../store/meta.ts';
import { saveSession } from '../../store/sessions.ts';
import { findSource, PARTLY_READ, saveSource } from '../../store/sources.ts';
import type { Workspace } from '../../store/workspace.ts';
import { fingerprintFile } from '../fingerprint.ts';
import type { SkillNameResolver } from '../skill-name-resolver.ts';
import { readTelemetry } from './read-lines.ts';

/** Stores the new lines of one telemetry file. Returns how many of them could not be read. */
export async function ingestTelemetry(workspace: Workspace, names: SkillNameResolver, file: string): Promise<number> {
  const { store } = workspace;
  const fd = fs.openSync(file, 'r');
  try {
    const { size, mark } = describeSourceFile(file, fs.fstatSync(fd));
    const known = findSource(store, file);
    let { offset, unreadable } =
      known && fingerprintFile(fd, known.offset) === known.fingerprint ? known : { offset: 0, unreadable: 0 };

    for (let more = true; more; ) {
      const batch = readTelemetry(fd, offset, size);
      ({ offset, more } = batch);
      unreadable += batch.unreadable;
      const fingerprint = fingerprintFile(fd, offset);
      const source = { path: file, mark: more ? PARTLY_READ : mark, offset, fingerprint, unreadable };
      await names.prepare(batch.lines);
      store.write(() => {
        const stamp = nextStamp(store);
        const forgotten = loadForgotten(store);
        const times: number[] = [];
        for (const line of batch.lines) {
          const { session, project, at } = line;
          if (forgotten.has(line.id) || forgotten.project(project, at)) continue;
          const skill = names.name({ skill: line.skill, folder: null, project });
          if (saveHookLine(store, { ...line, skill }, stamp)) times.push(at);
          saveSession(store, { id: session ?? '', project: session && project, firstAt: at, lastAt: at });
        }
        joinHookLines(store, times, stamp);
        saveSource(store, { ...source, state: null, seen: null });
      });
    }
    return Math.max(0, unreadable - (known?.unreadable ?? 0));
  } finally {
    fs.closeSync(fd);
  }
}
