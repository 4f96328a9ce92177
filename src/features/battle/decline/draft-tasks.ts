import fs from 'node:fs';
import path from 'node:path';
import { digest } from '../../../core/base/digest.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import { type Assessment, listFailingExecutions } from '../../../core/domain/assessment.ts';
import type { Escalation } from '../../../core/domain/escalation.ts';
import type { Execution } from '../../../core/domain/execution.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { REDACTED } from '../../../core/redact/redact.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { toSingleLine } from '../../../core/text/terminal.ts';
import { describeSuiteSchema } from '../../../engine/catalog/schema-files.ts';
import { findRunProject } from '../../../engine/store/escalations.ts';
import { loadExecution } from '../../../engine/store/executions.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { readGit } from '../../../engine/trials/checkout.ts';
import { editTaskFile, loadTaskFile, type WrittenTask } from '../task-file.ts';

const MAX_REFLOG_ENTRIES = 20_000;

interface StartCommit {
  readonly id: string;
  /** True if from the reflog. Otherwise it is the branch's last commit by date, which a pull or rebase can falsify. */
  readonly certain: boolean;
}

interface Reflog {
  readonly readAt: number;
  /** Newest first. Null outside a repository. */
  readonly moves: readonly { readonly id: string; readonly seconds: number }[] | null;
}

/** Cached by project, because an audit asks for every declining skill and past entries do not change. */
const reflogs = new Map<string, Reflog>();

async function readReflog(paths: Paths, project: string, at: number): Promise<Reflog> {
  const known = reflogs.get(project);
  if (known && at < known.readAt) return known;
  const readAt = Date.now();
  // HEAD@{date} would answer with the oldest entry for a time before it.
  const format = ['--date=unix', '--format=%H %gd'];
  const log = await readGit(paths, project, 'log', '--walk-reflogs', `-${MAX_REFLOG_ENTRIES}`, ...format, 'HEAD', '--');
  const lines = log === null ? null : [...log.matchAll(/^([0-9a-f]+) HEAD@\{(\d+)\}$/gm)];
  const reflog = { readAt, moves: lines?.map(([, id = '', seconds]) => ({ id, seconds: Number(seconds) })) ?? null };
  reflogs.set(project, reflog);
  return reflog;
}

/** What a project had checked out when a run began. It only reads, and gives null where git cannot tell. */
export async function findRunCommit(
  paths: Paths,
  project: string,
  { at, branch }: { readonly at: number; readonly branch: string | null },
): Promise<StartCommit | null> {
  const { moves } = await readReflog(paths, project, at);
  const seconds = Math.floor(at / 1000);
  const move = moves?.find((each) => each.seconds <= seconds);
  if (move) return { id: move.id, certain: true };
  if (moves === null || branch === null) return null;
  const last = ['-1', '--first-parent', `--before=@${seconds} +0000`];
  const dated = await readGit(paths, project, 'rev-list', ...last, `refs/heads/${branch}`, '--');
  return dated ? { id: dated, certain: false } : null;
}

const DRAFTS_PER_DECLINE = 5;
const DRAFTS_PER_FILE = 10;
/** Longer requests could make the drafts file exceed the size limit of a suite. */
const MAX_REQUEST_LENGTH = 20_000;

type SkillInProject = Pick<Escalation, 'skill' | 'project'>;

/** One file per skill and project, so that confirmed tasks are reused for later declines. */
export function draftTasksPath(paths: Paths, { skill, project }: SkillInProject): string {
  const folder = path.join(paths.state, 'battles', 'tasks', digest(project ?? '').slice(0, 8));
  return path.join(folder, `${encodeURIComponent(skill).replaceAll('%3A', '--')}.yaml`);
}

/** A battle runs in one project: of those that still exist, the one with the most failures. */
export function findProjectWithMostFailures({ store }: Workspace, assessment: Assessment): string | null {
  const projects = listFailingExecutions(assessment).flatMap((id) => findRunProject(store, id) ?? []);
  const failures = (project: string): number => projects.filter((other) => other === project).length;
  return [...new Set(projects)].sort((a, b) => failures(b) - failures(a)).find((each) => fs.existsSync(each)) ?? null;
}

