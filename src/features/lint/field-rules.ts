import { isOn, listedDescription, textField } from '../../agents/claude/skills/frontmatter.ts';
import { KNOWN_KEYS, meantKey } from '../../agents/claude/skills/frontmatter-keys.ts';
import { LONGEST_DESCRIPTION } from '../../agents/claude/skills/listing-budget.ts';
import { counted } from '../../core/base/strings.ts';
import { splitLines } from './lines.ts';
import { finding, type LintFinding } from './diagnostics.ts';
import { lineOfKey, type Subject } from './parsed-skill.ts';

const TEXT_KEYS = ['description', 'when_to_use'];
const BOOLEAN_KEYS = ['user-invocable', 'disable-model-invocation'];

function checkUnknownKeys(subject: Subject): LintFinding[] {
  const { fields } = subject.frontmatter;
  return Object.keys(fields)
    .filter((key) => !KNOWN_KEYS.includes(key))
    .map((key) => {
      const [line, meant] = [lineOfKey(subject, key), meantKey(key)];
      const ignored = `Claude Code ignores the key "${key}".`;
      return meant === null || meant in fields
        ? finding('note', 'key-unknown', line, ignored, 'Keep it if another tool reads it, or move it under metadata.')
        : finding('warning', 'key-misspelt', line, `${ignored} It reads "${meant}".`, `Rename it to ${meant}.`);
    });
}

function checkLostText(subject: Subject): LintFinding[] {
  const { source, fields } = subject.frontmatter;
  const findings: LintFinding[] = [];
  let key = '';
  for (const { number, text } of splitLines(source ?? '', 2)) {
    const opened = /^([\w.-]+)[ \t]*:/.exec(text)?.[1];
    key = opened ?? key;
    if (!(key in fields)) continue;
    const last = lineOfKey(subject, key);
    if (opened && number < last) {
      const message = `"${key}" comes again on line ${last}, and only that one counts.`;
      findings.push(finding('warning', 'key-duplicate', number, message, 'Keep one of the two.'));
    }
    const comment = /^(?!\s*#)(?![\w-]+:\s+["'|>]).*?\s(#.*)/.exec(text)?.[1]?.trim();
    const read = textField(fields[key]) ?? '';
    if (number >= last && comment && TEXT_KEYS.includes(key) && !read.includes(comment.slice(0, 2))) {
      const message = `YAML takes " #" as the start of a comment, so the ${key} is cut off there.`;
      findings.push(finding('warning', 'value-cut', number, message, 'Put the whole value in double quotes.'));
    }
  }
  const { length } = listedDescription(subject.frontmatter);
  if (length > LONGEST_DESCRIPTION) {
    const message = `The listing keeps ${counted(LONGEST_DESCRIPTION, 'character')} of a description with its when_to_use, and this has ${length}.`;
    findings.push(
      finding('warning', 'value-cut', lineOfKey(subject, 'description'), message, 'Move detail to the body.'),
    );
  }
  return findings;
}

function checkValueTypes(subject: Subject): LintFinding[] {
  const { fields } = subject.frontmatter;
  const texts = TEXT_KEYS.filter((key) => typeof fields[key] === 'object' && fields[key] !== null).map((key) => {
    const message = `YAML reads ${key} as a ${Array.isArray(fields[key]) ? 'list' : 'mapping'}, not as text.`;
    const [severity, effect] = key === 'description' ? (['error', ' Claude Code ignores it.'] as const) : [];
    const fix = 'Write it as one text in double quotes.';
    return finding(severity ?? 'warning', 'value-type', lineOfKey(subject, key), message + (effect ?? ''), fix);
  });
  const switches = BOOLEAN_KEYS.filter(
    (key) => key in fields && !isOn(fields[key]) && !/^(false|no|off|0)$/i.test(textField(fields[key]) ?? ''),
  ).map((key) => {
    const message = `${key} is neither true nor false.`;
    return finding('warning', 'value-type', lineOfKey(subject, key), message, 'Write true or false.');
  });
  return [...texts, ...switches];
}

function checkInvocable(subject: Subject): LintFinding[] {
  const { fields } = subject.frontmatter;
  if (!isOn(fields['disable-model-invocation']) || isOn(fields['user-invocable'] ?? true)) return [];
  const message = 'user-invocable keeps you from typing it, and disable-model-invocation keeps the model from it.';
  return [finding('warning', 'unreachable', lineOfKey(subject, 'user-invocable'), message, 'Remove one of the two.')];
}

/** Keys and values that Claude Code drops, or reads differently than the author meant. */
export function fieldFindings(subject: Subject): LintFinding[] {
  return [checkUnknownKeys, checkLostText, checkValueTypes, checkInvocable].flatMap((rule) => rule(subject));
}
