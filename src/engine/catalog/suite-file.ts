import path from 'node:path';
import * as z from 'zod/mini';
import { UserError } from '../../core/base/user-error.ts';
import { MAX_TURNS } from '../../core/domain/execution.ts';
import {
  ASSERTION_KINDS,
  type Assertion,
  DEFAULT_EXPECT,
  SKILL_CATEGORIES,
  type Suite,
  type Task,
} from '../../core/domain/suite.ts';
import { readValidText } from '../../core/system/read-text.ts';
import {
  booleanField,
  enumField,
  integerField,
  listField,
  mappingField,
  numberField,
  textValueField,
} from '../../core/system/yaml-fields.ts';
import {
  MAX_YAML_BYTES,
  parseYamlFile,
  validateYaml,
  type YamlFile,
  type YamlPath,
} from '../../core/system/yaml-file.ts';
import { parseCheck } from './check-schema.ts';
import { choiceFields, parseForcedChoice } from './choice-schema.ts';

const QUOTE_IT = 'in quotes if it holds ": " or starts with a bracket';
const texts = (what: string): z.ZodMiniType<string[] | null | undefined> =>
  z.nullish(
    listField(textValueField(`Write ${what} as text, ${QUOTE_IT}.`), `Write a list, with "- " before ${what}.`),
  );

const assertionSchema = mappingField({
  id: textValueField('Give the assertion a short name of its own, such as "id: runs-tests".'),
  kind: z.nullish(enumField(...ASSERTION_KINDS)),
  text: textValueField(`Say what should hold in a sentence, ${QUOTE_IT}.`),
  critical: z.nullish(booleanField),
  weight: z.nullish(numberField(0.001, 1000, 'Write a number above 0, up to 1000. The default is 1.')),
  expect: z.nullish(numberField(0.6, 0.99, 'Write a share from 0.6 to 0.99, with a point. The default is 0.95.')),
  when: z.optional(z.unknown()),
  check: z.optional(z.unknown()),
});
const assertionsSchema = z.nullish(z.array(assertionSchema, 'Write a list, with "- id: ..." starting each assertion.'));

const COMMIT_FIX = 'Write a commit id, tag or branch in quotes.';
const taskSchema = mappingField({
  id: textValueField('Give the task a short name of its own, such as "id: round-totals".'),
  prompt: textValueField(`Write what the user would ask, ${QUOTE_IT}.`),
  truth: texts('each fact'),
  confirmed: z.nullish(booleanField),
  commands: texts('each command'),
  setup: z.nullish(textValueField('Write one shell command, such as "setup: npm ci". Join several with &&.')),
  files: texts('each path'),
  followUps: texts('each message'),
  ...choiceFields,
  category: z.nullish(textValueField('Write a word that tasks of one kind share, such as "category: refunds".')),
  // Not a number read back as text: YAML takes an id such as 0123456 or 12345e6 for another number.
  commit: z.nullish(z.string(COMMIT_FIX).check(z.trim(), z.regex(/^[^\s-]\S*$/, COMMIT_FIX))),
  assertions: assertionsSchema,
});

const TURNS_FIX = `Write a whole number from 1 to ${MAX_TURNS}, or auto.`;
export const suiteSchema = mappingField({
  category: z.nullish(enumField(...SKILL_CATEGORIES)),
  turns: z.nullish(z.union([enumField('auto'), integerField(1, MAX_TURNS, TURNS_FIX)], TURNS_FIX)),
  assertions: assertionsSchema,
  tasks: z.nullish(z.array(taskSchema, 'Write a list, with "- id: ..." starting each task.')),
  triggers: z.nullish(mappingField({ should: texts('each prompt'), shouldNot: texts('each prompt') })),
});

function requireOwnIds(
  yaml: YamlFile,
  at: YamlPath,
  items: readonly { id: string }[],
  taken: readonly { id: string }[] = [],
): void {
  const ids = new Set(taken.map(({ id }) => id));
  for (const [index, { id }] of items.entries()) {
    if (ids.has(id))
      throw yaml.errorAt([...at, index, 'id'], `the id "${id}" is used twice.`, 'Rename one of the two.');
    ids.add(id);
  }
}

