import type { FoundSkillFile } from '../../agents/agent.ts';
import type { ReportProblem } from '../../agents/claude/settings/json-file.ts';
import { findSkillsIn } from '../../agents/claude/skills/find-skills.ts';
import { AGENTS } from '../../agents/registry/agents.ts';
import { groupBy } from '../../core/base/maps.ts';
import type { Skill, SkillFields } from '../../core/domain/skill.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../store/workspace.ts';
import { createShadowFinder } from './match-installed-skill.ts';
import { canonicalName, readSkillFields } from './read-skill-fields.ts';

export interface Catalog {
  /** Sorted by name. */
  readonly skills: Skill[];
  /** Messages about files that could not be read. */
  readonly problems: string[];
}

/** A workspace, or one with no store, for a listing that stores nothing. */
export type CatalogWorkspace = Pick<Workspace, 'paths' | 'now'> & { readonly store: Store | null };

function listAliases(file: FoundSkillFile, name: string, title: string | null): string[] {
  const prefix = file.scope === 'plugin' || file.scope === 'synced' ? name.slice(0, name.indexOf(':') + 1) : '';
  const bare = [file.name.slice(prefix.length), ...(title && file.kind === 'skill' ? [title] : [])];
  const aliases = [...bare.flatMap((alias) => [alias, prefix + alias]), ...(file.aliases ?? [])];
  return [...new Set(aliases)].filter((alias) => alias !== name);
}

function toSkill(file: FoundSkillFile, fields: SkillFields): Skill {
  const { scope, owner, kind, path, folder, realPath, since } = file;
  const { title, ...declared } = fields;
  const name = canonicalName(file, fields);
  const { modelInvocable, nameOnly, off } = file.restrictions(name);
  return {
    name,
    aliases: listAliases(file, name, title),
    scope,
    owner,
    kind,
    path,
    folder,
    realPath,
    since,
    ...declared,
    description: file.description ?? declared.description,
    ...(file.nested && { nested: true, qualifiedName: file.qualifiedName }),
    ...(file.embedded && { embedded: true }),
    modelInvocable: fields.modelInvocable && modelInvocable,
    nameOnly,
    off,
    shadowedBy: null,
  };
}

async function buildCatalog(
  workspace: CatalogWorkspace,
  find: (complain: ReportProblem) => FoundSkillFile[],
): Promise<Catalog> {
  const problems = new Set<string>();
  const files = find((problem) => problems.add(problem));
  const read = await readSkillFields(files, workspace.store, workspace.now());
  const found = read.map(({ file, fields }) => toSkill(file, fields));
  const skills = [...groupBy(found, ({ name }) => name)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, copies]) => {
      const findShadow = createShadowFinder(copies);
      return copies.map((skill) => ({ ...skill, shadowedBy: findShadow(skill)?.path ?? null }));
    });
  return { skills, problems: [...problems] };
}

/**
 * The user's skills and commands, enabled plugins', and those that load in these working folders. A folder that is
 * missing costs one file system call. Unless a file changed, nothing is parsed or written.
 */
export async function listSkills(workspace: CatalogWorkspace, projects: readonly string[]): Promise<Catalog> {
  return buildCatalog(workspace, (complain) =>
    AGENTS.flatMap((agent) => agent.findSkills(workspace.paths, projects, complain)),
  );
}

/** The skills of one `skills` folder and no others. */
export async function loadSkillsInFolder(workspace: CatalogWorkspace, folder: string): Promise<Catalog> {
  return buildCatalog(workspace, (complain) => findSkillsIn(workspace.paths, folder, complain));
}
