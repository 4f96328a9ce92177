import { AsyncLocalStorage } from 'node:async_hooks';
import { toPeriod } from '../core/base/time.ts';
import type * as Results from '../core/domain/results.ts';
import { resolveUserPath } from '../core/system/paths.ts';
import { onFileWritten } from '../core/system/written-files.ts';
import { listOwnInvocations } from '../engine/catalog/identity/own-records.ts';
import { resolveSkill } from '../engine/catalog/resolve-skill.ts';
import { openJudge } from '../engine/llm/open-judge.ts';
import { listInvocations } from '../engine/store/invocations.ts';
import type { Workspace } from '../engine/store/workspace.ts';
import { assessSkill } from '../features/assess/assess.ts';
import { planSkillSecondLooks } from '../features/assess/plan-second-looks.ts';
import { resolveAssessmentTarget } from '../features/assess/target.ts';
import { assessmentToJson } from '../features/assess/view/json.ts';
import { runAudit } from '../features/audit/audit.ts';
import { auditToJson } from '../features/audit/view/json.ts';
import { addDeclineBattle } from '../features/battle/decline/add-to-assessment.ts';
import { diagnoseAllSkills } from '../features/diagnose/diagnose-all.ts';
import { takeSecondLooks } from '../features/diagnose/second-look/ask.ts';
import { overviewToJson } from '../features/diagnose/view/json.ts';
import { listRuns } from '../features/history/list-runs.ts';
import { toInvocationJson } from '../features/history/view/json.ts';
import { filterByRules, lintRequestedSkills } from '../features/lint/run-lint.ts';
import { lintJson } from '../features/lint/view/json.ts';
import { parseTeamUrl } from '../features/team/address.ts';
import { costJson } from '../features/usage/view/cost.ts';
import { usageJson } from '../features/usage/view/json.ts';
import type { SkillHealth } from './api.ts';
import type { Host } from './host.ts';
import { parseArgument, SCHEMAS } from './options.ts';
import { reportCost, reportUsage } from './usage.ts';

export interface LibraryHost extends Host {
  /** As `openToRead`, for work that stores its result. `problems` name the files that could not be read. */
  openToWrite(): Promise<{ readonly workspace: Workspace; readonly problems: readonly string[] }>;
}

export async function usage(host: Host, options: unknown = {}): Promise<Results.UsageResult | Results.UsageCostResult> {
  if (options instanceof Object && 'cost' in options && options.cost)
    return costJson(await reportCost(host, parseArgument('usage', SCHEMAS.cost, options)));
  const { report, problems } = await reportUsage(host, parseArgument('usage', SCHEMAS.usage, options));
  for (const problem of problems) host.warn(problem);
  return usageJson(report);
}

/** For a method whose first argument, a skill, may be left out. */
function splitArguments(name: string, [first, second]: readonly unknown[]): [string | undefined, unknown] {
  if (first === undefined || (typeof first === 'object' && second === undefined))
    return [undefined, first ?? second ?? {}];
  return [parseArgument(name, SCHEMAS.skill, first), second ?? {}];
}

export async function history(host: Host, ...given: readonly unknown[]): Promise<Results.RunResult[]> {
  const [skill, options] = splitArguments('history', given);
  const flags = parseArgument('history', SCHEMAS.history, options);
  const filter = { ...flags, ...toPeriod(flags) };
  const workspace = await host.openToRead();
  const { store, config } = workspace;
  const invocations = skill ? listOwnInvocations(store, await resolveSkill(workspace, skill)) : listInvocations(store);
  return listRuns(workspace, invocations, filter).runs.map((run) => toInvocationJson(run, config.prices));
}

export async function assess(
  host: LibraryHost,
  ...given: readonly unknown[]
): Promise<Results.AssessResult | Results.OverviewResult> {
  const [skill, options] = splitArguments('assess', given);
  if (skill === undefined) {
    const flags = parseArgument('assess', SCHEMAS.overview, options);
    return overviewToJson(await diagnoseAllSkills(await host.openToRead(), { ...toPeriod(flags), agent: flags.agent }));
  }
  const flags = parseArgument('assess', SCHEMAS.assess, options);
  const costPeriod = toPeriod(flags);
  const assertions = flags.assertions && resolveUserPath(host.paths, flags.assertions);
  const { workspace } = await host.openToWrite();
  const target = await resolveAssessmentTarget(workspace, skill);
  const { judge } = openJudge(workspace, flags);
  const settings = { ...flags, judge, assertions, costPeriod };
  if (flags.secondLook) {
    const planned = await planSkillSecondLooks(workspace, target, settings);
    const { failure } = await takeSecondLooks(workspace.store, judge, planned);
    if (failure !== null) host.warn(`The second look stopped early. ${failure}`);
  }
  const assessment = await assessSkill(workspace, target, settings);
  return assessmentToJson(await addDeclineBattle(workspace, target, assessment, host.warn));
}

export async function lint(host: Host, paths: unknown = [], options: unknown = {}): Promise<Results.LintResult> {
  const places = parseArgument('lint', SCHEMAS.paths, paths);
  const { pluginDir = [], rule } = parseArgument('lint', SCHEMAS.lint, options);
  const report = await lintRequestedSkills(host.paths, places, pluginDir, host.warn);
  return lintJson(rule ? filterByRules(report, rule) : report);
}

/** Each audit lists its own files, whatever other calls write meanwhile. */
const writtenByAudit = new AsyncLocalStorage<Set<string>>();
onFileWritten((file) => writtenByAudit.getStore()?.add(file));

export async function audit(host: LibraryHost, options: unknown = {}): ReturnType<SkillHealth['audit']> {
  const flags = parseArgument('audit', SCHEMAS.audit, options);
  const period = toPeriod(flags);
  if (flags.team) parseTeamUrl(host.paths);
  const { workspace, problems } = await host.openToWrite();
  const written = new Set<string>();
  const result = await writtenByAudit.run(written, () =>
    runAudit(workspace, { ...flags, ...period, problems, capUsd: flags.budget }),
  );
  if (result.ran && result.audit.team?.warning) host.warn(result.audit.team.warning);
  return { ...auditToJson(result), written: [...written] };
}
