import path from 'node:path';
import { pluralize } from '../../core/base/strings.ts';
import { diagnostic, type LintDiagnostic, type LintRule } from './diagnostics.ts';
import { lineOfKey, type ParsedSkillFile } from './parsed-skill.ts';

const MAX_DESCRIPTION = 1024;
const MAX_NAME = 64;
const MAX_LINES = 500;
const NEED_A_NAME = ['name-kebab', 'name-length', 'name-matches-dir'] as const;

function* checkDescription(subject: ParsedSkillFile): Iterable<LintDiagnostic> {
  const { description, frontmatter } = subject;
  const line = lineOfKey(subject, 'description');
  const { length } = [...description];
  if (length === 0) {
    // When the whole frontmatter is lost, another finding gives the cause.
    const isCause = frontmatter.source !== null && (frontmatter.error === null || frontmatter.usedFallback);
    const message = 'No description is read, so the model is shown the first line of the body.';
    const fix = 'Add a description that says what the skill does and when to use it.';
    yield diagnostic(isCause ? 'warning' : 'note', 'desc-present', line, message, fix);
  } else if (length > MAX_DESCRIPTION) {
    const message = `The description has ${pluralize(length, 'character')}, and the Agent Skills spec allows 1,024.`;
    yield diagnostic('warning', 'desc-present', line, message, 'Move detail to the body.');
  }
  if (!/\buse\s+(when|whenever|before|after|for)\b/i.test(description)) {
    const message = 'The description has no "Use when", "Use before", "Use after" or "Use for".';
    yield diagnostic('note', 'desc-triggers', line, message, 'Add "Use when" and the requests that call for it.');
  }
  const personal = /\b(I can|You can|I will|I['’]ll)\b/i.exec(description)?.[0];
  if (personal) {
    const fix = 'Write in the third person: "Sorts lists", not "I can sort lists".';
    yield diagnostic('note', 'desc-3rd-person', line, `The description says "${personal}".`, fix);
  }
}

function* checkName(subject: ParsedSkillFile): Iterable<LintDiagnostic> {
  const { title } = subject;
  const folder = subject.folder === null ? subject.name : path.basename(subject.folder);
  const note = (rule: LintRule, message: string, fix: string): LintDiagnostic =>
    diagnostic('note', rule, lineOfKey(subject, 'name'), message, fix);
  if (title === '') {
    const message = "No name is read. Claude Code uses the folder's, but other tools need one.";
    for (const rule of NEED_A_NAME) yield note(rule, message, `Add "name: ${folder}".`);
    return;
  }
  const rename = (how: string): string => `Rename the skill and its folder, ${how}.`;
  const reserved = /anthropic|claude/i.exec(title)?.[0];
  if (!/^[a-z0-9]+(-[a-z0-9]+)*$/.test(title))
    yield note('name-kebab', `"${title}" is not in kebab case.`, rename('with a-z, 0-9 and single hyphens only'));
  if (title.length > MAX_NAME)
    yield note('name-length', `The name has ${title.length} characters.`, rename(`in at most ${MAX_NAME} characters`));
  if (reserved) yield note('name-reserved', `"${reserved}" is reserved in skills' names.`, rename('without that word'));
  if (title.normalize() !== folder.normalize()) {
    const message = `The name is "${title}", but Claude Code lists a skill under its folder's, "${folder}".`;
    yield note('name-matches-dir', message, `Write "name: ${folder}", or rename the folder.`);
  }
}

function* checkBody({ text, hasFence, frontmatter }: ParsedSkillFile): Iterable<LintDiagnostic> {
  const { length } = text.replace(/\n$/, '').split('\n');
  if (length > MAX_LINES) {
    const message = `The file has ${pluralize(length, 'line')}, all loaded on each use. The limit is ${MAX_LINES}.`;
    yield diagnostic('note', 'body-length', MAX_LINES + 1, message, 'Move detail to files that it links to.');
  }
  if (!hasFence) {
    const line = Math.min(length, frontmatter.bodyLine);
    yield diagnostic('note', 'has-examples', line, 'The body has no code block.', 'Add an example in a ``` fence.');
  }
}

/** Nine of the ten benchmark rules. `refs-resolve` looks at the disk, and is with the link rules. */
export const BENCHMARK_CHECKS = [checkDescription, checkName, checkBody];