/** Removes a leading /skill-name, which does not exist in a trial: the trial loads its contender itself. */
function stripSlashCommand(request: string, { name, aliases }: Skill): string {
  const [typed = '', command = ''] = /^\/(\S+)\s*/.exec(request.trim()) ?? [];
  return request.trim().slice([name, ...aliases].includes(command) ? typed.length : 0);
}

function buildDraftNotes(run: Execution, assessment: Assessment, asked: string, commit: StartCommit | null): string[] {
  const missed = assessment.assertions.filter(
    ({ id, evidence }) =>
      evidence.some(({ execution, outcome }) => execution === run.id && outcome === 'unmet') ||
      assessment.declines.some(({ assertion, failing }) => assertion === id && failing.includes(run.id)),
  );
  return [
    `From ${formatLocalDate(run.at)}. Read the run with: skill-health show ${shortId(run.id)}`,
    `Unmet: ${missed.map(({ text }) => text).join('; ')}`,
    run.next !== null && !run.next.startsWith('/') && `You said next: ${toSingleLine(run.next, 200)}`,
    asked === '' && "The skill was typed with no request, so the prompt is the skill's description. Rewrite it.",
    asked.includes(REDACTED) && `A secret was replaced by ${REDACTED}.`,
    commit === null && 'Git cannot tell which commit it started from.',
    commit?.certain === false && "The commit is a guess from the branch's dates.",
  ].filter((note) => note !== false);
}

/** Unconfirmed tasks from the runs that failed in a project, with no request twice. No model is called. */
export async function draftTasksFromFailures(
  { store, paths, now }: Workspace,
  skill: Skill,
  assessment: Assessment,
  project: string | null,
): Promise<WrittenTask[]> {
  const drafts: WrittenTask[] = [];
  for (const id of listFailingExecutions(assessment)) {
    if (drafts.length === DRAFTS_PER_DECLINE) break;
    const run =
      project === null || findRunProject(store, id) === project ? loadExecution(store, id, { now: now() }) : null;
    if (run === null || run.request.length > MAX_REQUEST_LENGTH) continue;
    const asked = stripSlashCommand(run.request, skill);
    const prompt = asked || skill.description;
    const commit = project === null ? null : await findRunCommit(paths, project, run);
    if (drafts.some((draft) => draft.prompt === prompt && draft.commit === commit?.id)) continue;
    const notes = buildDraftNotes(run, assessment, asked, commit);
    const start = commit && { commit: commit.id };
    drafts.push({ id: `run-${shortId(id)}`, prompt, ...start, truth: [], commands: [], confirmed: false, notes });
  }
  return drafts;
}

/** Adds the drafts that the file lacks, and changes nothing that is in it. */
export function saveDraftTasks(paths: Paths, place: SkillInProject, drafts: readonly WrittenTask[]): void {
  const file = draftTasksPath(paths, place);
  const existing = loadTaskFile(file);
  const isInFile = (draft: WrittenTask): boolean =>
    existing.some(
      ({ id, prompt, commit }) => id === draft.id || (prompt === draft.prompt && commit === (draft.commit ?? null)),
    );
  const put = drafts.filter((draft) => !isInFile(draft)).slice(0, Math.max(0, DRAFTS_PER_FILE - existing.length));
  const heading = [
    `Tasks for a battle over ${place.skill}, drafted from its real runs that failed.`,
    place.project === null
      ? 'Their project is gone, so trials start in an empty folder.'
      : `Project: ${place.project} (trials see only what was committed there)`,
    'A task runs only once you set "confirmed: true". Before you do:',
    '- prompt: make it stand alone, and be sure that it is safe to run many times',
    '- truth: list the facts that a right answer holds, if there are any',
    '- commands: list the shell commands that a trial may run, such as "npm test"',
    "The skill's own assertions are graded as well.",
  ];
  if (put.length > 0) editTaskFile(file, { heading: [describeSuiteSchema(paths, file), ...heading], put });
}
