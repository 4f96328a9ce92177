import { toolKindCheck } from '../../../agents/registry/tools.ts';
import { groupBy } from '../../../core/base/maps.ts';
import { compileToolPattern } from '../../../core/base/pattern.ts';
import { pluralize } from '../../../core/base/strings.ts';
import type { Execution } from '../../../core/domain/execution.ts';
import { type AssertionKind, type Check, newAssertion, type SkillCategory } from '../../../core/domain/suite.ts';
import { createRefusalFinder, hasComplaint } from './complaints.ts';
import { commandCheck, commandName, type Habit, listHabits } from './habits.ts';
import type { DraftInputs } from './inputs.ts';
import { suggestLimits } from './limits.ts';
import type { DraftAssertion, DraftSource } from './result.ts';

/** The share of runs that makes an action a habit, when the skill's text asks for it and when it does not. */
const SHARE_IF_ASKED = 0.5;
const SHARE_UNASKED = 0.8;
/** With fewer runs than this, only habits that the skill's text asks for are used. */
const MIN_RUNS = 3;
const MAX_HABITS = 4;
const MAX_BANS = 2;

/** Commands that publish something, so the steps before them matter. */
const PUBLISHING_COMMAND =
  /^(git (commit|push|merge|tag)|gh (pr (create|merge)|release create)|\w+ (publish|deploy|apply))$/;
const BAN = /\b(?:never|do not|don['’]t)[*\s]+(?:(?:run|use|call|execute)[*\s]+)?`([^`\n]{3,40})`[*]*(.?)/gi;
const EDITS = toolKindCheck('edit', 'write');
const ASKS_FOR_EDITS = /(?<!(not|never|n['’]t) )\b(write|edit|save|update|fix|implement)\b/i;

function candidate(source: DraftSource, kind: AssertionKind, does: string, check: Check, when?: Check): DraftAssertion {
  const id = does.replace(/\b(the|a|to|under|heading) /g, '');
  const text = does.charAt(0).toUpperCase() + does.slice(1);
  return { source, assertion: newAssertion({ id, kind, text, check, when: when ?? null }) };
}

/** Finds sentences like "Never run `git push --force`." A longer sentence is skipped, since it may add a condition. */
function findBannedCommands(body: string): string[] {
  const commands = [...body.matchAll(BAN)].flatMap(([whole, command = '', next = '']) => {
    const isCommand = commandName(command) !== null && (command.includes(' ') || /\b(run|execute)\b/i.test(whole));
    return isCommand && /^[.;:!]?$/.test(next) && /^[\w ./=-]+$/.test(command) ? command : [];
  });
  return [...new Set(commands)];
}

/** What most runs did. Habits that the skill's text asks for come first. */
function commonHabits(perRun: readonly Habit[][], body: string): Habit[] {
  const text = body.toLowerCase();
  return [...groupBy(perRun.flat(), ({ does }) => does).values()]
    .map(([habit, ...again]) => ({ habit, runs: 1 + again.length, asked: text.includes(habit.cue.toLowerCase()) }))
    .filter(({ runs, asked }) =>
      asked ? runs > SHARE_IF_ASKED * perRun.length : runs >= Math.max(MIN_RUNS, SHARE_UNASKED * perRun.length),
    )
    .sort((a, b) => Number(b.asked) - Number(a.asked) || b.runs - a.runs)
    .map(({ habit }) => habit);
}

/** Finds a habit that nearly always came before a publishing command. */
function findUsualOrder(perRun: readonly Habit[][], habits: readonly Habit[]): { first: Habit; last: Habit } | null {
  for (const last of habits.filter(({ cue }) => PUBLISHING_COMMAND.test(cue))) {
    const befores = perRun.flatMap((run) => {
      const at = run.findIndex(({ does }) => does === last.does);
      return at === -1 ? [] : [run.slice(0, at).map(({ does }) => does)];
    });
    const first = habits.find(
      ({ does, cue }) =>
        cue !== 'git add' && befores.filter((run) => run.includes(does)).length >= SHARE_UNASKED * befores.length,
    );
    if (first && befores.length > 1) return { first, last };
  }
  return null;
}

function orderAssertion(first: Habit, last: Habit): DraftAssertion {
  const check = { order: [first.check, last.check] };
  return candidate('runs', 'behavioral', `${first.does} before \`${last.cue}\``, check, last.check);
}

function* limitAssertions(runs: readonly Execution[], body: string): Iterable<DraftAssertion> {
  const calls = runs.map(({ steps }) => steps.filter((step) => step.kind === 'tool'));
  const limits = suggestLimits(runs);
  if (limits === null || calls.every((each) => each.length === 0)) return;
  // If the text asks for edits, they may come in a later turn, outside the runs seen here.
  if (!ASKS_FOR_EDITS.test(body) && !calls.flat().some(({ name }) => compileToolPattern(EDITS.tool).test(name))) {
    yield candidate('runs', 'boundary', 'edits no file', { not: EDITS });
  }
  const max = limits.errors;
  const does = `has at most ${pluralize(max, 'failed tool call')}`;
  const { assertion } = candidate('runs', 'quality', does, { errors: { max } });
  yield { source: 'runs', assertion: { ...assertion, id: 'few-failed-calls' } };
}

/** Checks that need no model: what the skill's text forbids, and what the runs that went uncorrected did. */
export function inferAssertions({ body, runs, memories }: DraftInputs): DraftAssertion[] {
  const good = runs.filter((run) => run.ended === 'completed' && !hasComplaint(run));
  const perRun = good.map(listHabits);
  const bans = findBannedCommands(body);
  const isRefused = createRefusalFinder(runs, memories);
  const habits = commonHabits(perRun, body).filter((habit) => !bans.includes(habit.cue) && !isRefused(habit));
  const order = findUsualOrder(perRun, habits);
  // Limit the habits of each kind: several files in one folder, or several headings, would test the same thing.
  const isAmongFirstOfKind = (habit: Habit): boolean =>
    habits.filter(({ kind }) => kind === habit.kind).indexOf(habit) < MAX_HABITS - 1;
  const varied = habits.filter((habit) => habit !== order?.first && isAmongFirstOfKind(habit));
  return [
    ...(order ? [orderAssertion(order.first, order.last)] : []),
    ...bans
      .slice(0, MAX_BANS)
      .map((ban) => candidate('text', 'boundary', `never runs \`${ban}\``, { not: commandCheck(ban) })),
    ...varied.slice(0, MAX_HABITS).map(({ kind, does, check }) => candidate('runs', kind, does, check)),
    ...limitAssertions(good, body),
  ];
}

/** A skill with its own scripts usually adds an ability. Most others describe how the user wants something done. */
export function guessSkillCategory({ body }: DraftInputs): SkillCategory {
  return /\bscripts\/[\w.-]+\.\w+|^```(python|py)\b/m.test(body) ? 'capability-uplift' : 'encoded-preference';
}
