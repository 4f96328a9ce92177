import {
  guessProblemCategory,
  OTHER_CATEGORY,
  type PickProblem,
  PROBLEM_CATEGORIES,
} from '../../features/pick/pick.ts';
import { renderPickStep, renderProblemCategories } from '../../features/pick/view/pick.ts';
import { stderrTerminal } from '../environment.ts';
import type { PickFlags } from '../flags/pick.ts';
import { canAsk } from '../terminal/ask.ts';
import { note } from '../terminal/output.ts';
import { askRequiredText, askText, askUntilValid, askYesNo, noTerminalError, say } from './questions.ts';

const CATEGORY_IDS = [...PROBLEM_CATEGORIES.map(({ id }) => id), OTHER_CATEGORY];

function readCategory(answer: string): string | null {
  return /^\d+$/.test(answer) ? (CATEGORY_IDS[Number(answer) - 1] ?? null) : answer.trim().toLowerCase() || null;
}

function describeProblem({ text, category }: PickProblem): string {
  return `The problem is "${text.replace(/\.$/, '')}"${category === OTHER_CATEGORY ? '' : `, and you want a skill for ${category}`}.`;
}

async function interview(flags: PickFlags): Promise<PickProblem> {
  const text = await askRequiredText('What problem are you running into with Claude Code?', 'Say it in a sentence.');
  const example = flags.example ?? (await askText('An example where it went badly (Enter to skip):'));
  const goodResult = flags.goodResult ?? (await askText('What would a good result look like (Enter to skip)?'));
  let category = readCategory(flags.category ?? '');
  if (category === null) {
    const guess = guessProblemCategory(`${text} ${example}`);
    note(renderProblemCategories(stderrTerminal));
    category = await askUntilValid(
      `Which category? [${guess}]`,
      (answer) => readCategory(answer || guess),
      'Give a number from the list, or words.',
    );
  }
  const problem = { text, example, goodResult, category };
  return (await askYesNo(`${describeProblem(problem)} Correct?`, true)) ? problem : interview(flags);
}

/** Without --problem, `known` is used. It comes from an earlier pick, or from the skills named as arguments. */
export async function askForProblem(flags: PickFlags, known: Partial<PickProblem>): Promise<PickProblem> {
  note(renderPickStep(stderrTerminal, 'The problem'));
  const text = flags.problem?.trim() || known.text;
  if (!text) {
    if (!canAsk()) throw noTerminalError('what the problem is', '--problem "<what goes wrong>"');
    return interview(flags);
  }
  const { example = known.example ?? '', goodResult = known.goodResult ?? '' } = flags;
  const category = readCategory(flags.category ?? '') ?? known.category ?? guessProblemCategory(`${text} ${example}`);
  const problem = { text, example, goodResult, category };
  say(describeProblem(problem));
  return problem;
}
