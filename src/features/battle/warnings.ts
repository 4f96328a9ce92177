import { findInlineCommands, mayRunInlineCommand } from '../../agents/claude/headless/trial-plugin.ts';
import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import { pluralize } from '../../core/base/strings.ts';
import { type Battle, confirmedTasks } from '../../core/domain/battle.ts';
import type { Task } from '../../core/domain/suite.ts';
import { type Contender, isSameSkill } from '../../core/domain/trial.ts';
import { findMissingReferences } from '../../engine/catalog/reference-files.ts';
import { countTextLines } from '../assess/assessment-log-text.ts';
import type { TrialSchedule } from './trial-schedule.ts';

const LARGE = { lines: 1000, characters: 60_000 };
const IGNORED_FRONTMATTER_KEYS = ['allowed-tools', 'model', 'hooks', 'context', 'agent', 'effort'];

function listFirstFive(names: readonly string[]): string {
  return [...names.slice(0, 5), ...(names.length > 5 ? [`and ${names.length - 5} more`] : [])].join(', ');
}

function warnAboutContender(contender: Contender, earlier: readonly Contender[], tasks: readonly Task[]): string[] {
  const { name, text } = contender;
  if (text === null) return [];
  const missing = findMissingReferences(contender);
  const { fields } = parseFrontmatter(text);
  const ignored = IGNORED_FRONTMATTER_KEYS.filter((key) => key in fields);
  const notRun = findInlineCommands(text).filter((command) =>
    tasks.some(({ commands }) => !mayRunInlineCommand(contender, command, commands)),
  );
  const duplicate = earlier.find((other) => isSameSkill(other, contender));
  return [
    missing.length > 0 && `${name} refers to files that are missing from it: ${listFirstFive(missing)}.`,
    (countTextLines(text) >= LARGE.lines || text.length >= LARGE.characters) &&
      `${name} is very large (${pluralize(countTextLines(text), 'line')}, about ${pluralize(Math.round(text.length / 4), 'token')}). It is sent whole, which costs more and leaves less room for the task.`,
    ignored.length > 0 &&
      `${name} runs without its ${ignored.join(', ')}: all contenders get the same tools and model.`,
    notRun.length > 0 &&
      `${name} gets its inline commands as plain instructions, not run for it: ${listFirstFive(notRun)}.`,
    duplicate !== undefined && `${name} has the same instructions as ${duplicate.name}.`,
  ].flatMap((warning) => warning || []);
}

/** Warnings about what the scores leave out because there is no judge or a task is not confirmed. */
export function listOmissionWarnings(battle: Battle, { tasks, judged }: TrialSchedule): string[] {
  const unconfirmed = battle.tasks.filter(({ confirmed }) => !confirmed).map(({ id }) => id);
  const ungraded = confirmedTasks(battle).flatMap((task) => (tasks.includes(task) ? [] : task.id));
  const unjudged = [...battle.assertions, ...tasks.flatMap(({ assertions }) => assertions)].filter(
    ({ check }) => !check,
  );
  const lost = unjudged.length + tasks.flatMap(({ truth }) => truth).length;
  return [
    unconfirmed.length > 0 && `Tasks left out until they are confirmed: ${listFirstFive(unconfirmed)}.`,
    ungraded.length > 0 && `Tasks left out because nothing could score them: ${listFirstFive(ungraded)}.`,
    !judged &&
      lost > 0 &&
      `With no judge, ${pluralize(lost, 'fact or assertion', 'facts or assertions')} cannot be graded.`,
  ].flatMap((warning) => warning || []);
}

export function listContenderWarnings({ contenders }: Battle, tasks: readonly Task[]): string[] {
  return contenders.flatMap((contender, index) => warnAboutContender(contender, contenders.slice(0, index), tasks));
}
