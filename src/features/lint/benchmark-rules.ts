import path from 'node:path';
import { pluralize } from '../../core/base/strings.ts';
import { diagnostic, type LintDiagnostic, type LintRule } from './diagnostics.ts';
import { lineOfKey, type ParsedSkillFile } from './parsed-skill.ts';

const MAX_DESCRIPTION = 1024;
const MAX_NAME = 64;
const MAX_LINES = 500;

function checkDescription(subject: ParsedSkillFile): LintDiagnostic[] {
  const { description, frontmatter } = subject;
  const line = lineOfKey(subject, 'description');
  const { length } = [...description];
  const findings: LintDiagnostic[] = [];
  if (length === 0) {
    // When the whole frontmatter is lost, another finding gives the cause.
    const isCause = frontmatter.source !== null && (frontmatter.error === null || frontmatter.usedFallback);
    const message = 'No description is read, so the model is shown the first line of the body.';
    const fix = 'Add a description that says what the skill does and when to use it.';
    findings.push(diagnostic(isCause ? 'warning' : 'note', 'desc-present', line, message, fix));
  } else if (length > MAX_DESCRIPTION) {
    const message = `The description has ${pluralize(length, 'character')}, and the Agent Skills spec allows 1,024.`;
    findings.push(diagnostic('warning', 'desc-present', line, message, 'Move detail to the body.'));
  }
  if (!/\buse\s+(when|whenever|before|after|for)\b/i.test(description)) {
    const message = 'The description has no "Use when", "Use before", "Use after" or "Use for".';
    findings.push(
      diagnostic('note', 'desc-triggers', line, message, 'Add "Use when" and the requests that call for it.'),
    );
  }
  const personal = /\b(I can|You can|I will|I['’]ll)\b/i.exec(description)?.[0];
  if (personal) {
    const fix = 'Write in the third person: "Sorts lists", not "I can sort lists".';
    findings.push(diagnostic('note', 'desc-3rd-person', line, `The description says "${personal}".`, fix));
  }
  return findings;
}

function checkName(subject: ParsedSkillFile): LintDiagnostic[] {
  const { title } = subject;
  const folder = subject.folder === null ? subject.name : path.basename(subject.folder);
  const note = (rule: LintRule, message: string, fix: string): LintDiagnostic =>
    diagnostic('note', rule, lineOfKey(subject, 'name'), message, fix);
  if (title === '') {
    return (['name-kebab', 'name-length', 'name-matches-dir'] as const).map((rule) =>
      note(rule, "No name is read. Claude Code uses the folder's, but other tools need one.", `Add "name: ${folder}".`),
    );
  }
  const rename = (how: string): string => `Rename the skill and its folder, ${how}.`;
  const reserved = /anthropic|claude/i.exec(title)?.[0];
  return [
    !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(title) &&
      note('name-kebab', `"${title}" is not in kebab case.`, rename('with a-z, 0-9 and single hyphens only')),
    title.length > MAX_NAME &&
      note('name-length', `The name has ${title.length} characters.`, rename(`in at most ${MAX_NAME} characters`)),
    reserved && note('name-reserved', `"${reserved}" is reserved in skills' names.`, rename('without that word')),
    title.normalize() !== folder.normalize() &&
      note(
        'name-matches-dir',
        `The name is "${title}", but Claude Code lists a skill under its folder's, "${folder}".`,
        `Write "name: ${folder}", or rename the folder.`,
      ),
  ].flatMap((found) => found || []);
}

function checkBody({ text, hasFence, frontmatter }: ParsedSkillFile): LintDiagnostic[] {
  const findings: LintDiagnostic[] = [];
  const { length } = text.replace(/\n$/, '').split('\n');
  if (length > MAX_LINES) {
    const message = `The file has ${pluralize(length, 'line')}, all loaded on each use. The limit is ${MAX_LINES}.`;
    findings.push(diagnostic('note', 'body-length', MAX_LINES + 1, message, 'Move detail to files that it links to.'));
  }
  if (!hasFence) {
    const line = Math.min(length, frontmatter.bodyLine);
    findings.push(
      diagnostic('note', 'has-examples', line, 'The body has no code block.', 'Add an example in a ``` fence.'),
    );
  }
  return findings;
}

/** Nine of the ten benchmark rules. `refs-resolve` looks at the disk, and is with the link rules. */
export function checkBenchmarkRules(subject: ParsedSkillFile): LintDiagnostic[] {
  return [checkDescription, checkName, checkBody].flatMap((rule) => rule(subject));
}
