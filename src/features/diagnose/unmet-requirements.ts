import { findTool } from '../../agents/registry/tools.ts';
import { memoize } from '../../core/base/memoize.ts';
import { MAX_TIME } from '../../core/base/time.ts';
import type { Incident } from '../../core/domain/incident.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import { listRequirements, type Requirement } from '../../engine/incidents/skill-text/requirements.ts';
import { loadExecution } from '../../engine/store/executions.ts';
import { listSkillsLoadedBefore, listStoredRuns } from '../../engine/store/run-summaries.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { type DiagnosedRun, ranItsCourse } from './group-incidents.ts';
import { findPassage, readPassage } from './passage.ts';
import type { SkillTexts } from './skill-texts.ts';

/** One run may not reach the step. "Never" is said of at least this many, and of at most the latest few. */
const MIN_RUNS = 3;
const MAX_RUNS = 10;

/** Everything that could have brought in a skill or an agent: the session's loads, and the run's calls that may name one. */
function describeLoads({ store, now }: Pick<Workspace, 'store' | 'now'>, id: string): string {
  const stored = listStoredRuns(store, [id]);
  const inSession = stored.flatMap((run) => listSkillsLoadedBefore(store, { ...run, at: MAX_TIME }));
  const calls = (loadExecution(store, id, { turns: 'auto', now: now() })?.steps ?? []).flatMap((step) =>
    step.kind === 'tool' && ['skill', 'sub-agent', 'read'].includes(findTool(step.name)?.kind ?? '')
      ? JSON.stringify(step.input)
      : [],
  );
  return [...inSession, ...calls].join('\n');
}

function toIncident({ name, line }: Requirement): Incident {
  return {
    ...{ kind: 'skipped', step: 0, quote: '', byUser: false, subject: name, cause: `skipped:${name}` },
    ...{ trouble: false, certain: false, source: { file: null, line }, own: true },
  };
}

/** Adds an incident for each skill or agent that the text requires and no recent run loaded. No single run can show that. */
export function addUnmetRequirements(
  workspace: Pick<Workspace, 'store' | 'now'>,
  skill: string,
  texts: SkillTexts,
  runs: readonly DiagnosedRun[],
): readonly DiagnosedRun[] {
  if (runs.length < MIN_RUNS) return runs;
  const loadsOf = memoize((id: string) => describeLoads(workspace, id));
  const added = new Map<DiagnosedRun, Incident[]>();
  for (const requirement of listRequirements(skill, texts.revision(runs.at(-1)?.revision ?? null) ?? [])) {
    const passage = readPassage([], requirement.line);
    const hasLine = memoize((revision: string | null) => findPassage(texts.revision(revision) ?? [], passage) !== null);
    const latest = runs.filter(({ revision }) => hasLine(revision)).slice(-MAX_RUNS);
    if (latest.filter(ranItsCourse).length < MIN_RUNS) continue;
    if (latest.some(({ id }) => loadsOf(id).includes(withoutPluginPrefix(requirement.name)))) continue;
    for (const run of latest) added.set(run, [...(added.get(run) ?? run.incidents), toIncident(requirement)]);
  }
  return runs.map((run) => (added.has(run) ? { ...run, incidents: added.get(run) ?? [] } : run));
}
