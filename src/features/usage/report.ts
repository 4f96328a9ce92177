import fs from 'node:fs';
import path from 'node:path';
import { inMainCheckout } from '../../agents/claude/project-folders.ts';
import { readUsageCounters } from '../../agents/claude/usage-counters.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Observed, Tally } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { TeamUses } from '../../core/domain/team.ts';
import { placeTyped } from '../../core/system/paths.ts';
import { type Catalog, type CatalogWorkspace, listSkills, listSkillsIn } from '../../engine/catalog/catalog.ts';
import {
  listLoadFailures,
  listOffers,
  listProjects,
  observedWindow,
  tallyInvocations,
} from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { classify, observedWith } from './classify.ts';
import { nestedProjects, placeUses } from './attribute-uses.ts';
import type { UsageReport } from './types.ts';

export interface History {
  readonly tallies: readonly Tally[];
  readonly observed: Observed;
}

export interface UsageOptions {
  /** By default the config's `staleDays`. */
  readonly days?: number;
  readonly allProjects?: boolean;
  /** List this folder of skills and no others. */
  readonly skillsDir?: string;
  /** Uses to count instead of the stored ones, such as a telemetry file's. */
  readonly history?: History;
  /** Returns the team's use of the listed skills, or undefined to count only this machine's. */
  readonly askTeam?: (skills: readonly Skill[]) => Promise<TeamUses | undefined>;
}

type UsageWorkspace = CatalogWorkspace & Pick<Workspace, 'config'>;

const NO_HISTORY: History = { tallies: [], observed: { from: null, to: null, sessions: 0 } };

/** A mistyped folder must fail, or it would look like a library with no problems. */
async function listSkillsInFolder(workspace: UsageWorkspace, folder: string): Promise<Catalog> {
  const catalog = await listSkillsIn(workspace, folder);
  if (catalog.skills.length > 0) return catalog;
  throw new UserError(
    [fs.existsSync(folder) ? `${folder} holds no skills.` : `${folder} does not exist.`, ...catalog.problems].join(
      '\n',
    ),
    'Give --skills-dir a folder whose subfolders each hold a SKILL.md, such as .claude/skills.',
  );
}

function listWorkingFolders({ paths, store }: UsageWorkspace, tallies: readonly Tally[], all: boolean): string[] {
  const here = [paths.cwd, ...nestedProjects(tallies, paths.cwd)];
  if (!all) return here;
  const recorded = new Set([...(store ? listProjects(store) : []), ...tallies].flatMap(({ project }) => project ?? []));
  const existing = [...recorded].filter((project) => fs.existsSync(project));
  return [...here, ...existing.flatMap((project) => [inMainCheckout(project), ...nestedProjects(tallies, project)])];
}

/** Which installed skills are dead, stale or active. `problems` are sentences on what could not be read. */
export async function usageReport(
  workspace: UsageWorkspace,
  options: UsageOptions = {},
): Promise<{ report: UsageReport; problems: string[] }> {
  const { paths, store } = workspace;
  const { tallies, observed } =
    options.history ??
    (store
      ? { tallies: tallyInvocations(store, paths.claude + path.sep), observed: observedWindow(store) }
      : NO_HISTORY);
  const only = options.skillsDir === undefined ? null : placeTyped(paths, options.skillsDir);
  const { skills, problems } = await (only === null
    ? listSkills(workspace, listWorkingFolders(workspace, tallies, options.allProjects ?? false))
    : listSkillsInFolder(workspace, only));

  const team = await options.askTeam?.(skills);
  const evidence = {
    team,
    ...placeUses(skills, tallies),
    observed,
    offers: store ? listOffers(store) : [],
    failures: store ? listLoadFailures(store) : [],
    counters: store ? readUsageCounters(paths.claudeJson, (problem) => problems.push(problem)) : [],
  };
  const days = options.days ?? workspace.config.staleDays;
  const generatedAt = workspace.now();
  const report = {
    ...classify(skills, evidence, days, generatedAt),
    generatedAt,
    days,
    observed: observedWith(observed, team),
    team: team ? { machines: team.machines } : null,
    telemetryFile: paths.telemetry,
    transcripts: store ? paths.transcripts : null,
    skillsDir: only ?? path.join(paths.claude, 'skills'),
  };
  return { report, problems };
}
