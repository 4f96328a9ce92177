import matter from 'gray-matter';
import { LineCounter, parseDocument, visit } from 'yaml';
import { isRecord } from '../../../core/base/json.ts';
import { errorMessage } from '../../../core/base/user-error.ts';
import { isNestedTooDeep, MAX_YAML_DEPTH } from '../../../core/system/yaml-depth.ts';
import { splitFrontmatter } from '../../../core/text/frontmatter.ts';

/** Real frontmatter is a few kilobytes at most. */
const MAX_FRONTMATTER = 256 * 1024;

export interface YamlError {
  /** In the whole file, from 1. */
  readonly line: number;
  readonly message: string;
}

export interface Frontmatter {
  /** As Claude Code reads them: none when the YAML cannot be repaired. Numbers stay as written, so 1.10 is '1.10'. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** The text between the two `---` marks, which starts on line 2. Null when Claude Code sees no frontmatter. */
  readonly source: string | null;
  /** With `\n` line ends. */
  readonly body: string;
  /** The line of the file that the body starts on. */
  readonly bodyLine: number;
  /** The line of each top-level key. */
  readonly keyLines: ReadonlyMap<string, number>;
  /** What is wrong with the YAML as written, even when the fallback could read it. */
  readonly error: YamlError | null;
  /** The fields could be read only after Claude Code's repair of unquoted values and tabs. */
  readonly usedFallback: boolean;
}

type ParsedYaml = { readonly fields: Record<string, unknown>; readonly error: YamlError | null };

function parseYaml(source: string): ParsedYaml {
  let error: YamlError | null = null;
  const yaml = (text: string): object => {
    const lineCounter = new LineCounter();
    if (isNestedTooDeep(text)) throw new Error(`It is nested more than ${MAX_YAML_DEPTH} levels deep`);
    const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false, logLevel: 'error' });
    const [first] = document.errors;
    if (first) {
      error = { line: lineCounter.linePos(first.pos[0]).line, message: first.message };
      return {};
    }
    visit(document, {
      Scalar: (_key, node) => {
        if (typeof node.value === 'number') node.value = node.source;
      },
    });
    const value: unknown = document.toJS() ?? {};
    if (isRecord(value)) return value;
    error = { line: 2, message: 'The frontmatter is not made of "key: value" lines' };
    return {};
  };
  try {
    // gray-matter would evaluate `---js`. The opening line is ours, and that engine is replaced all the same.
    const { data } = matter(`---\n${source}\n---`, { engines: { yaml, javascript: () => ({}) } });
    return { fields: data, error };
  } catch (cause) {
    return { fields: {}, error: { line: 2, message: errorMessage(cause) } };
  }
}

/** Claude Code's fallback: tabs become spaces, and a one-line value with YAML's special characters is quoted. */
function repairYaml(source: string): string {
  return source
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length))
    .replace(/^([a-zA-Z_-]+):[ \t]+(\S.*)$/gm, (line, key: string, value: string) =>
      /^(["']).*\1$/.test(value) || !/[{}[\]*&#!|>%@`]|: /.test(value) ? line : `${key}: ${JSON.stringify(value)}`,
    );
}

function parseFields(source: string): Pick<Frontmatter, 'fields' | 'error' | 'usedFallback'> {
  if (source.length > MAX_FRONTMATTER) {
    const message = `The frontmatter is over the limit of ${MAX_FRONTMATTER / 1024} KB`;
    return { fields: {}, error: { line: 2, message }, usedFallback: false };
  }
  const strict = parseYaml(source);
  if (!strict.error) return { ...strict, usedFallback: false };
  const lenient = parseYaml(repairYaml(source));
  return { fields: lenient.fields, error: strict.error, usedFallback: lenient.error === null };
}

/** Reads a SKILL.md or a command file as Claude Code does. It never throws, and evaluates nothing. */
export function parseFrontmatter(fileText: string): Frontmatter {
  const text = fileText.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const { head, source, body } = splitFrontmatter(text, 'anywhere');
  if (source === null) {
    return { fields: {}, source: null, body, bodyLine: 1, keyLines: new Map(), error: null, usedFallback: false };
  }
  const keyLines = new Map<string, number>();
  for (const [index, line] of source.split('\n').entries()) {
    const key = /^["']?([\w.-]+)["']?[ \t]*:/.exec(line)?.[1];
    if (key !== undefined) keyLines.set(key, index + 2);
  }
  return { ...parseFields(source), source, body, bodyLine: head.split('\n').length, keyLines };
}

/** Reads a field as text, as Claude Code does. Null for a list or a mapping. */
export function readTextField(value: unknown): string | null {
  return typeof value === 'string' || typeof value === 'boolean' ? String(value).trim() || null : null;
}

/** Reads a field as a boolean, as Claude Code does. */
export function readBooleanField(value: unknown): boolean {
  return /^(true|yes|on|1)$/i.test(readTextField(value) ?? '');
}

/** What the model is shown after the skill's name. */
export function listedDescription({ fields, body }: Frontmatter): string {
  const firstLine = (/\S.*/.exec(body)?.[0] ?? 'Skill').replace(/^#+\s+/, '').trim();
  const description =
    readTextField(fields.description) ?? (firstLine.length > 100 ? `${firstLine.slice(0, 97)}...` : firstLine);
  const when = readTextField(fields.when_to_use);
  return when ? `${description} - ${when}` : description;
}
