import { isDeepStrictEqual } from 'node:util';
import { findInlineCommands } from '../../agents/claude/headless/trial-plugin.ts';
import { listedDescription, parseFrontmatter, readTextField } from '../../agents/claude/skills/frontmatter.ts';
import { escapeRegExp } from '../../core/base/pattern.ts';
import { pluralize } from '../../core/base/strings.ts';
import type { SkillPart, TextEdit } from '../../core/domain/optimization.ts';
import { ASSESSMENT_LOG_HEADING, findAssessmentLog } from '../../core/domain/revision.ts';
import type { Redact } from '../../core/redact/redact.ts';
import { hideSecrets, replacePassage, revealSecrets } from './redacted-text.ts';

/** The most text that one edit may remove or add. After a larger change, nobody could tell which part helped. */
export const MAX_EDIT_LENGTH = 2000;
const MAX_FIELD_LENGTH = 1024;
/** An @file mention, which makes Claude Code paste that file into the prompt. */
const FILE_MENTION = /(?<=^|\s)@"?[\w~./$-][^\s"]*/g;
const HIDDEN_CHARACTERS = /[^\P{Cc}\n\t]|[\u200b\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u;

/** What an edit's `file` is for the two keys of the frontmatter that may be edited. */
export const DESCRIPTION_FIELD = 'frontmatter:description';
export const WHEN_TO_USE_FIELD = 'frontmatter:when_to_use';

/** A skill's own file and some of its others, by their paths from its folder. All have `\n` line ends and no log. */
export interface SkillDraft {
  readonly text: string;
  readonly files: Readonly<Record<string, string>>;
}

export interface EditRules {
  /** What an edit that names no file applies to. */
  readonly part: SkillPart;
  /** The model saw the redacted text, so that is what its edits are looked for in. */
  readonly redact: Redact;
  readonly maxLength?: number;
  /** Asked about every file or field that an edit names. */
  mayEdit(file: string): boolean;
}

export type EditFault = { readonly fault: string };
type EditResult = { readonly text: string } | EditFault;

/** The body or the description, as the reviser sees it. */
export function editableText(text: string, part: SkillPart): string {
  const front = parseFrontmatter(text);
  if (part === 'body') return front.body;
  return readTextField(front.fields.description) ?? listedDescription({ ...front, fields: {} });
}

export function readWhenToUse(text: string): string {
  return readTextField(parseFrontmatter(text).fields.when_to_use) ?? '';
}

/** The passage as the text has it. A model that quotes several lines leaves out the spaces at their ends. */
function findAsWritten(text: string, passage: string): string {
  if (text.includes(passage)) return passage;
  const lines = passage.split('\n').map((line) => escapeRegExp(line.trimEnd()));
  const [found, ...others] = text.match(new RegExp(lines.join('[ \\t]*\\n'), 'g')) ?? [];
  return found && others.length === 0 ? found : passage;
}

function editText(text: string, edits: readonly TextEdit[], gap: string, rules: EditRules): EditResult {
  const { redact, maxLength = MAX_EDIT_LENGTH } = rules;
  let edited = hideSecrets(text, redact);
  if (revealSecrets(edited) !== text) return { fault: 'the secrets in the text could not be put back' };
  for (const { label, find: given, replace } of edits) {
    const { shown } = edited;
    if (label.trim() === '') return { fault: 'an edit has no label' };
    if (Math.max(given.length, replace.length) > maxLength)
      return { fault: `an edit is longer than ${pluralize(maxLength, 'character')}` };
    if (HIDDEN_CHARACTERS.test(replace)) return { fault: 'an edit adds hidden text' };
    const find = findAsWritten(shown, given);
    const at = find === '' ? shown.trimEnd().length : shown.indexOf(find);
    if (at === -1) return { fault: 'an edit replaces text that is not there' };
    if (find !== '' && shown.includes(find, at + 1))
      return { fault: 'an edit replaces text that occurs more than once' };
    const replacement = find === '' ? (at === 0 ? '' : gap) + replace.trim() : replace;
    const next = replacePassage(edited, at, at + find.length, replacement);
    if (next === null) return { fault: 'an edit adds or breaks up redacted text' };
    edited = next;
  }
  return { text: revealSecrets(edited) };
}

/** Replaces only one key, and leaves every other line of the frontmatter as it is. */
function withField(text: string, key: string, value: string): string {
  const { source, keyLines } = parseFrontmatter(text);
  const line = `${key}: ${JSON.stringify(value)}`;
  if (source === null) return `---\n${line}\n---\n\n${text}`;
  const lines = text.split('\n');
  const first = keyLines.get(key);
  if (first === undefined) return lines.toSpliced(source.split('\n').length, 0, line).join('\n');
  const next = lines.findIndex((other, index) => index >= first && /^\S/.test(other));
  const last = lines.findLastIndex((other, index) => index < next && other.trim() !== '');
  return lines.toSpliced(first - 1, last - first + 2, line).join('\n');
}

function replaceField(parent: string, key: string, edited: string): EditResult {
  const value = edited.replace(/\s+/g, ' ').trim();
  if (value.length > MAX_FIELD_LENGTH) return { fault: `it is over ${pluralize(MAX_FIELD_LENGTH, 'character')}` };
  const text = withField(parent, key, value);
  const [before, after] = [parseFrontmatter(parent), parseFrontmatter(text)];
  const intact = isDeepStrictEqual(after.fields, { ...before.fields, [key]: value });
  return intact && after.body.trim() === before.body.trim() ? { text } : { fault: 'it would break the frontmatter' };
}

/** Tools, hooks and the model are set in the frontmatter, so an edit to the body must not change it. */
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

/** `file` is empty for the body. */
function editOwnFile(text: string, file: string, edits: readonly TextEdit[], rules: EditRules): EditResult {
  const before = file === WHEN_TO_USE_FIELD ? readWhenToUse(text) : editableText(text, file ? 'description' : 'body');
  const edited = editText(before, edits, file ? ' ' : '\n\n', rules);
  if ('fault' in edited) return edited;
  if (edited.text.trim() === before.trim()) return { text };
  if (edited.text.trim() === '') return { fault: 'it leaves nothing' };
  return file ? replaceField(text, file.replace('frontmatter:', ''), edited.text) : replaceBody(text, edited.text);
}

/** Makes all of the edits, or says which rule one of them breaks. */
export function applyEdits(parent: SkillDraft, edits: readonly TextEdit[], rules: EditRules): SkillDraft | EditFault {
  const refused = edits.find(({ file }) => file && !rules.mayEdit(file));
  if (refused) return { fault: 'it edits a file that it may not' };
  const fileOf = ({ file }: TextEdit): string => file || (rules.part === 'body' ? '' : DESCRIPTION_FIELD);
  let { text, files } = parent;
  for (const file of new Set(edits.map(fileOf))) {
    const own = edits.filter((edit) => fileOf(edit) === file);
    const isOwnFile = ['', DESCRIPTION_FIELD, WHEN_TO_USE_FIELD].includes(file);
    const edited = isOwnFile ? editOwnFile(text, file, own, rules) : editText(files[file] ?? '\n', own, '\n\n', rules);
    if ('fault' in edited) return edited;
    if (isOwnFile) text = edited.text;
    else files = { ...files, [file]: edited.text };
  }
  return isDeepStrictEqual([text, files], [parent.text, parent.files])
    ? { fault: 'it changes nothing' }
    : { text, files };
}
