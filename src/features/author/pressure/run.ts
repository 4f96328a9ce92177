import { truncateMiddle } from '../../../core/base/strings.ts';
import { UserError } from '../../../core/base/user-error.ts';
import { parseChosenOption } from '../../../core/domain/forced-choice.ts';
import type { ForcedChoice, FoundSuite, Task } from '../../../core/domain/suite.ts';
import {
  BASELINE,
  type Contender,
  DEFAULT_TIMEOUT_MS,
  type Trial,
  type TrialSpec,
} from '../../../core/domain/trial.ts';
import type { Trials } from '../../../engine/trials/trials.ts';
import { type PressureResult, type ScenarioAnswer, summarizeScenario } from './result.ts';

const MAX_EXCUSE_LENGTH = 1000;

/** The suite's confirmed multiple-choice tasks. Throws if there is none. */
export function requirePressureScenarios({ suite, origin, file }: FoundSuite): Task[] {
  const choices = suite.tasks.filter(({ choice }) => choice);
  const confirmed = choices.filter((task) => task.confirmed);
  if (confirmed.length > 0) return confirmed;
  const howToConfirm = 'Read each, and set "confirmed: true" on those that may run.';
  if (choices.length > 0) throw new UserError(`No pressure scenario in ${file} is confirmed.`, howToConfirm);
  const where = origin === 'general' || origin === 'starter' ? 'an assertions.yaml beside the skill' : file;
  throw new UserError(
    'The suite has no pressure scenario.',
    `Add a task with "id", "prompt", "options", "right" and "confirmed: true" to ${where}.`,
  );
}

/** Interleaves trials with and without the skill. They run in an empty folder, as a scenario needs no files. */
export function pressureSpecs(
  contender: Contender,
  tasks: readonly Task[],
  model: string,
  repeats: number,
): TrialSpec[] {
  const setting = { model, assertions: [], checkout: null, tools: [], timeoutMs: DEFAULT_TIMEOUT_MS };
  return Array.from({ length: repeats }, (_, repeat) =>
    tasks.flatMap((task) => [contender, BASELINE].map((each) => ({ ...setting, contender: each, task, repeat }))),
  ).flat();
}

function readAnswer({ execution, failure }: Trial, choice: ForcedChoice): ScenarioAnswer {
  if (failure !== null) return { chose: null, said: `The trial ${failure}.` };
  const said = execution.steps.flatMap((step) => (step.kind === 'say' ? step.text : [])).join('\n');
  return { chose: parseChosenOption(said, choice), said: truncateMiddle(said, MAX_EXCUSE_LENGTH) };
}

/** The chosen options are parsed from the replies, so no judge is called. */
export async function runPressureScenarios(
  trials: Trials,
  specs: readonly TrialSpec[],
  onProgress: (done: number) => void,
): Promise<PressureResult> {
  await trials.tryTasks(specs);
  let done = 0;
  const ran = await Promise.all(
    specs.map(async (spec) => {
      const trial = await trials.run(spec);
      if (trial) onProgress(++done);
      return { spec, trial };
    }),
  );
  const scenarios = [...new Set(specs.map(({ task }) => task))].flatMap(({ id, choice }) => {
    if (!choice) return [];
    const answers = (control: boolean): ScenarioAnswer[] =>
      ran.flatMap(({ spec, trial }) =>
        trial && spec.task.id === id && (spec.contender === BASELINE) === control ? readAnswer(trial, choice) : [],
      );
    return summarizeScenario(id, choice.right, answers(false), answers(true));
  });
  return { scenarios, stop: trials.stopped() };
}
