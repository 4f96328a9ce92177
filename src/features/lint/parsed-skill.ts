import { type Frontmatter, parseFrontmatter, readTextField } from '../../agents/claude/skills/frontmatter.ts';
import { DEFAULT_LISTING_BUDGET } from '../../agents/claude/skills/listing-budget.ts';
import { findAssessmentLog } from '../../core/domain/revision.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { type DecodedText, findInvalidLine } from '../../core/system/read-text.ts';
import { type Line, splitNumberedLines } from './lines.ts';
import { type MarkdownOutline, parseMarkdown } from './markdown.ts';

/** Where a skill's file is, or would be saved. */
export interface SkillLocation extends Pick<Skill, 'name' | 'kind' | 'path' | 'folder'> {
  /** What CLAUDE_PLUGIN_ROOT stands for. Null outside a plugin. */
  readonly pluginRoot: string | null;
  /** Where the user's settings cut a description in the listing. By default, where Claude Code does. */
  readonly maxDescription?: number;
}

/** A skill's file, parsed once for all the rules. */
export interface ParsedSkillFile extends SkillLocation, MarkdownOutline, Pick<DecodedText, 'encoding'> {
  readonly maxDescription: number;
  /** The first line that is not valid text. */
  readonly invalidLine: number | null;
  /** With `\n` line ends. */
  readonly text: string;
  readonly frontmatter: Frontmatter;
  readonly title: string;
  /** The field itself, with no fallback to the body. */
  readonly description: string;
  /** Every line but those of an inline Assessment Log, which the author did not write. */
  readonly lines: readonly Line[];
  readonly body: readonly Line[];
}

export function parseSkillForLint(place: SkillLocation, file: DecodedText): ParsedSkillFile {
  const text = file.text.replaceAll('\r\n', '\n');
  const frontmatter = parseFrontmatter(text);
  const { start, end } = findAssessmentLog(text) ?? { start: 0, end: 0 };
  const lines = splitNumberedLines(text.slice(0, start) + text.slice(start, end).replace(/.+/g, '') + text.slice(end));
  const body = lines.slice(frontmatter.bodyLine - 1);
  const title = readTextField(frontmatter.fields.name) ?? '';
  const description = readTextField(frontmatter.fields.description) ?? '';
  const decoding = { encoding: file.encoding, invalidLine: findInvalidLine(file) };
  const { maxDescription = DEFAULT_LISTING_BUDGET.description } = place;
  return {
    ...place,
    maxDescription,
    ...decoding,
    ...parseMarkdown(body),
    text,
    frontmatter,
    title,
    description,
    lines,
    body,
  };
}

export function lineOfKey({ frontmatter }: ParsedSkillFile, key: string): number {
  return frontmatter.keyLines.get(key) ?? 1;
}
