import type { DecidedOutcome } from '../../core/domain/grade.ts';
import { colorize, wrapText } from '../../core/text/terminal.ts';
import type { Store } from '../../engine/store/store.ts';
import type { SampledRun } from '../../features/author/calibrate/sample.ts';
import { loadUserGradeLookup, recordUserGrade } from '../../features/author/calibrate/user-grades.ts';
import { findInvocation } from '../../features/history/find-invocation.ts';
import { renderExecution } from '../../features/history/view/execution.ts';
import { stderrTerminal } from '../environment.ts';
import { ask } from '../terminal/ask.ts';
import { note } from '../terminal/output.ts';

const QUESTION = '[y]es, [n]o, not [a]pplicable, [s]kip, [f]ull run, [q]uit marking:';
const ANSWERS = new Map<string, DecidedOutcome | 'skip' | 'full' | 'quit'>([
  ['y', 'met'],
  ['yes', 'met'],
  ['n', 'unmet'],
  ['no', 'unmet'],
  ['a', 'not-applicable'],
  ['s', 'skip'],
  ['f', 'full'],
  ['q', 'quit'],
]);

async function askGrade(text: string, showFull: () => void): Promise<DecidedOutcome | 'skip' | 'quit'> {
  for (;;) {
    note(`\n${colorize(stderrTerminal, 'bold', wrapText(stderrTerminal, `Does this hold? ${text}`))}`);
    const answer = ANSWERS.get((await ask(QUESTION)).toLowerCase());
    if (answer === 'full') showFull();
    else if (answer) return answer;
  }
}

/** Asks for the grades that the user has not given yet, and stores each at once. The judge's grades stay hidden. */
export async function askForGrades(store: Store, runs: readonly SampledRun[]): Promise<void> {
  const given = loadUserGradeLookup(store);
  const open = runs.filter((run) => run.assertions.some((assertion) => !given(run, assertion)));
  if (open.length === 0) note('You have graded all of these runs. Raise --sample for more.');
  for (const [index, run] of open.entries()) {
    const { execution, assertions } = run;
    const invocation = findInvocation(store, execution.id);
    const show = (full: boolean): void =>
      note(`\nRun ${index + 1} of ${open.length}: ${renderExecution(stderrTerminal, invocation, execution, full)}`);
    show(false);
    for (const assertion of assertions.filter((each) => !given(run, each))) {
      const answer = await askGrade(assertion.text, () => show(true));
      if (answer === 'quit') return;
      if (answer !== 'skip') recordUserGrade(store, run, assertion, answer);
    }
  }
}
