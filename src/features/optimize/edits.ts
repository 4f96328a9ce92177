import { isDeepStrictEqual } from 'node:util';
import { findInlineCommands } from '../../agents/claude/headless/trial-plugin.ts';
import { listedDescription, parseFrontmatter, readTextField } from '../../agents/claude/skills/frontmatter.ts';
import { pluralize } from '../../core/base/strings.ts';
import type { SkillPart, TextEdit, Variant } from '../../core/domain/optimization.ts';
import { ASSESSMENT_LOG_HEADING, findAssessmentLog } from '../../core/domain/revision.ts';
import type { ProposedVariant } from './search/deps.ts';

/** What a variant may focus on. The explanations are part of the reviser's prompt. */
export const REVISION_DIMENSIONS: Readonly<Record<SkillPart, Readonly<Record<string, string>>>> = {
  body: {
    clarity: 'the wording and order of the instructions',
    steps: 'how far the work is spelt out step by step',
    examples: 'the number and quality of examples',
    references: 'when the instructions send the reader to the files beside them',
    brevity: 'cutting what leads to long replies or needless tool calls',
  },
  description: {
    broaden: 'naming more of the requests that the skill is for',
    narrow: 'saying what the skill is not for',
    clarity: 'saying more plainly what the skill does',
  },
};

export const MAX_EDITS = 3;
/** The most text that one edit may remove or add. After a larger change, nobody could tell which part helped. */
export const MAX_EDIT_LENGTH = 2000;
const MAX_DESCRIPTION_LENGTH = 1024;
/** An @file mention, which makes Claude Code paste that file into the prompt. */
const FILE_MENTION = /(?<=^|\s)@"?[\w~./$-][^\s"]*/g;
const HIDDEN_CHARACTERS = /[^\P{Cc}\n\t]|[\u200b\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u;

type EditResult = { readonly text: string } | { readonly fault: string };

/** The body or the description, as the reviser sees it. */
export function editableText(text: string, part: SkillPart): string {
  const front = parseFrontmatter(text);
  if (part === 'body') return front.body;
  return readTextField(front.fields.description) ?? listedDescription({ ...front, fields: {} });
}

function applyEdit(text: string, { label, find, replace }: TextEdit, gap: string): EditResult {
  if (label.trim() === '') return { fault: 'an edit has no label' };
  if (Math.max(find.length, replace.length) > MAX_EDIT_LENGTH) {
    return { fault: `an edit is longer than ${pluralize(MAX_EDIT_LENGTH, 'character')}` };
  }
  if (HIDDEN_CHARACTERS.test(replace) || replace.includes('[REDACTED'))
    return { fault: 'an edit adds hidden or redacted text' };
  if (find === '') return { text: text.trimEnd() + gap + replace.trim() + text.slice(text.trimEnd().length) };
  const at = text.indexOf(find);
  if (at === -1) return { fault: 'an edit replaces text that is not there' };
  if (text.includes(find, at + 1)) return { fault: 'an edit replaces text that occurs more than once' };
  return { text: text.slice(0, at) + replace + text.slice(at + find.length) };
}

/** Replaces only the description, and leaves every other line of the frontmatter as it is. */
function withDescription(text: string, description: string): string {
  const { source, keyLines } = parseFrontmatter(text);
  const line = `description: ${JSON.stringify(description)}`;
  if (source === null) return `---\n${line}\n---\n\n${text}`;
  const lines = text.split('\n');
  const first = keyLines.get('description');
  if (first === undefined) return lines.toSpliced(source.split('\n').length, 0, line).join('\n');
  const next = lines.findIndex((other, index) => index >= first && /^\S/.test(other));
  const last = lines.findLastIndex((other, index) => index < next && other.trim() !== '');
  return lines.toSpliced(first - 1, last - first + 2, line).join('\n');
}

function replaceDescription(parent: string, edited: string): EditResult {
  const description = edited.replace(/\s+/g, ' ').trim();
  if (description.length > MAX_DESCRIPTION_LENGTH)
    return { fault: `it is over ${pluralize(MAX_DESCRIPTION_LENGTH, 'character')}` };
  const text = withDescription(parent, description);
  const [before, after] = [parseFrontmatter(parent), parseFrontmatter(text)];
  const intact = isDeepStrictEqual(after.fields, { ...before.fields, description });
  return intact && after.body.trim() === before.body.trim() ? { text } : { fault: 'it would break the frontmatter' };
}

/** Tools, hooks and the model are set in the frontmatter, so a variant must not change it. */
function replaceBody(parent: string, body: string): EditResult {
  const before = parseFrontmatter(parent);
  const text = parent.slice(0, parent.length - before.body.length) + body;
  const adds = (found: (text: string) => readonly string[]): boolean =>
    found(text).some((one) => !found(parent).includes(one));
  const hasRoomForLog = (some: string): boolean => findAssessmentLog(`${some}\n\n${ASSESSMENT_LOG_HEADING}\n`) !== null;
  if (parseFrontmatter(text).source !== before.source) return { fault: 'it changes the frontmatter' };
  if (adds(findInlineCommands)) return { fault: 'it adds or changes an inline command' };
  if (adds((some) => some.match(FILE_MENTION) ?? [])) return { fault: 'it pastes in a file with @' };
  if (findAssessmentLog(text) || (hasRoomForLog(parent) && !hasRoomForLog(text))) {
    return { fault: 'it adds an Assessment Log, or leaves a code fence open over it' };
  }
  return { text };
}

function applyEdits(parent: string, part: SkillPart, { dimension, edits }: Variant): EditResult {
  if (!Object.hasOwn(REVISION_DIMENSIONS[part], dimension)) return { fault: 'it names no known dimension' };
  if (edits.length > MAX_EDITS) return { fault: `it has more than ${MAX_EDITS} edits` };
  const before = editableText(parent, part);
  const edited = edits.reduce<EditResult>(
    (soFar, edit) => ('fault' in soFar ? soFar : applyEdit(soFar.text, edit, part === 'body' ? '\n\n' : ' ')),
    { text: before },
  );
  if ('fault' in edited) return edited;
  if (edited.text.trim() === before.trim()) return { fault: 'it changes nothing' };
  if (edited.text.trim() === '') return { fault: 'it leaves nothing' };
  return part === 'body' ? replaceBody(parent, edited.text) : replaceDescription(parent, edited.text);
}

/** Applies a variant's edits to the parent text, which must have `\n` line ends and no Assessment Log. */
export function applyVariant(parent: string, part: SkillPart, variant: Variant): ProposedVariant {
  return { ...variant, ...applyEdits(parent, part, variant) };
}
