import type { FoundSkillFile } from '../../agents/agent.ts';
import type { ReportProblem } from '../../agents/claude/settings/json-file.ts';
import { findSkillsIn } from '../../agents/claude/skills/find-skills.ts';
import { listActiveAgents } from '../../agents/registry/agents.ts';
import { groupBy } from '../../core/base/maps.ts';
import { MAIN_AGENT } from '../../core/domain/invocation.ts';
import type { Skill, SkillFields } from '../../core/domain/skill.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../store/workspace.ts';
import { createShadowFinder } from './match-installed-skill.ts';
import { canonicalName, readSkillFields } from './read-skill-fields.ts';
import { joinSharedSkills } from './shared-skills.ts';

export interface Catalog {
  /** Sorted by name. */
  readonly skills: Skill[];
  /** Messages about files that could not be read. */
  readonly problems: string[];
}

/** A workspace, or one with no store, for a listing that stores nothing. */
export type CatalogWorkspace = Pick<Workspace, 'paths' | 'now'> &
  Partial<Pick<Workspace, 'config'>> & { readonly store: Store | null };

function listAliases(file: FoundSkillFile, name: string, title: string | null): string[] {
  const prefix = file.scope === 'plugin' || file.scope === 'synced' ? name.slice(0, name.indexOf(':') + 1) : '';
  const bare = [file.name.slice(prefix.length), ...(title && file.kind === 'skill' ? [title] : [])];
  const aliases = [...bare.flatMap((alias) => [alias, prefix + alias]), ...(file.aliases ?? [])];
  return [...new Set(aliases)].filter((alias) => alias !== name);
}

type AgentSkillFile = FoundSkillFile & { readonly agent: string };

function toSkill(file: AgentSkillFile, parsed: SkillFields): Skill {
  const fields = file.interpretFields?.(parsed) ?? parsed;
  const { scope, owner, kind, path, folder, realPath, since } = file;
  const { title, ...declared } = fields;
  const name = canonicalName(file, fields);
  const { modelInvocable, nameOnly, off } = file.restrictions(name);
  return {
    name,
    aliases: listAliases(file, name, title),
    agents: [file.agent],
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
  find: (complain: ReportProblem) => Promise<AgentSkillFile[]>,
): Promise<Catalog> {
  const problems = new Set<string>();
  const files = await find((problem) => problems.add(problem));
  const read = await readSkillFields(files, workspace.store, workspace.now());
  const found = joinSharedSkills(read.map(({ file, fields }) => toSkill(file, fields)));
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
  const { paths, config } = workspace;
  return buildCatalog(workspace, async (complain) => {
    const found = listActiveAgents(paths, config).map(async (agent) =>
      (await agent.findSkills(paths, projects, complain)).map((file) => ({ ...file, agent: agent.id })),
    );
    return (await Promise.all(found)).flat();
  });
}

/** The skills of one `skills` folder and no others. */
export async function loadSkillsInFolder(workspace: CatalogWorkspace, folder: string): Promise<Catalog> {
  return buildCatalog(workspace, async (complain) =>
    findSkillsIn(workspace.paths, folder, complain).map((file) => ({ ...file, agent: MAIN_AGENT })),
  );
}