/** `shared` is given for a task: the suite's assertions, which are graded together with its own. */
function readAssertions(
  yaml: YamlFile,
  at: YamlPath,
  written: z.infer<typeof assertionsSchema>,
  shared?: readonly Assertion[],
): Assertion[] {
  requireOwnIds(yaml, at, written ?? [], shared);
  return (written ?? []).map((given, index) => {
    const checkAt = (key: 'when' | 'check'): Assertion['check'] => {
      // Taken for no check, an empty one would quietly start paying a judge.
      if (given[key] === null)
        throw yaml.errorAt([...at, index, key], `"${key}" is empty.`, 'Indent a check below it, or remove the line.');
      return given[key] === undefined ? null : parseCheck(yaml, [...at, index, key], given[key], shared !== undefined);
    };
    return {
      id: given.id,
      kind: given.kind ?? 'behavioral',
      text: given.text,
      critical: given.critical ?? false,
      weight: given.weight ?? 1,
      expect: given.expect ?? DEFAULT_EXPECT,
      when: checkAt('when'),
      check: checkAt('check'),
    };
  });
}

/** Throws a `UserError` with the line and the fix for the first mistake. */
export function parseSuite(file: string, text: string): Suite {
  const yaml = parseYamlFile(file, text);
  const given = validateYaml(yaml, suiteSchema);
  const assertions = readAssertions(yaml, ['assertions'], given.assertions);
  requireOwnIds(yaml, ['tasks'], given.tasks ?? []);
  const tasks = (given.tasks ?? []).map(
    (task, index): Task =>
      parseForcedChoice(yaml, ['tasks', index], task, assertions, {
        id: task.id,
        prompt: task.prompt,
        truth: task.truth ?? [],
        confirmed: task.confirmed ?? false,
        assertions: readAssertions(yaml, ['tasks', index, 'assertions'], task.assertions, assertions),
        commands: task.commands ?? [],
        commit: task.commit ?? null,
        ...(task.setup && { setup: task.setup }),
        ...(task.files?.length && { files: task.files }),
        ...(task.followUps?.length && { followUps: task.followUps }),
        ...(task.category && { category: task.category }),
      }),
  );
  const triggers = { should: given.triggers?.should ?? [], shouldNot: given.triggers?.shouldNot ?? [] };
  const both = triggers.shouldNot.findIndex((prompt) => triggers.should.includes(prompt));
  if (both !== -1) {
    throw yaml.errorAt(
      ['triggers', 'shouldNot', both],
      'this prompt is under "should" too.',
      'Keep it in one of the two lists.',
    );
  }
  if (assertions.length + tasks.length + triggers.should.length + triggers.shouldNot.length === 0) {
    throw yaml.errorAt(
      [],
      'this suite has no assertions, tasks or triggers.',
      'Add "assertions:" with an "id" and a "text" for each, or remove the file.',
    );
  }
  return { category: given.category ?? null, turns: given.turns ?? 1, assertions, tasks, triggers };
}

/** By text. An audit asks for each suite more than once, and for the general suite hundreds of times. */
const parsedSuites = new Map<string, Suite>();

export function loadSuite(file: string): Suite {
  const text = readValidText(file, MAX_YAML_BYTES);
  if (text === null)
    throw new UserError(`There is no suite at ${file}.`, 'Check the path, and where it leads if it is a link.');
  const suite = parsedSuites.get(text) ?? parseSuite(file, text);
  parsedSuites.set(text, suite);
  const locate = (written: string): string => path.resolve(path.dirname(file), written.replaceAll('\\', '/'));
  const tasks = suite.tasks.map((task) => (task.files ? { ...task, files: task.files.map(locate) } : task));
  return { ...suite, tasks };
}
