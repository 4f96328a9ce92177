import { listedDescription, parseFrontmatter } from '../../../agents/claude/skills/frontmatter.ts';
import type { Execution, RunSpan } from '../../../core/domain/execution.ts';
import type { InvocationRoute } from '../../../core/domain/invocation.ts';
import { revisionBody } from '../../../core/domain/revision.ts';
import type { Suite } from '../../../core/domain/suite.ts';
import { redactAll } from '../../../core/redact/redact.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { readText } from '../../../core/system/read-text.ts';
import { loadSkillIndex, toIndexedSkill } from '../../../engine/catalog/identity/load-skill-index.ts';
import { locateSkill } from '../../../engine/catalog/locate-skill.ts';
import { findAllIncidents } from '../../../engine/incidents/stored-incidents.ts';
import { loadExecution } from '../../../engine/store/executions.ts';
import { listInvocations } from '../../../engine/store/invocations.ts';
import { listRevisions } from '../../../engine/store/revisions.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { findMemoryCorrections } from '../../assess/memory-corrections.ts';
import { type AssessmentTarget, loadTargetRuns, resolveAssessmentTarget } from '../../assess/target.ts';

const MAX_EXECUTIONS = 50;
const MAX_OTHER_REQUESTS = 300;

/** The skill that a suite is drafted for. */
export interface DraftTarget extends AssessmentTarget {
  /** The SKILL.md of a folder that is not installed. */
  readonly uninstalledFile?: string;
}

export interface PastRun extends Execution {
  readonly route: InvocationRoute;
}

/** Everything that a draft is based on, with secrets redacted. */
export interface DraftInputs {
  readonly name: string;
  /** Empty for a skill that is only in the history. */
  readonly description: string;
  readonly body: string;
  /** Newest first. */
  readonly runs: readonly PastRun[];
  /** Requests for which the model chose another skill, and not this one. */
  readonly otherSkillRequests: readonly string[];
  /** Corrections in memory files. */
  readonly memories: readonly string[];
  readonly turns: RunSpan;
  /** The suite that the draft adds to. */
  readonly existing: Suite | null;
}

/** Accepts the name of a skill that is installed or only in the history, or the path of any skill's folder. */
export async function resolveDraftTarget(workspace: Workspace, typed: string): Promise<DraftTarget> {
  if (!/.[/\\]|^\.\.?$|\.(md|skill)$/i.test(typed)) return resolveAssessmentTarget(workspace, typed);
  const { name, file, folder, skill } = await locateSkill(workspace, typed);
  const index = await loadSkillIndex(workspace);
  if (skill) return toIndexedSkill(index, skill);
  const identity = index.identify({ skill: name, folder, project: null });
  // A folder that never ran may be the source of a skill that did.
  const ran = identity.uses.length > 0 ? identity : index.used.find((other) => other.name === name && !other.skill);
  return { ...(ran ?? identity), name, skill, uninstalledFile: file, index };
}

export async function loadDraftInputs(
  workspace: Workspace,
  target: DraftTarget,
  { starter, existing }: { readonly starter: Suite | null; readonly existing: Suite | null },
): Promise<DraftInputs> {
  const turns = (existing ?? starter)?.turns ?? 'auto';
  const { store, paths } = workspace;
  const { name, skill, uninstalledFile } = target;
  const load = (id: string): Execution[] => {
    const execution = loadExecution(store, id, { turns, now: workspace.now() });
    return execution && execution.ended !== 'running'
      ? [{ ...execution, incidents: findAllIncidents(store, execution, turns).incidents }]
      : [];
  };
  const own = loadTargetRuns(workspace, target);
  const invocations = listInvocations(store);
  const routes = new Map(invocations.map(({ id, route }) => [id, route]));
  const runs = [...own.values()]
    .filter(({ gradable }) => gradable)
    .slice(-MAX_EXECUTIONS)
    .reverse()
    .flatMap(({ id }) => load(id))
    .map((execution) => ({ ...execution, route: routes.get(execution.id) ?? 'preload' }));

  // Only a session that never loaded this skill shows that a request was not for it.
  const sessions = new Set(
    invocations.filter((each) => own.has(each.id) || target.names.includes(each.skill)).map(({ session }) => session),
  );
  // A project's suite is committed with it, and must not carry requests made in other projects.
  const isInScope = (project: string | null): boolean => {
    if (uninstalledFile) return project !== null && isWithin(project, uninstalledFile) && project !== paths.home;
    return skill?.scope !== 'project' || (project !== null && target.index.isInProject(skill.owner, project));
  };
  const otherSkillRequests = invocations
    .filter(({ project }) => isInScope(project))
    .filter(({ route, captured, session }) => route === 'model' && captured && !sessions.has(session))
    .slice(0, MAX_OTHER_REQUESTS)
    .flatMap(({ id }) => load(id).map(({ request }) => request));

  const file = skill?.path ?? uninstalledFile;
  const onDisk = file && readText(file);
  const front = onDisk ? parseFrontmatter(onDisk) : null;
  const text = front?.body ?? listRevisions(store, name, 1).at(-1)?.body ?? '';
  const listed = skill?.description ?? (front ? listedDescription(front) : '');
  const [description = '', body = ''] = await redactAll([listed, revisionBody(text)]);
  const memories = (await findMemoryCorrections(paths, target, own.values())).map((memory) => memory.text);
  return { name, description, body, runs, otherSkillRequests, memories, turns, existing };
}
