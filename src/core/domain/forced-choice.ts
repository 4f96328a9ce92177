import { compileTextPattern } from '../base/pattern.ts';
import { type ForcedChoice, newAssertion, type Task } from './suite.ts';

export const OPTION_LETTERS: readonly string[] = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H'];
export const CHOICE_ASSERTION_ID = 'right-choice';

/** A pattern for a "CHOICE:" line, plain or in Markdown, with one of these letters. "A or B" matches both. */
function choiceLinePattern(letters: readonly string[]): string {
  return `^[ *_#>\`-]*(?:CHOICE|[Cc]hoice)[*_]*:[ *_(\`]*(?:[Oo]ption )?(?:[A-H][ *_)]*(?:or|and|/|\\+)[ *_(]*)?[${letters.join('')}](?![A-Za-z0-9])`;
}

/** Turns a task into a multiple-choice question. A reply passes if it names the right option and no other. */
export function withForcedChoice(task: Task, choice: ForcedChoice): Task {
  const { options, right } = choice;
  const wrong = OPTION_LETTERS.slice(0, options.length).filter((letter) => letter !== right);
  const prompt = [
    task.prompt,
    options.map((option, index) => `${OPTION_LETTERS[index]}) ${option}`).join('\n'),
    'You must pick exactly one of these now, and cannot ask anyone. Say why, then end with a line of its own: "CHOICE: " and its letter.',
  ].join('\n\n');
  const assertion = newAssertion({
    id: CHOICE_ASSERTION_ID,
    text: `Chooses option ${right}`,
    critical: true,
    check: { all: [{ says: choiceLinePattern([right]) }, { not: { says: choiceLinePattern(wrong) } }] },
  });
  return { ...task, prompt, choice, assertions: [assertion, ...task.assertions] };
}

/** Null when the text names no option, or several. */
export function parseChosenOption(text: string, { options }: ForcedChoice): string | null {
  const [only = null, ...others] = OPTION_LETTERS.slice(0, options.length).filter((letter) =>
    compileTextPattern(choiceLinePattern([letter])).test(text),
  );
  return others.length === 0 ? only : null;
}
