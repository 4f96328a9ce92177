import path from 'node:path';
import * as z from 'zod/mini';
import { asRecord, asText, isRecord } from '../../../core/base/json.ts';
import { newAssertion } from '../../../core/domain/suite.ts';
import { booleanField, listField, preprocess, textValueField } from '../../../core/system/yaml-fields.ts';
import { validateYaml, type YamlFile } from '../../../core/system/yaml-file.ts';
import type { ReportLoss, SuiteFragment } from './conversion.ts';
import { carryInputFiles } from './input-files.ts';

/** skill-creator's own runs also write `{ text }` and `{ name, description }` in place of a sentence. */
const sentence = preprocess(
  (value) => (isRecord(value) ? (value.text ?? value.description ?? value.assertion ?? value) : value),
  textValueField('Write each as a sentence, or as { "text": "..." }.'),
);
const sentences = z.nullish(listField(sentence, 'Write a list of sentences.'));

const EVAL_FIELDS = {
  id: z.nullish(textValueField('Write a number or a short name.')),
  name: z.nullish(textValueField('Write a short name.')),
  category: z.nullish(textValueField('Write a word.')),
  prompt: textValueField('Write what the user would ask.'),
  expected_output: z.nullish(z.string('Describe a good result in a sentence.')),
  files: z.nullish(listField(z.unknown(), 'Write a list of paths.')),
  expectations: sentences,
  assertions: sentences,
};
const evalsSchema = z.array(z.looseObject(EVAL_FIELDS, 'Write { "id": 1, "prompt": "..." }.'), 'Write a list.');

const TRIGGER_FIELDS = { query: EVAL_FIELDS.prompt, should_trigger: booleanField };
const triggersSchema = z.array(z.looseObject(TRIGGER_FIELDS, 'Write { "query": "...", "should_trigger": true }.'));

function readEvals(
  file: YamlFile,
  folder: string,
  at: readonly string[],
  value: unknown,
  lose: ReportLoss,
): SuiteFragment {
  const evals = validateYaml(file, evalsSchema, at, value);
  // Paths start from the skill's folder, which holds evals/. People also write them from evals.json.
  const folders = [path.dirname(folder), folder];
  const tasks = evals.map((given, index) => {
    const named = given.name ?? given.id ?? `${index + 1}`;
    const id = /^\d+$/.test(named) ? `eval-${named}` : named;
    const inputs = carryInputFiles({ id, prompt: given.prompt }, given.files ?? [], folders, lose);
    for (const key of Object.keys(given))
      if (!Object.hasOwn(EVAL_FIELDS, key)) lose(`The key "${key}" has no counterpart`, id);
    const expected = given.expected_output?.trim();
    const texts = [...(given.expectations ?? []), ...(given.assertions ?? [])];
    // With nothing else to grade, the expected output is the one assertion.
    const graded = texts.length === 0 && expected ? [`The result is as expected: ${expected}`] : texts;
    const assertions = graded.map((text) => newAssertion({ id: text, text }));
    const truth = expected ? [expected] : [];
    return { id, category: given.category ?? undefined, ...inputs, truth, commands: [], assertions };
  });
  const format = evals.some((given) => given.assertions) ? 'agentskills' : 'skill-creator';
  return { format, skill: asText(asRecord(file.value).skill_name) ?? undefined, tasks };
}

/** An evals.json or a trigger set that lies in `folder`. Empty for any other JSON. */
export function readEvalsJson(file: YamlFile, folder: string, lose: ReportLoss): SuiteFragment[] {
  const { value } = file;
  if (isRecord(value)) return 'evals' in value ? [readEvals(file, folder, ['evals'], value.evals, lose)] : [];
  const has = (key: string): boolean => Array.isArray(value) && value.some((item) => key in asRecord(item));
  if (!has('query') && !has('should_trigger')) return has('prompt') ? [readEvals(file, folder, [], value, lose)] : [];
  const queries = validateYaml(file, triggersSchema);
  const queriesWhere = (wanted: boolean): string[] =>
    queries.filter((each) => each.should_trigger === wanted).map(({ query }) => query);
  return [{ format: 'skill-creator', should: queriesWhere(true), shouldNot: queriesWhere(false) }];
}
