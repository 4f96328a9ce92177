import { diagnostic, type LintDiagnostic } from './diagnostics.ts';
import type { ParsedSkillFile } from './parsed-skill.ts';

function checkEncoding({ encoding, invalidLine: line, text, frontmatter }: ParsedSkillFile): LintDiagnostic[] {
  const report = (severity: 'error' | 'warning', at: number, message: string): LintDiagnostic[] => [
    diagnostic(severity, 'encoding', at, message, 'Save the file as UTF-8.'),
  ];
  if (encoding !== 'utf-8') return report('error', 1, 'The file is UTF-16, which Claude Code reads as garbage.');
  if (line === null) return [];
  return frontmatter.source === null && text.includes('\0')
    ? report('error', line, 'The file is not UTF-8 text, so Claude Code reads it as garbage.')
    : report('warning', line, 'This line is not UTF-8, so its accents and signs are garbled.');
}

function checkEmpty({ text, frontmatter }: ParsedSkillFile): LintDiagnostic[] {
  const fix = 'Write the instructions, or remove the skill.';
  if (text.trim() === '') return [diagnostic('error', 'empty', 1, 'The file is empty, so it loads nothing.', fix)];
  if (frontmatter.body.trim() !== '') return [];
  return [diagnostic('warning', 'empty', text.trimEnd().split('\n').length, 'Nothing follows the frontmatter.', fix)];
}

function checkMissingFrontmatter({ text, lines, kind }: ParsedSkillFile): LintDiagnostic[] {
  const ignored = (line: number, cause: string, fix: string): LintDiagnostic[] => [
    diagnostic('error', 'frontmatter-ignored', line, `${cause}, so Claude Code reads none of the frontmatter.`, fix),
  ];
  if (/^---\r/.test(text)) return ignored(1, 'Lines end in CR alone', 'Save the file with LF or CRLF line ends.');
  if (/^---[ \t]*\n/.test(text)) return ignored(1, 'The opening --- is never closed', 'Add --- after the last key.');
  if (/^(---|[–—]+-*\s*\n[\w-]+:)/.test(text)) {
    return ignored(1, 'Line 1 is not --- alone', 'Open with three hyphens and nothing else, and write YAML below.');
  }
  const top = lines.filter((line) => line.text.trim() !== '').slice(0, 4);
  const late = top.find(
    (line, index) =>
      line.text.trim() === '---' && /^\s*(name|description):|^[a-z_-]+: /.test(top[index + 1]?.text ?? ''),
  );
  if (late) return ignored(late.number, 'The opening --- is not at the very start', 'Remove all that comes before it.');
  if (kind === 'command' || text.trim() === '') return [];
  const message = 'There is no frontmatter, so the model is shown the first line as the description.';
  const fix = 'Start the file with ---, name:, description: and ---.';
  return [diagnostic('warning', 'frontmatter-missing', 1, message, fix)];
}

function checkFrontmatterEnd(source: string, body: string): LintDiagnostic[] {
  const lines = source.split('\n');
  const before = lines.at(-1) ?? '';
  // An indented closing mark does no harm, unless the real one comes later.
  if (before === '' || (before.trim() === '' && !/^---[ \t]*$/m.test(body))) return [];
  const message = 'Claude Code ends the frontmatter at the --- on this line, and takes all after it as the body.';
  const fix = 'Close the frontmatter with --- on a line of its own, and use no --- before that.';
  return [diagnostic('error', 'frontmatter-cut', lines.length + 1, message, fix)];
}

function checkYaml({ frontmatter: { error, usedFallback }, lines }: ParsedSkillFile, source: string): LintDiagnostic[] {
  const pasted = source.split('\n').findIndex((line) => /^[\w-]+:\u00a0/.test(line));
  if (pasted !== -1) {
    const message = 'A no-break space follows the colon, so this key is not read.';
    return [diagnostic('error', 'yaml-invalid', pasted + 2, message, 'Type an ordinary space in its place.')];
  }
  if (error === null) return [];
  const written = lines[error.line - 1]?.text ?? '';
  const hasColon = /^[\w-]+: +[^"'[{].*:( |$)/.test(written);
  const cause = hasColon ? 'the value has a colon and a space, and no quotes' : error.message;
  let fix = 'Write "key: value" lines, and put a value that holds YAML signs in double quotes.';
  if (hasColon || usedFallback) fix = 'Put the whole value in double quotes.';
  if (written.startsWith('\t')) fix = 'Indent with spaces, not tabs.';
  const effect = usedFallback
    ? 'Claude Code repairs it, but other tools drop the skill.'
    : 'Claude Code drops every field, the description and any restriction included.';
  const message = `Invalid YAML: ${cause.replace(/\.$/, '')}. ${effect}`;
  return [diagnostic(usedFallback ? 'warning' : 'error', 'yaml-invalid', error.line, message, fix)];
}

function checkFrontmatter(subject: ParsedSkillFile): LintDiagnostic[] {
  const { source, body } = subject.frontmatter;
  if (source === null) return checkMissingFrontmatter(subject);
  return [...checkFrontmatterEnd(source, body), ...checkYaml(subject, source)];
}

/** What keeps Claude Code from reading the file as it was meant. */
export const LOADING_CHECKS = [checkEncoding, checkEmpty, checkFrontmatter];
