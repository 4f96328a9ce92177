import { readBooleanField, readTextField } from '../../agents/claude/skills/frontmatter.ts';
import { diagnostic, type LintDiagnostic } from './diagnostics.ts';
import { lineOfKey, type ParsedSkillFile } from './parsed-skill.ts';

const LONG_BODY = 100;
const BOUNDARY =
  /\b(not?|never|n['’]t)\s+(be\s+)?(use|used|trigger|invoke|apply|for|when|intended|meant|needed)\b|\bdon['’]t\s+(use|trigger|invoke)|\b(skip|avoid)\s+(it\s+|this\s+)?(for|when|if)\b|\b(unless|except|only (when|for|if)|use only|instead)\b/i;
const PROCEDURE =
  /\bstep\s*1\b|(^|\s)\(?1[.)]\s.*\s\(?2[.)]\s|(?<![\w-])first[ ,][^.]*\bthen\b|\bthen\b.*\bthen\b| (→|->) .* (→|->) /is;
/** A marker that opens a line, a comment, a bracket or a value. One in mid-sentence is being talked about. */
const TODO =
  /(^[\s>#*+-]{0,20}(\d+[.)]\s+|\[ \]\s+)?|<!--\s*|\[|^[\w-]+( \d+)?:\s+["']?|\.\s+)(TODO|FIXME)(?=\**\s*(:|\]|-->|\(|$)|\s+([-–—] |([a-z-]+ (this|in|me)|[Aa]dd|[Ww]rite|[Ff]ill|[Ff]inish)\b))/;
const HOME = /(?<![\w./}-])(?:\/Users\/|\/home\/|[A-Za-z]:\\{1,2}Users\\{1,2})([\p{L}\d][\p{L}\d._-]*)[/\\]/gu;
/** Placeholders, and the accounts of images and CI machines, which are the same everywhere. */
const GENERIC_ACCOUNT =
  /^(user\w*|your[\w-]*|you|me|my\w+|name|example|foo|x+|someone|alice|bob|john\w*|jane\w*|dev|test\w*|shared|public|default|runner|node|ubuntu|ec2-user|vscode|app\w*|admin|deploy|linuxbrew|jovyan|claude|nonroot)$/i;

function* checkDescriptionStyle(subject: ParsedSkillFile): Iterable<LintDiagnostic> {
  const { description, frontmatter } = subject;
  const line = lineOfKey(subject, 'description');
  for (const key of ['name', 'description']) {
    if (!/[<>]/.test(readTextField(frontmatter.fields[key]) ?? '')) continue;
    const message = `The ${key} holds < or >. Claude Code loads it, but skill validators refuse it.`;
    yield diagnostic('note', 'angle-brackets', lineOfKey(subject, key), message, 'Say it in words.');
  }
  // The model never chooses a skill that can only be typed, so nothing has to steer it away.
  if (readBooleanField(frontmatter.fields['disable-model-invocation'])) return;
  if (!BOUNDARY.test(`${description} ${readTextField(frontmatter.fields.when_to_use) ?? ''}`)) {
    const message = 'The description does not say when not to use the skill.';
    yield diagnostic('note', 'desc-boundary', line, message, 'Add "Do not use for" and the nearest other job.');
  }
  if (PROCEDURE.test(description.slice(0, subject.maxDescription))) {
    const message = 'The description lists steps, which the model may follow without loading the skill.';
    yield diagnostic('note', 'desc-procedure', line, message, 'Say what and when, and leave how to the body.');
  }
}

function checkHeadings({ body, prose, hasHeading, frontmatter }: ParsedSkillFile): LintDiagnostic[] {
  const hasSectionTag = prose.some(({ text }) => /^<[a-z_-]+>\s*$/.test(text));
  if (body.length <= LONG_BODY || hasHeading || hasSectionTag) return [];
  const message = `The body has over ${LONG_BODY} lines and no heading.`;
  return [diagnostic('note', 'headings', frontmatter.bodyLine, message, 'Divide it with ## headings.')];
}

function* checkTodosAndHomePaths({ lines, prose, frontmatter }: ParsedSkillFile): Iterable<LintDiagnostic> {
  for (const { number, text } of [...lines.slice(0, frontmatter.bodyLine - 1), ...prose]) {
    if (TODO.test(text))
      yield diagnostic('warning', 'todo', number, 'A TODO or FIXME was left in.', 'Finish it, or remove it.');
  }
  for (const { number, text } of lines) {
    const home = [...text.matchAll(HOME)].find(([, account = '']) => !GENERIC_ACCOUNT.test(account))?.[0];
    const fix = 'Start the path with ~, or make it relative to the skill or the project.';
    if (home) yield diagnostic('warning', 'home-path', number, `${home} exists on one person's machine only.`, fix);
  }
}

export const STYLE_CHECKS = [checkDescriptionStyle, checkHeadings, checkTodosAndHomePaths];
