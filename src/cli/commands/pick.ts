import type { Command } from 'commander';
import { UserError } from '../../core/base/user-error.ts';
import { BASELINE } from '../../core/domain/trial.ts';
import { EQUAL_WEIGHTS, type ScoreWeights } from '../../core/domain/trial-score.ts';
import { toSingleLine } from '../../core/text/terminal.ts';
import type { Model } from '../../engine/llm/model.ts';
import { openJudge } from '../../engine/llm/open-judge.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findOrCreateBattle, loadBattleTasks } from '../../features/battle/manual-battle.ts';
import { saveTasksForSkill, toSkillPlace } from '../../features/battle/saved-tasks.ts';
import { battleToJson } from '../../features/battle/view/json.ts';
import { findLocalCandidates, loadCandidateContenders } from '../../features/pick/candidates.ts';
import { looksLikeGitSource } from '../../features/pick/git-source.ts';
import type { PickProblem, PickProgress } from '../../features/pick/pick.ts';
import { findUnusedTasksPath, loadPickProgress, savePickProgress } from '../../features/pick/progress.ts';
import { renderPickStep } from '../../features/pick/view/pick.ts';
import { paths, stderrTerminal } from '../environment.ts';
import { parseWeights, toBattleSettings, WEIGHTS_HELP } from '../flags/battle.ts';
import { addPickFlags, type PickFlags } from '../flags/pick.ts';
import { chooseCandidates } from '../pick/candidates.ts';
import { offerToFitCap } from '../pick/fit-to-cap.ts';
import { confirmGroundTruth } from '../pick/ground-truth.ts';
import { askForProblem } from '../pick/problem.ts';
import { askUntilValid, askYesNo, say } from '../pick/questions.ts';
import { gatherTasks, type TaskContext } from '../pick/tasks.ts';
import { confirmAndRunBattle } from '../steps/run-battle.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { canAsk } from '../terminal/ask.ts';
import { note, printJson } from '../terminal/output.ts';

/** More skills than this, as in a whole folder, do not say which job is meant. */
const MAX_SKILLS_TO_INFER_PROBLEM = 4;

async function findPickToResume(flags: PickFlags): Promise<PickProgress | null> {
  if (flags.resume && flags.new)
    throw new UserError('--resume and --new contradict each other.', 'Give one of the two.');
  const saved = flags.new ? null : loadPickProgress(paths);
  if (flags.resume) {
    if (saved) return saved;
    throw new UserError(`No pick was started in ${paths.cwd}.`, 'Run it where you started, or leave out --resume.');
  }
  if (!saved || saved.step === 'done') return null;
  const about = `the unfinished pick for "${toSingleLine(saved.problem.text, 80)}"`;
  if (canAsk()) return (await askYesNo(`Go on with ${about}?`, true)) ? saved : null;
  // Starting again without asking would pay for drafts twice.
  throw new UserError(`There is no terminal to ask whether to go on with ${about}.`, 'Answer with --resume or --new.');
}

/** When skills are named as arguments, their descriptions give the problem, and the user is not asked for it. */
async function inferProblem(workspace: Workspace, typed: readonly string[]): Promise<Partial<PickProblem>> {
  const own = typed.filter((source) => !looksLikeGitSource(source));
  const named = (await Promise.all(own.map((source) => findLocalCandidates(workspace, source)))).flat();
  if (named.length === 0 || named.length > MAX_SKILLS_TO_INFER_PROBLEM) return {};
  const jobs = new Set(named.map(({ description }) => toSingleLine(description, 160)));
  return { text: `Find the best skill for this job: ${[...jobs].join(' / ')}` };
}

function readWeights(answer: string): ScoreWeights | null {
  try {
    return /^(no?)?$/i.test(answer) ? EQUAL_WEIGHTS : parseWeights(answer);
  } catch {
    return null;
  }
}

/** Weights apply only to what a judge grades, so there is no question without one. */
async function askForWeights(flags: PickFlags, judge: Model): Promise<ScoreWeights | undefined> {
  if (flags.weights || flags.yes || !canAsk() || (await judge.payer()) === null) return flags.weights;
  say('Each run is scored on every fact (truth), and on completeness, clarity and its handling of uncertainty.');
  return askUntilValid(
    'Should any count for more, such as truth=3? (Enter keeps them equal)',
    readWeights,
    WEIGHTS_HELP,
  );
}

async function runPickBattle(workspace: Workspace, context: TaskContext): Promise<void> {
  const { flags, progress, judge, budget } = context;
  note(renderPickStep(stderrTerminal, 'The battle'));
  const tasks = loadBattleTasks(progress.tasksFile);
  const skills = await loadCandidateContenders(workspace, progress.candidates);
  // A download gets the tasks only if it wins and is installed.
  const own = flags.dryRun
    ? []
    : skills.filter(({ source }) => !progress.candidates.some(({ origin }) => origin === source));
  for (const skill of own) saveTasksForSkill(paths, toSkillPlace(skill), paths.cwd, tasks);
  const given = await findOrCreateBattle(workspace, {
    ...tasks,
    contenders: flags.baseline ? [...skills, BASELINE] : skills,
    problem: progress.problem.text,
    copiedFrom: progress.copiedFrom,
    settings: toBattleSettings({ ...flags, weights: await askForWeights(flags, judge) }),
    fresh: flags.fresh,
  });
  const fitted = await offerToFitCap(workspace, context, given);
  const { battle } = await confirmAndRunBattle(workspace, fitted, { ...flags, judge, budget });
  if (battle.status === 'done') savePickProgress(paths, { ...progress, step: 'done' });
  if (flags.json) printJson(battleToJson(battle));
}

async function run(typed: readonly string[], flags: PickFlags): Promise<void> {
  const earlier = await findPickToResume(flags);
  const workspace = await openSyncedWorkspace();
  const { judge, budget } = openJudge(workspace, flags);
  const known = earlier?.problem ?? (flags.problem ? {} : await inferProblem(workspace, typed));
  const problem = await askForProblem(flags, known);
  const fresh = { candidates: [], tasksFile: findUnusedTasksPath(workspace), step: 'candidates' } as const;
  const copiedFrom = flags.suite ?? earlier?.copiedFrom;
  const start = savePickProgress(paths, { ...(earlier ?? fresh), problem, copiedFrom });
  try {
    const progress = await chooseCandidates(workspace, flags, typed, start);
    const context = { flags, progress, judge, budget };
    await confirmGroundTruth(context, await gatherTasks(context));
    await runPickBattle(workspace, { ...context, progress: savePickProgress(paths, { ...progress, step: 'battle' }) });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const saved = 'Your answers so far are saved. Go on with: skill-health pick --resume';
    throw new UserError(error.message, `${error.hint}\n${saved}`.trim());
  }
}

export function define(command: Command): void {
  command
    .description('find the best skill for a problem, guided from the first question to a battle')
    .argument('[candidates...]', 'installed skills, paths or git URLs');
  addPickFlags(command).action(run);
}
