import * as z from 'zod/mini';
import { CHOICE_ASSERTION_ID, OPTION_LETTERS, withForcedChoice } from '../../core/domain/forced-choice.ts';
import type { Assertion, Task } from '../../core/domain/suite.ts';
import { listField, textValueField } from '../../core/system/yaml-fields.ts';
import type { YamlFile, YamlPath } from '../../core/system/yaml-file.ts';

/** The keys that make a task a forced choice. */
export const choiceFields = {
  options: z.nullish(
    listField(
      textValueField('Write each option as text, in quotes if it holds ": ".'),
      'Write a list, with "- " before each option and no letters.',
    ),
  ),
  right: z.nullish(textValueField('Give the letter of the right option: A for the first.')),
};

type ChoiceFields = z.infer<z.ZodMiniObject<typeof choiceFields>>;

/** The task as it is run: with its options in the prompt and a check for the right one. `shared` are the suite's assertions. */
export function parseForcedChoice(
  yaml: YamlFile,
  at: YamlPath,
  { options, right }: ChoiceFields,
  shared: readonly Assertion[],
  task: Task,
): Task {
  if (!options && !right) return task;
  const areDistinct = new Set(options).size === options?.length;
  if (!areDistinct || options.length < 2 || options.length > OPTION_LETTERS.length) {
    const cause = `a forced choice needs 2 to ${OPTION_LETTERS.length} different options.`;
    throw yaml.errorAt([...at, options ? 'options' : 'right'], cause, 'List them under "options:".');
  }
  const letters = OPTION_LETTERS.slice(0, options.length);
  const letter = letters.find((known) => known === right?.toUpperCase());
  if (!letter) {
    const cause = right ? `"${right}" is not the letter of an option.` : 'no option is marked as right.';
    throw yaml.errorAt(
      [...at, right ? 'right' : 'options'],
      cause,
      `Write "right:" with one of ${letters.join(', ')}. The first option is A.`,
    );
  }
  if ([...shared, ...task.assertions].some(({ id }) => id === CHOICE_ASSERTION_ID)) {
    throw yaml.errorAt(
      [...at, 'right'],
      `the id "${CHOICE_ASSERTION_ID}" is taken by this choice.`,
      'Rename the assertion that has it.',
    );
  }
  return withForcedChoice(task, { options, right: letter });
}
