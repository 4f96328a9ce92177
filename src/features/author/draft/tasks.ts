import { formatLocalDate } from '../../../core/base/time.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { REDACTED } from '../../../core/redact/redact.ts';
import { findRunProject } from '../../../engine/store/escalations.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { findRunCommit } from '../../battle/decline/draft-tasks.ts';
import { listRunTroubles } from './complaints.ts';
import type { DraftInputs, DraftTarget, PastRun } from './inputs.ts';
import type { DraftTask } from './result.ts';
import { hideHome, isFollowUp } from './trigger-prompts.ts';

const MAX_TASKS = 5;
const MAX_PROMPT_LENGTH = 2000;

/** What the user asked for. Empty if they typed the skill alone, and null if it makes no sense outside its session. */
function readRequest({ request, requestBy, route, incidents = [] }: PastRun): string | null {
  const asked = (route === 'typed' ? request.replace(/^\s*\/\S+/, '') : request).trim();
  const isUsable = !requestBy && asked.length <= MAX_PROMPT_LENGTH && !asked.includes(REDACTED);
  if (!isUsable || incidents.some(({ kind }) => kind === 'misfit')) return null;
  return route === 'typed' || (asked !== '' && !isFollowUp(asked)) ? asked : null;
}

/** A commit means something only in a suite that lives in the run's own repository. */
async function findCommit({ store, paths }: Workspace, { skill }: DraftTarget, run: PastRun): Promise<string | null> {
  const project = skill?.scope === 'project' ? findRunProject(store, run.id) : null;
  const commit = project && project === skill?.owner ? await findRunCommit(paths, project, run) : null;
  return commit?.certain ? commit.id : null;
}

/** Unconfirmed tasks from real runs, those with trouble first, with no request twice and none that the suite has. */
export async function draftTasks(workspace: Workspace, target: DraftTarget, inputs: DraftInputs): Promise<DraftTask[]> {
  const { runs, description, existing } = inputs;
  const hadTrouble = (run: PastRun): boolean => listRunTroubles(run).length > 0;
  const known = existing?.tasks ?? [];
  const room = MAX_TASKS - known.filter(({ confirmed }) => !confirmed).length;
  const tasks: DraftTask[] = [];
  for (const run of runs.toSorted((a, b) => Number(hadTrouble(b)) - Number(hadTrouble(a)))) {
    const asked = readRequest(run);
    const id = `run-${shortId(run.id)}`;
    const prompt = asked === null ? '' : hideHome(asked || description, workspace.paths.home);
    const isKnown = [...known, ...tasks].some((task) => task.id === id || task.prompt === prompt);
    if (prompt === '' || isKnown || tasks.length >= room) continue;
    const notes = [
      `A real request from ${formatLocalDate(run.at)}${hadTrouble(run) ? ', whose run had trouble' : ''}: skill-health show ${shortId(run.id)}`,
      ...(asked === '' ? ["The skill was typed alone, so the prompt is the skill's description. Rewrite it."] : []),
    ];
    tasks.push({ id, prompt, commit: await findCommit(workspace, target, run), notes });
  }
  return tasks;
}
