import { randomBytes } from 'node:crypto';
import { readUserModel } from '../../agents/claude/headless/login.ts';
import { digest } from '../../core/base/digest.ts';
import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { confirmedTasks, DEFAULT_REPEATS } from '../../core/domain/battle.ts';
import {
  DEFAULT_ROUNDS,
  DEFAULT_TARGET_GAIN,
  MAX_VARIANTS,
  type Optimization,
  type OptimizationSettings,
  promotedText,
  type SkillPart,
} from '../../core/domain/optimization.ts';
import type { FoundSuite, Task } from '../../core/domain/suite.ts';
import { type Contender, DEFAULT_TIMEOUT_MS } from '../../core/domain/trial.ts';
import { buildTrialCriteria, listCriteriaQuestions } from '../../core/domain/trial-score.ts';
import { readText, readValidText } from '../../core/system/read-text.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { loadContendersFromPath, loadSkillContender } from '../../engine/catalog/contenders.ts';
import { loadSkillIndex, toIndexedSkill } from '../../engine/catalog/identity/load-skill-index.ts';
import type { LocatedSkill } from '../../engine/catalog/locate-skill.ts';
import { listOptimizations, loadOptimizationInputs } from '../../engine/store/optimizations.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { TRIAL_REUSE_MS } from '../battle/battles.ts';
import { findSuiteWithSavedTasks } from '../battle/saved-tasks.ts';
import { TRIGGER_TIMEOUT_MS } from '../triggers/runs.ts';
import { OPTIMIZER_WEIGHTS } from './body-evaluator.ts';
import type { OptimizationJob } from './job.ts';
import { chooseRealFailures } from './lessons.ts';
import { comparableSkillText, isSameSkillText } from './rewrite-file.ts';
import { INITIAL_SEARCH_STATE } from './search/search.ts';
import { splitTasks } from './search/split.ts';

export interface OptimizationRequest {
  readonly part: SkillPart;
  readonly suiteFile?: string;
  readonly settings?: Partial<OptimizationSettings>;
  /** Do not reuse results of an earlier optimization or battle. */
  readonly fresh?: boolean;
}

type PromptTask = Pick<Task, 'id' | 'prompt' | 'category'>;

export function realSkillFile({ file }: LocatedSkill): string {
  return tryRealPath(file) ?? file;
}

function requireTasks(located: LocatedSkill, found: FoundSuite, part: SkillPart, judged: boolean): PromptTask[] {
  const { name, skill, file: skillFile } = located;
  const { suite, file, origin } = found;
  const toTasks = (prompts: readonly string[], category: string): PromptTask[] =>
    [...new Set(prompts)].map((prompt) => ({ id: prompt, prompt, category }));
  const isGradable = (task: Task): boolean =>
    listCriteriaQuestions(buildTrialCriteria(task, suite.assertions, OPTIMIZER_WEIGHTS, judged)).length > 0;
  const tasks =
    part === 'body'
      ? confirmedTasks(suite).filter(isGradable)
      : [...toTasks(suite.triggers.should, 'should'), ...toTasks(suite.triggers.shouldNot, 'shouldNot')];
  if (tasks.length >= 2) return tasks;
  const kind = part === 'body' ? 'confirmed task' : 'trigger prompt';
  const how =
    part === 'body'
      ? `Under "tasks:", give each an id, a prompt and "confirmed: true"${judged ? '' : ', and an assertion with a check'}.`
      : 'Under "triggers:", list prompts as "should" and "shouldNot".';
  throw new UserError(
    `The suite of ${name} (${file}) has ${pluralize(tasks.length, kind)}. At least two are needed, one to learn from and one to hold out. Ten are advised.`,
    origin === 'general' || origin === 'starter'
      ? `Start a suite with ${formatCommand('draft', skill ? name : skillFile)}\n${how}`
      : how,
  );
}

function loadJob(store: Store, optimization: Optimization | undefined): OptimizationJob | null {
  const inputs = optimization && loadOptimizationInputs(store, optimization.id);
  return optimization && inputs ? { optimization, inputs } : null;
}

