import path from 'node:path';
import * as z from 'zod/mini';
import { isRecord } from '../../core/base/json.ts';
import { RULE_KINDS } from '../../core/domain/incident.ts';
import { type Check, flattenChecks } from '../../core/domain/suite.ts';
import {
  booleanField,
  enumField,
  integerField,
  mappingField,
  numberToText,
  preprocess,
  textValueField,
} from '../../core/system/yaml-fields.ts';
import { validateYaml, type YamlFile, type YamlPath } from '../../core/system/yaml-file.ts';
import { findTextPatternError, findToolPatternError } from './pattern-errors.ts';

/** Far above any real suite. YAML aliases could otherwise expand a small file to millions of parts. */
const MAX_PARTS = 200;

const KINDS = [
  'tool',
  'says',
  'order',
  'sequence',
  'incident',
  'not',
  'all',
  'any',
  'ended',
  'errors',
  'tokens',
  'file',
  'run',
] as const;
const KIND_OF_OPTION = {
  input: 'tool',
  field: 'tool',
  output: 'tool',
  failed: 'tool',
  min: 'tool',
  max: 'tool',
  matches: 'file',
} as const;
const EXAMPLE = 'Write a check, such as { tool: Bash, input: npm test } or { says: Done }.';

const PATTERN_FIX = "Write a regular expression in single quotes, such as '\\[auto\\]'.";
const pattern = z.optional(preprocess(numberToText, z.string(PATTERN_FIX).check(z.minLength(1, PATTERN_FIX))));
const count = integerField(0, Number.MAX_SAFE_INTEGER, 'Write a whole number, 0 or more, with no separators.');
const LIST_FIX = 'Write a list of one or more checks.';
const parts = z.optional(z.array(z.unknown(), LIST_FIX).check(z.minLength(1, LIST_FIX)));

export const checkSchema = mappingField({
  tool: z.optional(textValueField('Name a tool, such as Bash or Edit|Write.')),
  input: pattern,
  field: z.optional(textValueField("Name one of the call's values, such as file_path.")),
  output: pattern,
  failed: z.optional(booleanField),
  min: z.optional(count),
  max: z.optional(count),
  says: pattern,
  order: parts,
  sequence: parts,
  incident: z.optional(enumField(...RULE_KINDS)),
  not: z.optional(z.unknown()),
  all: parts,
  any: parts,
  ended: z.optional(enumField('completed', 'interrupted', 'error', 'unfinished')),
  errors: z.optional(mappingField({ max: count })),
  tokens: z.optional(mappingField({ max: count })),
  file: z.optional(textValueField("Write a path inside the trial's folder.")),
  matches: pattern,
  run: z.optional(textValueField('Write a shell command, in quotes if need be.')),
});

type CheckFields = z.infer<typeof checkSchema>;

function requireOneKind(yaml: YamlFile, at: YamlPath, fields: CheckFields): void {
  for (const [key, kind] of Object.entries(KIND_OF_OPTION)) {
    if (key in fields && !(kind in fields)) {
      throw yaml.errorAt(
        [...at, key],
        `"${key}" only goes with "${kind}".`,
        `Add "${kind}" to this check, or remove "${key}".`,
      );
    }
  }
  const [first, second] = KINDS.filter((kind) => kind in fields);
  if (!first) throw yaml.errorAt(at, 'this check is empty.', EXAMPLE);
  if (second) {
    throw yaml.errorAt(
      [...at, second],
      `one check cannot be both "${first}" and "${second}".`,
      'List them as two checks under "all" or "any".',
    );
  }
}

function requireValidPatterns(yaml: YamlFile, at: YamlPath, fields: CheckFields): void {
  for (const key of ['tool', 'input', 'output', 'says', 'matches'] as const) {
    const source = fields[key];
    const mistake =
      source !== undefined && (key === 'tool' ? findToolPatternError(source) : findTextPatternError(key, source));
    if (mistake) throw yaml.errorAt([...at, key], ...mistake);
  }
}

function requireUsableCheck(yaml: YamlFile, at: YamlPath, fields: CheckFields, inTask: boolean): void {
  const { min, max, file } = fields;
  if (min !== undefined && max !== undefined && min > max) {
    throw yaml.errorAt(
      [...at, 'min'],
      `min (${min}) is above max (${max}), so this can never hold.`,
      'Lower min or raise max.',
    );
  }
  if (min === 0 && max === undefined) {
    throw yaml.errorAt([...at, 'min'], 'min: 0 with no max always holds.', 'Add a max. For "never", write max: 0.');
  }
  const needsFolder = ['file', 'run'].find((key) => key in fields);
  if (needsFolder && !inTask) {
    const fix =
      "Move this assertion under a task's assertions. For past runs, check the call: { tool: Write, input: ... }.";
    throw yaml.errorAt(
      [...at, needsFolder],
      `a "${needsFolder}" check needs a trial's folder, so it only works in a task.`,
      fix,
    );
  }
  if (
    file !== undefined &&
    (path.win32.isAbsolute(file) || /^(\.\.|~)(\/|$)/.test(path.posix.normalize(file.replaceAll('\\', '/'))))
  ) {
    throw yaml.errorAt(
      [...at, 'file'],
      `${file} lies outside the trial's folder.`,
      'Write a path relative to that folder.',
    );
  }
}

/** Whether the check matches at one point in a run, which is what `order` and `sequence` compare. */
function hasPositionInRun(check: Check): boolean {
  return flattenChecks(check).every((part) =>
    'tool' in part
      ? part.max !== 0 && part.min !== 0
      : ['says', 'incident', 'order', 'sequence', 'all', 'any'].some((kind) => kind in part),
  );
}

export function parseCheck(yaml: YamlFile, root: YamlPath, written: unknown, inTask: boolean): Check {
  let seen = 0;
  const read = (at: YamlPath, value: unknown): Check => {
    if (++seen > MAX_PARTS)
      throw yaml.errorAt(root, `this check has more than ${MAX_PARTS} parts.`, 'Split it into several assertions.');
    if (!isRecord(value))
      throw yaml.errorAt(
        at,
        `${JSON.stringify(value).slice(0, 60)} is not a check.`,
        `${EXAMPLE} Several go under "all" or "any".`,
      );
    const fields = validateYaml(yaml, checkSchema, at, value);
    requireOneKind(yaml, at, fields);
    requireValidPatterns(yaml, at, fields);
    requireUsableCheck(yaml, at, fields, inTask);
    const list = (key: 'order' | 'sequence' | 'all' | 'any'): Check[] =>
      (fields[key] ?? []).map((part, index) => read([...at, key, index], part));
    if ('not' in fields) return { not: read([...at, 'not'], fields.not) };
    if (fields.all) return { all: list('all') };
    if (fields.any) return { any: list('any') };
    if (!fields.order && !fields.sequence) return fields as Check;
    const key = fields.order ? 'order' : 'sequence';
    const order = list(key);
    const unordered = order.findIndex((part) => !hasPositionInRun(part));
    if (unordered === -1) return key === 'order' ? { order } : { sequence: order };
    const fix = `Keep only calls, "says" and "incident" checks under "${key}", and join it with the rest under "all".`;
    throw yaml.errorAt(
      [...at, key, unordered],
      'this check holds at no one moment, so it has no place in an order.',
      fix,
    );
  };
  return read(root, written);
}
