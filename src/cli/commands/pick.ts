import type { Command } from 'commander';
import { UserError } from '../../core/base/user-error.ts';
import { BASELINE } from '../../core/domain/trial.ts';
import { oneLine } from '../../core/text/terminal.ts';
import { loadSuite } from '../../engine/catalog/suite-file.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { newBattle } from '../../features/battle/battles.ts';
import { stoppedTwin } from '../../features/battle/by-hand.ts';
import { battleJson } from '../../features/battle/view/battle-json.ts';
import { contendersOf, ownCandidates } from '../../features/pick/candidates.ts';
import { looksLikeGitSource } from '../../features/pick/git-source.ts';
import type { Problem, Progress } from '../../features/pick/pick.ts';
import { loadProgress, newTasksFile, saveProgress } from '../../features/pick/progress.ts';
import { renderStep } from '../../features/pick/view/pick.ts';
import { canAsk } from '../ask.ts';
import { settingsFrom } from '../battle-flags.ts';
import { conductBattle } from '../battle-flow.ts';
import { openCaughtUp } from '../caught-up.ts';
import { paths, sideTerminal } from '../environment.ts';
import { judgeFrom } from '../judge-flags.ts';
import { note, printJson } from '../output.ts';
import { settleCandidates } from '../pick/candidates.ts';
import { addPickFlags, type PickFlags } from '../pick/flags.ts';
import { settleProblem } from '../pick/problem.ts';
import { agrees } from '../pick/questions.ts';
import { gatherTasks, type Tasking } from '../pick/tasks.ts';
import { settleTruth } from '../pick/truth.ts';
import { settleWeights } from '../pick/weights.ts';

const MAX_DESCRIBING = 4;

async function earlierPick(flags: PickFlags): Promise<Progress | null> {
  if (flags.resume && flags.new)
    throw new UserError('--resume and --new contradict each other.', 'Give one of the two.');
  const saved = flags.new ? null : loadProgress(paths);
  if (flags.resume) {
    if (saved) return saved;
    throw new UserError(`No pick was started in ${paths.cwd}.`, 'Run it where you started, or leave out --resume.');
  }
  if (!saved || saved.step === 'done') return null;
  const about = `the unfinished pick for "${oneLine(saved.problem.text, 80)}"`;
  if (canAsk()) return (await agrees(`Go on with ${about}?`, true)) ? saved : null;
  // Starting again unasked would pay for drafts twice.
  throw new UserError(`There is no terminal to ask whether to go on with ${about}.`, 'Answer with --resume or --new.');
}

/** Someone who names skills at the start has no need of a diagnosis. */
async function problemFrom(workspace: Workspace, typed: readonly string[]): Promise<Partial<Problem>> {
  const own = typed.filter((source) => !looksLikeGitSource(source));
  const named = (await Promise.all(own.map((source) => ownCandidates(workspace, source)))).flat();
  // A folder of many skills does not say which job is meant.
  if (named.length === 0 || named.length > MAX_DESCRIBING) return {};
  const jobs = new Set(named.map(({ description }) => oneLine(description, 160)));
  return { text: `Find the best skill for this job: ${[...jobs].join(' / ')}` };
}

async function fight(workspace: Workspace, { flags, progress, judge, budget }: Tasking): Promise<void> {
  note(renderStep(sideTerminal, 'The battle'));
  const { assertions, tasks } = loadSuite(progress.tasksFile);
  const planned = newBattle(workspace, {
    contenders: [...(await contendersOf(workspace, progress.candidates)), ...(flags.baseline ? [BASELINE] : [])],
    ...{ assertions, tasks, suiteFile: progress.tasksFile, project: paths.cwd, problem: progress.problem.text },
    copiedFrom: progress.copiedFrom,
    settings: settingsFrom({ ...flags, weights: await settleWeights(flags, judge) }),
    fresh: flags.fresh,
  });
  const { yes, dryRun, install, json } = flags;
  const given = (await stoppedTwin(workspace, planned)) ?? planned;
  const battle = await conductBattle(workspace, given, { judge, budget, yes, dryRun, install, json });
  if (battle.status === 'done') saveProgress(paths, { ...progress, step: 'done' });
  if (json) printJson(battleJson(battle));
}

async function run(typed: readonly string[], flags: PickFlags): Promise<void> {
  const earlier = await earlierPick(flags);
  const workspace = await openCaughtUp();
  const { judge, budget } = judgeFrom(workspace, flags);
  const problem = await settleProblem(
    flags,
    earlier?.problem ?? (flags.problem ? {} : await problemFrom(workspace, typed)),
  );
  const fresh = { candidates: [], tasksFile: newTasksFile(workspace), step: 'candidates' } as const;
  const copiedFrom = flags.suite ?? earlier?.copiedFrom;
  const start = saveProgress(paths, { ...(earlier ?? fresh), problem, copiedFrom });
  try {
    const progress = await settleCandidates(workspace, flags, typed, start);
    const tasking = { flags, progress, judge, budget };
    await settleTruth(tasking, await gatherTasks(tasking));
    await fight(workspace, { ...tasking, progress: saveProgress(paths, { ...progress, step: 'battle' }) });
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
