import fs from 'node:fs';
import path from 'node:path';
import { getOrCreate } from '../../core/base/maps.ts';
import { findAssessmentLog } from '../../core/domain/revision.ts';
import { readText } from '../../core/system/read-text.ts';
import type { SkillIdentity } from '../../engine/catalog/identity/types.ts';
import { loadRevisionBody } from '../../engine/store/revisions.ts';
import type { Store } from '../../engine/store/store.ts';
import { splitUnindentedLines } from './passage.ts';

/** A skill's text over time, each as `splitUnindentedLines` gives it. Nothing is read until it is asked for. */
export interface SkillTexts {
  /** The installed revision, or for a skill that is not installed, the last one that ran. */
  readonly currentRevision: string | null;
  /** The installed SKILL.md or command file. */
  readonly installedPath: string | null;
  /** Its lines, numbered as in the file. Null when the skill is not installed. */
  installed(): readonly string[] | null;
  /** The text below the frontmatter. Null when it is not stored. */
  revision(id: string | null): readonly string[] | null;
  /** Another file of the installed skill. Null when there is none. */
  file(relativePath: string): InstalledFile | null;
}

export interface InstalledFile {
  readonly path: string;
  readonly changedAt: number;
  lines(): readonly string[];
}

/** The log quotes assertions, which may quote the skill. Its lines are blanked, so that later ones keep their numbers. */
function readInstalledLines(file: string): string[] | null {
  const text = readText(file);
  const log = text === null ? null : findAssessmentLog(text);
  if (text === null || log === null) return text === null ? null : splitUnindentedLines(text);
  return splitUnindentedLines(
    text.slice(0, log.start) + text.slice(log.start, log.end).replace(/[^\r\n]/g, '') + text.slice(log.end),
  );
}

export function openSkillTexts(store: Store, { names, skill }: SkillIdentity, lastRun: string | null): SkillTexts {
  const cache = new Map<string, readonly string[] | null>();
  const readRevision = (id: string): string[] | null => {
    const body = names.flatMap((each) => loadRevisionBody(store, each, id) ?? [])[0];
    return body === undefined ? null : splitUnindentedLines(body);
  };
  return {
    currentRevision: skill?.revision ?? lastRun,
    installedPath: skill?.path ?? null,
    installed: () => skill && getOrCreate(cache, skill.path, () => readInstalledLines(skill.path)),
    revision: (id) => (id === null ? null : getOrCreate(cache, id, () => readRevision(id))),
    file(relativePath) {
      if (!skill?.folder) return null;
      const file = path.join(skill.folder, relativePath);
      if (!fs.existsSync(file)) return null;
      const stats = fs.statSync(file);
      const lines = () => (stats.isFile() ? splitUnindentedLines(readText(file) ?? '') : []);
      return { path: file, changedAt: stats.mtimeMs, lines };
    },
  };
}
