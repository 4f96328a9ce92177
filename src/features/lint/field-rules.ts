import { listedDescription, readBooleanField, readTextField } from '../../agents/claude/skills/frontmatter.ts';
import { KNOWN_FRONTMATTER_KEYS, suggestFrontmatterKey } from '../../agents/claude/skills/frontmatter-keys.ts';
import { MAX_LISTED_DESCRIPTION } from '../../agents/claude/skills/listing-budget.ts';
import { pluralize } from '../../core/base/strings.ts';
import { diagnostic, type LintDiagnostic } from './diagnostics.ts';
import { splitLines } from './lines.ts';
import { lineOfKey, type ParsedSkillFile } from './parsed-skill.ts';

const TEXT_KEYS = ['description', 'when_to_use'];
const BOOLEAN_KEYS = ['user-invocable', 'disable-model-invocation'];

function checkUnknownKeys(subject: ParsedSkillFile): LintDiagnostic[] {
  const { fields } = subject.frontmatter;
  return Object.keys(fields)
    .filter((key) => !KNOWN_FRONTMATTER_KEYS.includes(key))
    .map((key) => {
      const [line, meant] = [lineOfKey(subject, key), suggestFrontmatterKey(key)];
      const ignored = `Claude Code ignores the key "${key}".`;
      return meant === null || meant in fields
        ? diagnostic(
            'note',
            'key-unknown',
            line,
            ignored,
            'Keep it if another tool reads it, or move it under metadata.',
          )
        : diagnostic('warning', 'key-misspelt', line, `${ignored} It reads "${meant}".`, `Rename it to ${meant}.`);
    });
}

function checkLostText(subject: ParsedSkillFile): LintDiagnostic[] {
  const { source, fields } = subject.frontmatter;
  const findings: LintDiagnostic[] = [];
  let key = '';
  for (const { number, text } of splitLines(source ?? '', 2)) {
    const opened = /^([\w.-]+)[ \t]*:/.exec(text)?.[1];
    key = opened ?? key;
    if (!(key in fields)) continue;
    const last = lineOfKey(subject, key);
    if (opened && number < last) {
      const message = `"${key}" comes again on line ${last}, and only that one counts.`;
      findings.push(diagnostic('warning', 'key-duplicate', number, message, 'Keep one of the two.'));
    }
    const comment = /^(?!\s*#)(?![\w-]+:\s+["'|>]).*?\s(#.*)/.exec(text)?.[1]?.trim();
    const read = readTextField(fields[key]) ?? '';
    if (number >= last && comment && TEXT_KEYS.includes(key) && !read.includes(comment.slice(0, 2))) {
      const message = `YAML takes " #" as the start of a comment, so the ${key} is cut off there.`;
      findings.push(diagnostic('warning', 'value-cut', number, message, 'Put the whole value in double quotes.'));
    }
  }
  const { length } = listedDescription(subject.frontmatter);
  if (length > MAX_LISTED_DESCRIPTION) {
    const message = `The listing keeps ${pluralize(MAX_LISTED_DESCRIPTION, 'character')} of a description with its when_to_use, and this has ${length}.`;
    findings.push(
      diagnostic('warning', 'value-cut', lineOfKey(subject, 'description'), message, 'Move detail to the body.'),
    );
  }
  return findings;
}

function checkValueTypes(subject: ParsedSkillFile): LintDiagnostic[] {
  const { fields } = subject.frontmatter;
  const texts = TEXT_KEYS.filter((key) => typeof fields[key] === 'object' && fields[key] !== null).map((key) => {
    const message = `YAML reads ${key} as a ${Array.isArray(fields[key]) ? 'list' : 'mapping'}, not as text.`;
    const [severity, effect] = key === 'description' ? (['error', ' Claude Code ignores it.'] as const) : [];
    const fix = 'Write it as one text in double quotes.';
    return diagnostic(severity ?? 'warning', 'value-type', lineOfKey(subject, key), message + (effect ?? ''), fix);
  });
  const switches = BOOLEAN_KEYS.filter(
    (key) =>
      key in fields && !readBooleanField(fields[key]) && !/^(false|no|off|0)$/i.test(readTextField(fields[key]) ?? ''),
  ).map((key) => {
    const message = `${key} is neither true nor false.`;
    return diagnostic('warning', 'value-type', lineOfKey(subject, key), message, 'Write true or false.');
  });
  return [...texts, ...switches];
}

function checkInvocable(subject: ParsedSkillFile): LintDiagnostic[] {
  const { fields } = subject.frontmatter;
  if (!readBooleanField(fields['disable-model-invocation']) || readBooleanField(fields['user-invocable'] ?? true))
    return [];
  const message = 'user-invocable keeps you from typing it, and disable-model-invocation keeps the model from it.';
  return [
    diagnostic('warning', 'unreachable', lineOfKey(subject, 'user-invocable'), message, 'Remove one of the two.'),
  ];
}

/** Keys and values that Claude Code drops, or reads differently than the author meant. */
export function checkFrontmatterFields(subject: ParsedSkillFile): LintDiagnostic[] {
  return [checkUnknownKeys, checkLostText, checkValueTypes, checkInvocable].flatMap((rule) => rule(subject));
}