/** Finds the stored optimization with the same text, suite and settings, or builds a new one. Stores nothing. */
export async function prepareOptimizationJob(
  workspace: Workspace,
  located: LocatedSkill,
  request: OptimizationRequest,
): Promise<OptimizationJob> {
  const { paths, store, now } = workspace;
  const { name, folder, skill } = located;
  const { part, fresh } = request;
  if (part === 'description' && skill?.defect) {
    throw new UserError(
      `No description of ${name} would reach the model as written: ${skill.defect}.`,
      `Fix that first. See ${formatCommand('lint', name)}`,
    );
  }
  const settings: OptimizationSettings = {
    repeats: DEFAULT_REPEATS,
    rounds: DEFAULT_ROUNDS,
    target: DEFAULT_TARGET_GAIN,
    variants: MAX_VARIANTS,
    seed: 1,
    ...{ model: readUserModel(paths), tools: [], judging: {}, revising: {} },
    timeoutMs: part === 'body' ? DEFAULT_TIMEOUT_MS : TRIGGER_TIMEOUT_MS,
    ...request.settings,
  };
  const found = findSuiteWithSavedTasks(paths, located, request.suiteFile);
  const { suite } = found;
  const tasks = requireTasks(located, found, part, settings.judging.judge !== 'none');
  // A file that is not valid text could not be written back, so refuse it before anything is spent.
  readValidText(located.file);
  const contender = skill ? loadSkillContender(skill) : (loadContendersFromPath(located.file)[0] as Contender);
  const [file, original, createdAt] = [realSkillFile(located), contender.text ?? '', now()];
  const key = digest(
    JSON.stringify([file, part, comparableSkillText(original), contender.files, suite, settings, paths.cwd]),
  );
  const isCurrent = (other: Optimization): boolean =>
    !fresh && other.key === key && (other.status === 'stopped' || other.createdAt > createdAt - TRIAL_REUSE_MS);
  const earlier = loadJob(store, listOptimizations(store).find(isCurrent));
  if (earlier) return earlier;

  const split = splitTasks(tasks, settings.seed);
  const heldOut = tasks.flatMap(({ id, prompt }) => (split.heldOut.includes(id) ? prompt : []));
  const target = skill && toIndexedSkill(await loadSkillIndex(workspace), skill);
  const optimization: Optimization = {
    ...INITIAL_SEARCH_STATE,
    ...{ id: randomBytes(4).toString('hex'), createdAt, key, skill: name, file, folder, part, original },
    ...{ ofPlugin: skill?.scope === 'plugin', project: paths.cwd, commit: null, settings, split },
    reuseSince: fresh ? createdAt : createdAt - TRIAL_REUSE_MS,
    learnedFrom: target ? chooseRealFailures(workspace, target, { suite, part, heldOut }) : [],
    ...{ status: 'stopped', stop: null, costUsd: 0, files: null, applied: null },
  };
  return { optimization, inputs: { ...suite, suiteFile: found.file, contender } };
}

/** Accepts a full id or a unique prefix. */
export function requireOptimizationJob(store: Store, id: string): OptimizationJob {
  const matches = listOptimizations(store).filter((other) => id !== '' && other.id.startsWith(id.toLowerCase()));
  const found = matches.length === 1 && loadJob(store, matches[0]);
  if (found) return found;
  throw new UserError(
    matches.length > 1 ? `The ids of several optimizations start with "${id}".` : `There is no optimization "${id}".`,
    'Run skill-health optimize --list to see them.',
  );
}

/** The latest promoted result that started `from` the skill's current text, or was applied `to` give that text. */
export function findPromotedJob(
  store: Store,
  located: LocatedSkill,
  part: SkillPart,
  side: 'from' | 'to',
): OptimizationJob | null {
  const [file, current] = [realSkillFile(located), readText(located.file) ?? ''];
  const isMatch = (other: Optimization): boolean => {
    const text = side === 'from' ? promotedText(other) !== null && other.original : other.applied?.text;
    return other.file === file && other.part === part && typeof text === 'string' && isSameSkillText(text, current);
  };
  return loadJob(store, listOptimizations(store).find(isMatch));
}
