import { listedDescription, readBooleanField, readTextField } from '../../agents/claude/skills/frontmatter.ts';
import { KNOWN_FRONTMATTER_KEYS, suggestFrontmatterKey } from '../../agents/claude/skills/frontmatter-keys.ts';
import { pluralize } from '../../core/base/strings.ts';
import type { Severity } from '../../core/domain/finding-kinds.ts';
import { diagnostic, type LintDiagnostic } from './diagnostics.ts';
import { splitNumberedLines } from './lines.ts';
import { lineOfKey, type ParsedSkillFile } from './parsed-skill.ts';

const TEXT_KEYS = ['description', 'when_to_use'];
const BOOLEAN_KEYS = ['user-invocable', 'disable-model-invocation'];

function* checkUnknownKeys(subject: ParsedSkillFile): Iterable<LintDiagnostic> {
  const { fields } = subject.frontmatter;
  for (const key of Object.keys(fields).filter((each) => !KNOWN_FRONTMATTER_KEYS.includes(each))) {
    const [line, meant] = [lineOfKey(subject, key), suggestFrontmatterKey(key)];
    const message = `Claude Code ignores the key "${key}".`;
    yield meant === null || meant in fields
      ? diagnostic('note', 'key-unknown', line, message, 'Keep it if another tool reads it, or move it under metadata.')
      : diagnostic('warning', 'key-misspelt', line, `${message} It reads "${meant}".`, `Rename it to ${meant}.`);
  }
}

function* checkLostText(subject: ParsedSkillFile): Iterable<LintDiagnostic> {
  const { source, fields } = subject.frontmatter;
  let key = '';
  for (const { number, text } of splitNumberedLines(source ?? '', 2)) {
    const opened = /^([\w.-]+)[ \t]*:/.exec(text)?.[1];
    key = opened ?? key;
    if (!(key in fields)) continue;
    const last = lineOfKey(subject, key);
    if (opened && number < last) {
      const message = `"${key}" comes again on line ${last}, and only that one counts.`;
      yield diagnostic('warning', 'key-duplicate', number, message, 'Keep one of the two.');
    }
    const comment = /^(?!\s*#)(?![\w-]+:\s+["'|>]).*?\s(#.*)/.exec(text)?.[1]?.trim();
    const read = readTextField(fields[key]) ?? '';
    if (number >= last && comment && TEXT_KEYS.includes(key) && !read.includes(comment.slice(0, 2))) {
      const message = `YAML takes " #" as the start of a comment, so the ${key} is cut off there.`;
      yield diagnostic('warning', 'value-cut', number, message, 'Put the whole value in double quotes.');
    }
  }
  const { length } = listedDescription(subject.frontmatter);
  if (length > subject.maxDescription) {
    const message = `The listing keeps ${pluralize(subject.maxDescription, 'character')} of a description with its when_to_use, and this has ${length}.`;
    yield diagnostic('warning', 'value-cut', lineOfKey(subject, 'description'), message, 'Move detail to the body.');
  }
}

function* checkValueTypes(subject: ParsedSkillFile): Iterable<LintDiagnostic> {
  const { fields } = subject.frontmatter;
  const report = (severity: Severity, key: string, message: string, fix: string): LintDiagnostic =>
    diagnostic(severity, 'value-type', lineOfKey(subject, key), message, fix);
  for (const key of TEXT_KEYS.filter((each) => typeof fields[each] === 'object' && fields[each] !== null)) {
    const message = `YAML reads ${key} as a ${Array.isArray(fields[key]) ? 'list' : 'mapping'}, not as text.`;
    const fix = 'Write it as one text in double quotes.';
    if (key === 'description') yield report('error', key, `${message} Claude Code ignores it.`, fix);
    else yield report('warning', key, message, fix);
  }
  for (const key of BOOLEAN_KEYS.filter((each) => each in fields)) {
    const isBoolean = readBooleanField(fields[key]) || /^(false|no|off|0)$/i.test(readTextField(fields[key]) ?? '');
    if (!isBoolean) yield report('warning', key, `${key} is neither true nor false.`, 'Write true or false.');
  }
}

function* checkInvocable(subject: ParsedSkillFile): Iterable<LintDiagnostic> {
  const { fields } = subject.frontmatter;
  if (!readBooleanField(fields['disable-model-invocation']) || readBooleanField(fields['user-invocable'] ?? true))
    return;
  const message = 'user-invocable keeps you from typing it, and disable-model-invocation keeps the model from it.';
  yield diagnostic('warning', 'unreachable', lineOfKey(subject, 'user-invocable'), message, 'Remove one of the two.');
}

/** Keys and values that Claude Code drops, or reads differently than the author meant. */
export const FIELD_CHECKS = [checkUnknownKeys, checkLostText, checkValueTypes, checkInvocable];
