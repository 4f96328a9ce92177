import fs from 'node:fs';
import path from 'node:path';
import { tryRealPath } from '../../agents/claude/project-folders.ts';
import type { Battle } from '../../core/domain/battle.ts';
import type { Checkout } from '../../core/domain/trial.ts';
import { isWithin, type Paths } from '../../core/system/paths.ts';
import { filterCommitted } from '../../engine/trials/checkout.ts';

const MANIFESTS = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod'];
/** These are hidden from every trial anyway. */
const ALWAYS_HIDDEN = /(^|\/)(\.claude\/(skills|commands)|\.skill-picker)\//;

/** Hides a skill's whole folder, unless the trial needs it: it contains the start folder, or is a package. */
function listPathsToHide(file: string, start: string): string[] {
  const folder = path.dirname(file);
  if (!/^skill\.md$/i.test(path.basename(file))) return [file];
  const holdsWork = isWithin(folder, start) || MANIFESTS.some((name) => fs.existsSync(path.join(folder, name)));
  return holdsWork ? [file, path.join(folder, 'assertions.yaml')] : [folder];
}

/**
 * The committed files of the suite and the contenders. The list is part of a trial's cache key, so listing more would
 * make every trial run again when a contender is added.
 */
export function listHiddenFiles(
  paths: Paths,
  checkout: Checkout,
  { suiteFile, copiedFrom, contenders }: Battle,
): Promise<string[]> {
  const { root, prefix } = checkout;
  const places = [suiteFile, copiedFrom, ...contenders.map(({ file }) => file)]
    .flatMap((file) => (file ? listPathsToHide(tryRealPath(file) ?? file, path.resolve(root, prefix)) : []))
    .filter((place) => isWithin(root, place))
    .map((place) => path.relative(root, place).replaceAll(path.sep, '/'))
    .filter((place) => !ALWAYS_HIDDEN.test(place));
  return filterCommitted(paths, checkout, [...new Set(places)].sort());
}
