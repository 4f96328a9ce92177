import path from 'node:path';
import { asArray, asRecord, parseJson } from '../../../core/base/json.ts';
import { UserError } from '../../../core/base/user-error.ts';
import type { Retirement } from '../../../core/domain/retirement.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { readText } from '../../../core/system/read-text.ts';
import { writePrivateFile } from '../../../core/system/write-file.ts';
import { withLock } from '../../../engine/store/lock.ts';
import { parsePathArgument } from './installed-skills.ts';

const recordFile = (paths: Paths): string => path.join(paths.state, 'retired.json');

function isRetirement(value: unknown): value is Retirement {
  const { name, skills, switches } = asRecord(value);
  return typeof name === 'string' && Array.isArray(skills) && Array.isArray(switches);
}

/** Each change reads the record and the settings and writes them back, so only one runs at a time. */
export function withRetirementLock<T>(paths: Paths, change: () => Promise<T>): Promise<T> {
  return withLock(path.join(paths.state, 'retired.lock'), change);
}

/** Oldest first. */
export function listRetirements(paths: Paths): Retirement[] {
  const value = parseJson(readText(recordFile(paths)) ?? '[]');
  const retirements = asArray(value).filter(isRetirement);
  if (Array.isArray(value) && retirements.length === value.length) return retirements;
  throw new UserError(
    `${recordFile(paths)}, the record of what was retired, is damaged.`,
    'Fix it, or move it away. Without it, restore still switches a skill on, but knows no earlier value or moved copy.',
  );
}

export function saveRetirements(paths: Paths, retirements: readonly Retirement[]): void {
  writePrivateFile(recordFile(paths), `${JSON.stringify(retirements, null, 2)}\n`);
}

/** By a skill's name or alias, its path, or its plugin's id. */
export function matchesRetirement(paths: Paths, { name, skills, moved }: Retirement, typed: string): boolean {
  const place = parsePathArgument(paths, typed);
  if (place !== null)
    return place === moved?.to || skills.some((each) => [each.path, path.dirname(each.path)].includes(place));
  const fold = (word: string): string => word.trim().replace(/^\//, '').normalize().toLowerCase();
  return [name, ...skills.flatMap((skill) => [skill.name, ...skill.aliases])].map(fold).includes(fold(typed));
}
