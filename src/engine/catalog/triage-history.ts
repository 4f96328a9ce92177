import fs from 'node:fs';
import path from 'node:path';
import { findProjectFolders } from '../../agents/claude/project-folders.ts';
import { asRecord, asText, parseJson } from '../../core/base/json.ts';
import { describeUserError, UserError } from '../../core/base/user-error.ts';
import { cabinetMemberName, parseTriageVerdict, type TriagedFinding } from '../../core/domain/cabinet-triage.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { listFolderNames } from '../../core/system/list-folder.ts';
import type { Paths } from '../../core/system/paths.ts';
import { readValidText } from '../../core/system/read-text.ts';
import { toMainCheckoutPath } from '../../core/system/real-folders.ts';
import { readTriageDatabase, type TriageRow } from '../store/cabinet-database.ts';
import { listProjects } from '../store/invocations.ts';
import type { Workspace } from '../store/workspace.ts';

export interface TriageHistory {
  /** For each project, every member's findings, oldest first. */
  readonly projects: readonly (readonly TriagedFinding[])[];
  /** Sentences on what could not be read. */
  readonly problems: readonly string[];
}

/** reviews/<date>/triage.json and reviews/<date>/<run>/triage.json. */
function triageFiles(folder: string, depth: number): string[] {
  return listFolderNames(folder).flatMap((name) => {
    if (name.toLowerCase() === 'triage.json') return path.join(folder, name);
    return depth > 0 ? triageFiles(path.join(folder, name), depth - 1) : [];
  });
}

function readTriageFile(file: string): TriageRow[] {
  const value = parseJson(readValidText(file) ?? '[]');
  const verdicts = Array.isArray(value) ? value : asRecord(value).verdicts;
  if (!Array.isArray(verdicts)) {
    const cause = value === undefined ? 'is not valid JSON' : 'holds no list of verdicts';
    throw new UserError(`${file} ${cause}.`, 'It should hold {"verdicts": [...]} or a bare list.');
  }
  return verdicts.map(asRecord).map((row) => ({
    member: row.cabinet_member ?? row['cabinet-member'] ?? row.perspective,
    title: row.title,
    file: row.file,
    verdict: row.verdict,
  }));
}

function toTriaged({ member, title, file, verdict }: TriageRow): TriagedFinding[] {
  const name = asText(member);
  if (name === null) return [];
  const place = asText(file)
    ?.replaceAll('\\', '/')
    .replace(/^\.\/|:\d[\d:-]*$/g, '');
  const fate = parseTriageVerdict(asText(verdict) ?? '') ?? 'open';
  return [{ member: cabinetMemberName(name), title: asText(title) ?? '', file: place ?? null, fate }];
}

/** Where a member's findings may be: in its own project, or else in any project of the history. */
export function listTriageFolders({ paths, store }: Workspace, skill: Skill | null): string[] {
  if (skill?.scope === 'project') return [skill.owner];
  return [paths.cwd, ...listProjects(store).map(({ project }) => project)]
    .map(toMainCheckoutPath)
    .flatMap((folder) => [folder, ...findProjectFolders(paths, folder)]);
}

/** Each project's pib.db, or its triage.json files where that holds no findings. PIB_DB_PATH names the database instead. */
export function readTriageHistory(paths: Paths, projects: readonly string[]): TriageHistory {
  const problems: string[] = [];
  const attempt = (file: string, read: (file: string) => TriageRow[]): TriagedFinding[] => {
    try {
      const rows = read(file);
      const unknown = rows
        .map(({ verdict }) => asText(verdict) ?? '')
        .find((verdict) => parseTriageVerdict(verdict) === null);
      if (unknown) problems.push(`${file} has verdicts that count neither way, such as "${unknown.slice(0, 40)}".`);
      return rows.flatMap(toTriaged);
    } catch (error) {
      problems.push(describeUserError(error));
      return [];
    }
  };
  const named = paths.env.PIB_DB_PATH;
  const databaseOf = (project: string): string => path.resolve(project, named || 'pib.db');
  const databases = new Map(
    [...new Set(projects.map(databaseOf))]
      .filter((file) => fs.existsSync(file))
      .map((file) => [file, attempt(file, readTriageDatabase)]),
  );
  if (named && databases.size === 0)
    problems.push(`PIB_DB_PATH names ${named}, which does not exist. Correct or unset it.`);
  const fromFiles = [...new Set(projects)]
    .filter((project) => !databases.get(databaseOf(project))?.length)
    .map((project) => triageFiles(path.join(project, 'reviews'), 2).flatMap((file) => attempt(file, readTriageFile)));
  return { projects: [...databases.values(), ...fromFiles], problems };
}
