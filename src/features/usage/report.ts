import fs from 'node:fs';
import path from 'node:path';
import { readListingBudget } from '../../agents/claude/skills/listing-budget.ts';
import { readUsageCounters } from '../../agents/claude/usage-counters.ts';
import { listActiveAgents } from '../../agents/registry/agents.ts';
import { UserError } from '../../core/base/user-error.ts';
import { type HistorySpan, type InvocationCount, MAIN_AGENT } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { TeamUses } from '../../core/domain/team.ts';
import { resolveUserPath } from '../../core/system/paths.ts';
import { type Catalog, type CatalogWorkspace, loadSkillsInFolder } from '../../engine/catalog/catalog.ts';
import {
  describeDeniedProject,
  listDeniedProjects,
  withoutDeniedSkills,
} from '../../engine/catalog/identity/denied-projects.ts';
import {
  type LoadedSkillIndex,
  listStoredUses,
  loadLocalSkillIndex,
  loadSkillIndex,
} from '../../engine/catalog/identity/load-skill-index.ts';
import { buildSkillIndex } from '../../engine/catalog/identity/skill-index.ts';
import {
  listListingCounts,
  listLoadFailures,
  listRecordedAgents,
  loadHistorySpan,
} from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { classifyUsage, mergeObservedPeriods } from './classify.ts';
import { loadIndirectUses } from './indirect-uses.ts';
import type { UsageReport } from './types.ts';

export interface UsageHistory {
  readonly tallies: readonly InvocationCount[];
  readonly observed: HistorySpan;
}

export interface UsageOptions {
  /** By default the config's `staleDays`. */
  readonly days?: number;
  readonly allProjects?: boolean;
  /** Only the skills that this agent loads, and only its use of them. */
  readonly agent?: string;
  /** List this folder of skills and no others. */
  readonly skillsDir?: string;
  /** Uses to count instead of the stored ones, such as a telemetry file's. */
  readonly history?: UsageHistory;
  /** The skills to list and their uses, when the caller has loaded them. */
  readonly index?: LoadedSkillIndex;
  /** Returns the team's use of the listed skills, or undefined to count only this machine's. */
  readonly askTeam?: (skills: readonly Skill[]) => Promise<TeamUses | undefined>;
}

type UsageWorkspace = CatalogWorkspace & Pick<Workspace, 'config'>;

const NO_HISTORY: HistorySpan = { from: null, to: null, sessions: 0 };

/** A mistyped folder must fail, or it would look like a library with no problems. */
async function listSkillsInFolder(workspace: UsageWorkspace, folder: string): Promise<Catalog> {
  const catalog = await loadSkillsInFolder(workspace, folder);
  if (catalog.skills.length > 0) return catalog;
  throw new UserError(
    [fs.existsSync(folder) ? `${folder} holds no skills.` : `${folder} does not exist.`, ...catalog.problems].join(
      '\n',
    ),
    'Give --skills-dir a folder whose subfolders each hold a SKILL.md, such as .claude/skills.',
  );
}

async function loadListedSkills(
  workspace: UsageWorkspace,
  only: string | null,
  { history, allProjects }: UsageOptions,
): Promise<LoadedSkillIndex> {
  const uses = history?.tallies ?? listStoredUses(workspace);
  if (only === null) return (allProjects ? loadSkillIndex : loadLocalSkillIndex)(workspace, uses);
  const { skills, problems } = await listSkillsInFolder(workspace, only);
  return { ...buildSkillIndex(workspace, skills, uses), problems };
}

/** Which installed skills are dead, stale or active. `problems` are sentences on what could not be read. */
export async function buildUsageReport(
  workspace: UsageWorkspace,
  options: UsageOptions = {},
): Promise<{ report: UsageReport; problems: string[] }> {
  const { paths, store } = workspace;
  const { agent } = options;
  const observed = options.history?.observed ?? (store ? loadHistorySpan(store, agent) : NO_HISTORY);
  const only = options.skillsDir === undefined ? null : resolveUserPath(paths, options.skillsDir);
  const index = options.index ?? (await loadListedSkills(workspace, only, options));
  const skills = index.installed.filter(({ agents }) => agent === undefined || only !== null || agents.includes(agent));
  const problems = [...index.problems];
  const isOther = (id: string = MAIN_AGENT): boolean => id !== MAIN_AGENT;
  const hasOtherAgent =
    listActiveAgents(paths, workspace.config).length > 1 ||
    index.used.some(({ uses }) => uses.some((use) => isOther(use.agent)));
  // Counters, failed loads and uses that are no invocations are all Claude Code's.
  const mainStore = isOther(agent) ? null : store;

  const denied = options.allProjects ? listDeniedProjects(index) : [];
  problems.push(...denied.map(describeDeniedProject).map(({ message, remedy }) => `${message} ${remedy}`));

  const team = await options.askTeam?.(skills);
  const evidence = {
    team,
    agent,
    recordedAgents: store && hasOtherAgent ? listRecordedAgents(store) : undefined,
    index: denied.length > 0 ? withoutDeniedSkills(index) : index,
    observed,
    findIndirectUse: loadIndirectUses({ ...workspace, store: mainStore }, index),
    maxDescription: readListingBudget(paths).description,
    offers: store ? listListingCounts(store) : [],
    failures: mainStore ? listLoadFailures(mainStore) : [],
    counters: mainStore ? readUsageCounters(paths.claudeJson, (problem) => problems.push(problem)) : [],
  };
  const days = options.days ?? workspace.config.staleDays;
  const generatedAt = workspace.now();
  const report = {
    ...classifyUsage(skills, evidence, days, generatedAt),
    generatedAt,
    days,
    ...(agent !== undefined && { agent }),
    observed: mergeObservedPeriods(observed, team),
    team: team ? { machines: team.machines } : null,
    telemetryFile: paths.telemetry,
    transcripts: store ? paths.transcripts : null,
    skillsDir: only ?? path.join(paths.claude, 'skills'),
  };
  return { report, problems };
}
