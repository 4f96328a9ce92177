import fs from 'node:fs';
import path from 'node:path';
import { realPathOf } from '../../agents/claude/project-folders.ts';
import type { Battle } from '../../core/domain/battle.ts';
import type { Checkout } from '../../core/domain/trial.ts';
import { isWithin, type Paths } from '../../core/system/paths.ts';
import { committedAmong } from '../../engine/trials/checkout.ts';

const MANIFESTS = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod'];
/** No trial sees these, whatever its battle. */
const HIDDEN_ANYWAY = /(^|\/)(\.claude\/(skills|commands)|\.skill-picker)\//;

/** A skill's whole folder, unless that is also where the work is: around the trial's start, or a package. */
function placesOf(file: string, start: string): string[] {
  const folder = path.dirname(file);
  if (!/^skill\.md$/i.test(path.basename(file))) return [file];
  const holdsWork = isWithin(folder, start) || MANIFESTS.some((name) => fs.existsSync(path.join(folder, name)));
  return holdsWork ? [file, path.join(folder, 'assertions.yaml')] : [folder];
}

/**
 * The suite and the contenders' own files, where the commit holds them. A trial is kept under this list, so one that
 * named more would have it paid for again when a rival is added.
 */
export function hiddenFiles(
  paths: Paths,
  checkout: Checkout,
  { suiteFile, copiedFrom, contenders }: Battle,
): Promise<string[]> {
  const { root, prefix } = checkout;
  const places = [suiteFile, copiedFrom, ...contenders.map(({ file }) => file)]
    .flatMap((file) => (file ? placesOf(realPathOf(file) ?? file, path.resolve(root, prefix)) : []))
    .filter((place) => isWithin(root, place))
    .map((place) => path.relative(root, place).replaceAll(path.sep, '/'))
    .filter((place) => !HIDDEN_ANYWAY.test(place));
  return committedAmong(paths, checkout, [...new Set(places)].sort());
}
