import path from 'node:path';
import { parseFrontmatter } from '../../../agents/claude/skills/frontmatter.ts';
import { formatCommand } from '../../../core/base/strings.ts';
import { UserError } from '../../../core/base/user-error.ts';
import { type Battle, type BattleTasks, confirmedTasks, DEFAULT_REPEATS } from '../../../core/domain/battle.ts';
import { BASELINE, type Contender, isSameSkill } from '../../../core/domain/trial.ts';
import { EQUAL_WEIGHTS, HARD_CRITERIA_ONLY } from '../../../core/domain/trial-score.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';
import { resolveContenders } from '../../../engine/catalog/contenders.ts';
import { loadContenderAtRef } from '../../../engine/catalog/git-contender.ts';
import type { Model } from '../../../engine/llm/model.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { findCheckout, findLastCommitOutside, readGit } from '../../../engine/trials/checkout.ts';
import { createBattle } from '../battles.ts';
import { findContenderTasks, loadBattleTasks, type ManualBattleOptions } from '../manual-battle.ts';
import { findRepeatsNeeded } from '../plan.ts';
import { listPathsToHide, scheduleTrials } from '../trial-schedule.ts';

export interface SkillTestOptions extends ManualBattleOptions {
  /** A git ref. */
  readonly against?: string;
  readonly fresh?: boolean;
}

export interface SkillTest {
  readonly skill: Contender;
  readonly against: string | null;
  /** The skill and, with `against`, what it is compared with. It is never stored. Null when the skill is unchanged. */
  readonly battle: Battle | null;
  /** What a reader of the result should know about the comparison. */
  readonly notes: readonly string[];
}

async function resolveOneSkill(workspace: Workspace, typed: string): Promise<Contender> {
  const [skill, ...others] = await resolveContenders(workspace, [typed]);
  if (skill && others.length === 0) return skill;
  throw new UserError(
    `${typed} holds ${others.length + 1} skills.`,
    'Test one at a time, or compare them with battle.',
  );
}

function requireTasks(paths: Paths, skill: Contender, tasksFile: string | undefined): BattleTasks {
  const found = tasksFile === undefined ? findContenderTasks(paths, [skill]) : loadBattleTasks(tasksFile);
  if (confirmedTasks(found).length > 0) return found;
  throw new UserError(
    `There is nothing to test: ${skill.name} has no confirmed task.`,
    found.tasks.length > 0
      ? `Read the tasks in ${found.suiteFile}, and set "confirmed: true" on those that may run.`
      : 'skill-health draft writes a first suite. Or add a task to its assertions.yaml: under "tasks:", an id, a prompt and "confirmed: true".',
  );
}

function loadBase(paths: Paths, skill: Contender, ref: string): Contender {
  const { name, file, installedAs } = skill;
  if (file === null) throw new UserError(`${name} has no file to look up at ${ref}.`, "Give the skill's folder.");
  return loadContenderAtRef(paths, { name: installedAs ?? name, file, installedAs }, ref) ?? BASELINE;
}

/** Of the frontmatter, trials use only `arguments`. */
function runsAlike(one: Contender, other: Contender): boolean {
  const rest = ({ text, files }: Contender): string =>
    JSON.stringify([
      parseFrontmatter(text ?? '').fields.arguments,
      // Windows has no executable bit, though git remembers one.
      process.platform !== 'win32' && files.flatMap((file) => (file.executable ? file.path : [])).sort(),
    ]);
  return isSameSkill(one, other) && rest(one) === rest(other);
}

function noteFrontmatterChange(skill: Contender, base: Contender): string[] {
  const [now, before] = [skill, base].map(({ text }) => parseFrontmatter(text ?? '').source);
  const test = formatCommand('triggers', skill.installedAs ?? skill.source, '--strict');
  return now === before
    ? []
    : [`Its frontmatter has changed, which trials do not use. To test a new description: ${test}`];
}

/** A change can pass by deleting the assertion that it would fail. */
async function noteSuiteChange(paths: Paths, file: string | null, ref: string): Promise<string[]> {
  const real = file && tryRealPath(file);
  const changed =
    real && (await readGit(paths, path.dirname(real), 'diff', '--name-only', '--diff-filter=M', ref, '--', real));
  return changed
    ? [`${changed} has changed too. Both versions were graded on the changed suite, so review that edit.`]
    : [];
}

/** Skips the commits that changed only the skill, which trials cannot see, so that the base's trials stay cached. */
async function findStartCommit(paths: Paths, files: readonly (string | null)[]): Promise<string | null> {
  const checkout = await findCheckout(paths, paths.cwd);
  if (checkout === null) return null;
  const { root, prefix } = checkout;
  const hidden = files
    .flatMap((file) => (file ? listPathsToHide(tryRealPath(file) ?? file, path.resolve(root, prefix)) : []))
    .flatMap((place) => (isWithin(root, place) ? path.relative(root, place).replaceAll(path.sep, '/') : []));
  return findLastCommitOutside(paths, checkout, hidden);
}

/** Calls no model and stores nothing. */
export async function prepareSkillTest(
  workspace: Workspace,
  typed: string,
  options: SkillTestOptions,
  judge: Model,
): Promise<SkillTest> {
  const { paths } = workspace;
  const { against = null, fresh } = options;
  const skill = await resolveOneSkill(workspace, typed);
  const base = against === null ? null : loadBase(paths, skill, against);
  const notes =
    base === null
      ? []
      : base === BASELINE
        ? [`It does not exist at ${against}, so it is compared with no skill.`]
        : noteFrontmatterChange(skill, base);
  if (base && runsAlike(skill, base)) return { skill, against, battle: null, notes };

  const tasks = requireTasks(paths, skill, options.tasksFile);
  // Ratings of style cost a judge call for every trial, so they are used only where nothing else could score a task.
  const isScored =
    tasks.assertions.length > 0 ||
    confirmedTasks(tasks).every(({ truth, assertions }) => truth.length + assertions.length > 0);
  const settings = { repeats: 1, weights: isScored ? HARD_CRITERIA_ONLY : EQUAL_WEIGHTS, ...options.settings };
  const commit = base && (await findStartCommit(paths, [skill.file, tasks.suiteFile]));
  const pair = createBattle(workspace, {
    ...tasks,
    contenders: [skill, base ?? BASELINE],
    project: paths.cwd,
    commit,
    settings,
    fresh,
  });
  if (against === null) return { skill, against, battle: { ...pair, contenders: pair.contenders.slice(0, 1) }, notes };

  const scheduled = (await scheduleTrials(paths, pair, judge)).tasks.length * pair.settings.models.length;
  const given = options.settings.repeats;
  const needed = findRepeatsNeeded({ contenders: 2, tasks: scheduled, repeats: given ?? DEFAULT_REPEATS });
  const repeats = given ?? needed;
  if (repeats < needed)
    notes.push(`With so few trials, no change could be found. It needs --repeats ${needed}, or more tasks.`);
  notes.push(...(await noteSuiteChange(paths, tasks.suiteFile, against)));
  return {
    skill,
    against,
    battle: { ...pair, settings: { ...pair.settings, repeats, stopEarly: given === undefined } },
    notes,
  };
}
