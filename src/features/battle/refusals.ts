import type { StopReason, Trial, TrialSpec } from '../../core/domain/trial.ts';
import { toSingleLine } from '../../core/text/terminal.ts';

/** One refusal may be the model's own idea, and refusals on one task may be that task's alone. */
const MIN_TRIALS = 2;
const TOOL_NAME = /^[A-Z]\w+$/;

/** The program and its first argument, such as `npm test`. The other arguments differ from task to task. */
function commandStart(command: string): string {
  return command
    .replace(/^(cd|Set-Location) \S+?( &&|;) /, '')
    .replace(/["']/g, '')
    .trim()
    .split(/\s+/, 2)
    .join(' ');
}

/**
 * Stops trials when every skill has run, and each of their trials was refused the same command. The baseline is left
 * out, since nothing tells it to run a skill's command.
 */
export function findCommonRefusal(
  specs: readonly TrialSpec[],
  finished: readonly { readonly spec: TrialSpec; readonly trial: Trial }[],
): StopReason | null {
  const withSkill = finished.filter(({ spec }) => spec.contender.text !== null);
  const ran = withSkill.map(({ spec }) => spec);
  const countTasks = (some: readonly TrialSpec[]): number => new Set(some.map(({ task }) => task.id)).size;
  const hasRun = ({ contender }: TrialSpec): boolean => ran.some((spec) => spec.contender.name === contender.name);
  if (ran.length < MIN_TRIALS || countTasks(ran) < Math.min(MIN_TRIALS, countTasks(specs))) return null;
  if (!specs.every((spec) => spec.contender.text === null || hasRun(spec))) return null;
  const refused = withSkill.map(({ trial }) => trial.denied.filter((call) => !TOOL_NAME.test(call)).map(commandStart));
  const command = refused[0]?.find((start) => refused.every((starts) => starts.includes(start)));
  if (command === undefined) return null;
  const allow = `commands: [${JSON.stringify(toSingleLine(command, 200))}]`;
  return {
    kind: 'task',
    message: `Every trial of a skill so far was refused the same command. To allow it, give the tasks ${allow}. To go on without it, run this again.`,
  };
}
