import fs from 'node:fs';
import path from 'node:path';
import type { NamedSkill, Skill } from '../../core/domain/skill.ts';
import type { FoundSuite, Suite, SuiteOrigin } from '../../core/domain/suite.ts';
import { listFolderNames } from '../../core/system/list-folder.ts';
import { packageFile } from '../../core/system/package-file.ts';
import type { Paths } from '../../core/system/paths.ts';
import type { Workspace } from '../store/workspace.ts';
import { runsAsCabinetMember } from './cabinet-member.ts';
import type { ResolvedSkill } from './resolve-skill.ts';
import { loadSuite } from './suite-file.ts';

/** A name from a transcript may hold anything, and Windows allows no colon in a file's name. */
function fileStem(name: string): string {
  return name.replaceAll(':', '--').replace(/[/\\*?"<>|]/g, '_');
}

/** A suite saved as .yml or with a capital would otherwise be passed over in silence. The first stem wins. */
function findYaml(folder: string, ...stems: readonly string[]): string | undefined {
  const names = listFolderNames(folder);
  const plain = (name: string): string => name.normalize('NFC').toLowerCase();
  const [found] = stems
    .flatMap((stem) => [`${stem}.yaml`, `${stem}.yml`])
    .flatMap((wanted) => (names.includes(wanted) ? [wanted] : names.filter((name) => plain(name) === plain(wanted))));
  return found && path.join(folder, found);
}

/** Where a suite goes for a skill whose folder is not the user's to write in. */
export function stateSuitePath(paths: Paths, name: string): string {
  return path.join(paths.state, 'assertions', `${fileStem(name)}.yaml`);
}

/** The suite that the state folder holds for a name, however its file is spelt. */
export function findStateSuite(paths: Paths, name: string): string | undefined {
  return findYaml(path.join(paths.state, 'assertions'), name, fileStem(name));
}

/** Where a new suite goes: in the skill's folder if that is the user's to edit. */
export function newSuitePath(paths: Paths, { name, folder, editable }: NamedSkill): string {
  return editable && folder ? path.join(folder, 'assertions.yaml') : stateSuitePath(paths, name);
}

/** Starters lie in a folder named after their plugin. They also serve a copy installed without it, but no other plugin's namesake. */
function findStarter(name: string): string | undefined {
  const root = packageFile('assertions');
  const plugins = fs.readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return plugins
    .map(({ name: plugin }) =>
      findYaml(path.join(root, plugin), name.startsWith(`${plugin}:`) ? name.slice(plugin.length + 1) : name),
    )
    .find((file) => file !== undefined);
}

const cabinetSuiteFile = (): string => packageFile('assertions', 'cabinet.yaml');

/** The starter suite for a skill, whether or not it has a suite of its own. */
export function loadStarterSuite(workspace: Workspace, target: ResolvedSkill): Suite | null {
  const file = runsAsCabinetMember(workspace, target) ? cabinetSuiteFile() : findStarter(target.name);
  return file === undefined ? null : loadSuite(file);
}

/**
 * The first of: `file`, the skill's folder, our state folder, the starter suites, the general suite.
 * A suite with a mistake throws, and is never passed over for a later one.
 */
export function findSuite(
  paths: Paths,
  { name, folder, names = [name] }: Pick<Skill, 'name' | 'folder'> & Pick<ResolvedSkill, 'names'>,
  file?: string,
): FoundSuite {
  const from = (origin: SuiteOrigin, found: string | undefined): FoundSuite | undefined =>
    found === undefined ? undefined : { suite: loadSuite(found), origin, file: found };
  const general = packageFile('assertions', 'general.yaml');
  return (
    from('flag', file === undefined ? undefined : path.resolve(paths.cwd, file)) ??
    from('skill', folder === null ? undefined : findYaml(folder, 'assertions')) ??
    from('state', names.flatMap((each) => findStateSuite(paths, each) ?? [])[0]) ??
    from('starter', findStarter(name)) ?? { suite: loadSuite(general), origin: 'general', file: general }
  );
}

/** The suite that past runs are graded on. Like `findSuite`, but a cabinet member gets the cabinet suite as its starter. */
export function findAssessmentSuite(workspace: Workspace, target: ResolvedSkill, file?: string): FoundSuite {
  const found = findSuite(workspace.paths, { ...target, folder: target.skill?.folder ?? null }, file);
  if (found.origin !== 'general' || !runsAsCabinetMember(workspace, target)) return found;
  return { suite: loadSuite(cabinetSuiteFile()), origin: 'starter', file: cabinetSuiteFile() };
}
