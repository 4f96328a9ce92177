import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Scalar, visit } from 'yaml';
import type { $ZodIssue, $ZodType } from 'zod/v4/core';
import { safeParse } from 'zod/v4/core';
import { findClosestWord } from '../base/closest-word.ts';
import { isRecord } from '../base/json.ts';
import { errorMessage, UserError } from '../base/user-error.ts';
import { isNestedTooDeep, MAX_YAML_DEPTH } from './yaml-depth.ts';

export const MAX_YAML_BYTES = 1024 * 1024;
const MAX_ALIASES = 1000;

export type YamlPath = readonly PropertyKey[];

export interface YamlFile {
  readonly value: unknown;
  /** An error that points at the line of this key or item, or of the nearest one around it. */
  errorAt(at: YamlPath, message: string, fix: string): UserError;
}

const SYNTAX_FIXES: Readonly<Record<string, string>> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  BAD_DQ_ESCAPE: 'Put a text with backslashes in single quotes.',
  MULTIPLE_DOCS: 'Remove the "---" line between the two parts.',
};

/** Errors that come from pasting from a web page or a chat. The parser's own messages for these are misleading. */
const PASTE_ERRORS: readonly (readonly [RegExp, string, string])[] = [
  [/^```/m, 'a Markdown code fence is not YAML.', 'Remove the lines of backticks.'],
  [
    /^ *-?\u00a0|^[ -]*\w+(\u00a0:|:\u00a0)/m,
    'this line has a no-break space.',
    'Type an ordinary space in its place.',
  ],
];

function isValueTooDeep(value: unknown, depth: number = 0): boolean {
  const children = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return depth > MAX_YAML_DEPTH || children.some((child) => isValueTooDeep(child, depth + 1));
}

function findDuplicateKey(document: Document): Scalar | undefined {
  let repeated: Scalar | undefined;
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      const keys = items.map(({ key }) => key).filter(isScalar);
      repeated = keys.find(({ value }) => seen.size === seen.add(value).size);
      return repeated && visit.BREAK;
    },
  });
  return repeated;
}

export function parseYamlFile(file: string, text: string): YamlFile {
  const lines = new LineCounter();
  const source = text.replace(/\r\n?/g, '\n');
  const tooDeep = (): UserError =>
    new UserError(`${file}:1: nested more than ${MAX_YAML_DEPTH} levels deep.`, 'Flatten it.');
  if (isNestedTooDeep(source)) throw tooDeep();
  const document = parseDocument(source, {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
    // The parser's own check compares each key with all before it, which takes minutes on a large file.
    uniqueKeys: false,
  });
  const errorAtOffset = (offset: number, message: string, fix: string): UserError =>
    new UserError(`${file}:${lines.linePos(offset).line}: ${message}`, fix);

  const [error] = document.errors;
  if (error) {
    for (const [pattern, message, fix] of PASTE_ERRORS) {
      const offset = source.search(pattern);
      if (offset !== -1) throw errorAtOffset(offset, message, fix);
    }
    const fix =
      SYNTAX_FIXES[error.code] ??
      'Check the indentation, and put single quotes around a pattern, or a text that holds ": " or "#".';
    throw errorAtOffset(error.pos[0], `not valid YAML: ${error.message}.`, fix);
  }
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (cause) {
    throw errorAtOffset(0, errorMessage(cause), `Define each alias before its use, and use at most ${MAX_ALIASES}.`);
  }
  if (isValueTooDeep(value)) throw tooDeep();
  const duplicate = findDuplicateKey(document);
  if (duplicate) {
    const message = `the key "${duplicate.value}" is given twice.`;
    throw errorAtOffset(duplicate.range?.[0] ?? 0, message, 'Keep one of the two keys.');
  }

  const errorAt = (at: YamlPath, message: string, fix: string): UserError => {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const key of at) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && `${item.key.value}` === key)
        : undefined;
      node = isSeq(node) && typeof key === 'number' ? node.items[key] : pair?.value;
      const marker = pair?.key ?? node;
      if (!isNode(marker)) break;
      offset = marker.range?.[0] ?? offset;
    }
    return errorAtOffset(offset, message, fix);
  };
  return { value, errorAt };
}

/** The keys that a schema allows at a place, found by walking its objects, lists and wrappers. */
function allowedKeysAt(schema: unknown, at: YamlPath): string[] {
  const def = isRecord(schema) && isRecord(schema._zod) && isRecord(schema._zod.def) ? schema._zod.def : {};
  if (def.innerType ?? def.out) return allowedKeysAt(def.innerType ?? def.out, at);
  if (def.element ?? def.valueType) return allowedKeysAt(def.element ?? def.valueType, at.slice(1));
  if (!isRecord(def.shape)) return [];
  return at.length === 0 ? Object.keys(def.shape) : allowedKeysAt(def.shape[String(at[0])], at.slice(1));
}

function issueToError(yaml: YamlFile, schema: $ZodType, base: YamlPath, issue: $ZodIssue): UserError {
  const at = [...base, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = allowedKeysAt(schema, issue.path);
    const meant = findClosestWord(key, known);
    // Between braces a comma ends a text, and the rest of it is then read as a key with no value.
    const split = isRecord(issue.input) && issue.input[key] === null ? ' Put a text with a comma in quotes.' : '';
    const fix = meant ? `Did you mean "${meant}"?` : `The keys here are ${known.join(', ')}.${split}`;
    return yaml.errorAt([...at, key], `unknown key "${key}".`, fix);
  }
  const key = at.findLast((step) => typeof step === 'string') ?? 'the file';
  const name = typeof at.at(-1) === 'number' ? `an item of ${key}` : key;
  const shown = typeof issue.input === 'number' ? issue.input : JSON.stringify(issue.input)?.slice(0, 60);
  const found = issue.input === undefined ? 'is missing' : issue.input === null ? 'is empty' : `cannot be ${shown}`;
  return yaml.errorAt(at, `${name} ${found}.`, issue.message);
}

/** Checks a file, or the `value` found `at` a place in it, against a schema whose messages say what to write instead. */
export function validateYaml<T>(
  yaml: YamlFile,
  schema: $ZodType<T>,
  at: YamlPath = [],
  value: unknown = yaml.value,
): T {
  const result = safeParse(schema, value ?? {}, { reportInput: true });
  if (result.success) return result.data;
  // A mistyped key also shows as a missing one, and the mistyped key is the better message.
  const { issues } = result.error;
  const mistyped = issues.find((issue) => issue.code === 'unrecognized_keys');
  throw issueToError(yaml, schema, at, mistyped ?? (issues[0] as $ZodIssue));
}
