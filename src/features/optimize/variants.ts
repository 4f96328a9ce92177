import type { Optimization, SearchState, SkillPart, Variant } from '../../core/domain/optimization.ts';
import type { Contender, ReferenceFile } from '../../core/domain/trial.ts';
import type { Redact } from '../../core/redact/redact.ts';
import { decodeText, findInvalidLine } from '../../core/system/read-text.ts';
import { findMissingReferences, isSkillPart, SKILL_FILE } from '../../engine/catalog/reference-files.ts';
import { applyEdits, type EditFault, type SkillDraft, WHEN_TO_USE_FIELD } from './edits.ts';
import type { ProposedVariant } from './search/deps.ts';

export const MAX_EDITS = 3;
/** Moving a section between files takes an edit on each side that holds all of it. */
const MOVE_LIMITS = { edits: 6, length: 6000 };
/** How much of the reference files the reviser is shown, and so may edit, in characters. */
const MAX_REFERENCE_LENGTH = 30_000;
const REFERENCE_PATH = /^(\w[\w.-]*\/){0,3}\w[\w.-]*\.md$/;
/** No valid text has it. */
const SEPARATOR = '\0';

/** What a variant may focus on. The explanations are part of the reviser's prompt. */
export const REVISION_DIMENSIONS: Readonly<Record<SkillPart, Readonly<Record<string, string>>>> = {
  body: {
    clarity: 'the wording and order of the instructions',
    steps: 'how far the work is spelt out step by step',
    examples: 'the number and quality of examples',
    references: `what stands in the instructions, what stands in the Markdown "files" beside them, and when the reader is sent there. Only this dimension may name a "file", and it may name a new one. A file that is left empty is removed. It may have ${MOVE_LIMITS.edits} edits of ${MOVE_LIMITS.length} characters`,
    brevity: 'cutting what leads to long replies or needless tool calls',
  },
  description: {
    broaden: 'naming more of the requests that the skill is for',
    narrow: 'saying what the skill is not for',
    clarity: 'saying more plainly what the skill does',
    frontmatter: `the when_to_use key, which the model is shown after the description: put the user's phrases there. Only this dimension may name a "file", which is "${WHEN_TO_USE_FIELD}"`,
  },
};

/** The search tells variants apart by one string: the skill's text, followed by the files that differ from the original's. */
function packDraft({ text, files }: SkillDraft): string {
  const entries = Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.length === 0 ? text : text + SEPARATOR + JSON.stringify(Object.fromEntries(entries));
}

export function unpackDraft(packed: string): SkillDraft {
  const [text = '', files = '{}'] = packed.split(SEPARATOR);
  return { text, files: JSON.parse(files) };
}

const isReferencePath = (file: string): boolean =>
  REFERENCE_PATH.test(file) && isSkillPart(file) && !SKILL_FILE.test(file.split('/').at(-1) ?? '');

/** The Markdown files that a variant may edit, as far as they fit the reviser's prompt. */
export function readEditableFiles(files: readonly ReferenceFile[]): SkillDraft['files'] {
  let room = MAX_REFERENCE_LENGTH;
  const entries = files.flatMap(({ path, base64 }) => {
    const decoded = isReferencePath(path) ? decodeText(Buffer.from(base64, 'base64')) : null;
    if (decoded === null || decoded.text.length > room || findInvalidLine(decoded) !== null) return [];
    room -= decoded.text.length;
    return [[path, decoded.text.replace(/\r\n?/g, '\n')] as const];
  });
  return Object.fromEntries(entries);
}

/** The contender with a draft's text and files. */
export function toDraftContender(original: Contender, { text, files }: SkillDraft): Contender {
  const changed = Object.entries(files).flatMap(([path, content]) =>
    content.trim() === '' ? [] : { path, base64: Buffer.from(content).toString('base64'), executable: false },
  );
  return { ...original, text, files: [...original.files.filter(({ path }) => !(path in files)), ...changed] };
}

/** A search's state as it is stored: with the skill's own text apart from its other files. */
export function unpackSearchState(
  state: SearchState,
  original: Contender,
): SearchState & Pick<Optimization, 'otherFiles'> {
  const { best, closest } = state;
  const { text, files } = unpackDraft(best ?? closest?.text ?? '');
  const before = readEditableFiles(original.files);
  const otherFiles = Object.entries(files).map(([file, after]) => ({
    file,
    before: before[file] ?? null,
    after: after.trim() === '' ? null : after,
  }));
  return { ...state, best: best && text, closest: closest && { ...closest, text }, otherFiles };
}

export interface VariantBase {
  readonly part: SkillPart;
  readonly original: Contender;
  /** A legacy command has no folder, and a new Markdown file beside it would become another command. */
  readonly hasFolder: boolean;
  readonly redact: Redact;
}

function editDraft(parent: SkillDraft, { dimension, edits }: Variant, base: VariantBase): SkillDraft | EditFault {
  const { part, original, hasFolder, redact } = base;
  if (!Object.hasOwn(REVISION_DIMENSIONS[part], dimension)) return { fault: 'it names no known dimension' };
  const movesText = dimension === 'references';
  const maxEdits = movesText ? MOVE_LIMITS.edits : MAX_EDITS;
  if (edits.length > maxEdits) return { fault: `it has more than ${maxEdits} edits` };
  const shown = readEditableFiles(original.files);
  const current = { text: parent.text, files: { ...shown, ...parent.files } };
  // Some file systems ignore case.
  const isTaken = (file: string): boolean =>
    original.files.some(({ path }) => path.toLowerCase() === file.toLowerCase());
  const mayEdit = (file: string): boolean =>
    movesText
      ? hasFolder && isReferencePath(file) && (file in current.files || !isTaken(file))
      : dimension === 'frontmatter' && file === WHEN_TO_USE_FIELD;
  const edited = applyEdits(current, edits, {
    part,
    redact,
    mayEdit,
    ...(movesText && { maxLength: MOVE_LIMITS.length }),
  });
  if ('fault' in edited) return edited;
  const changed = Object.entries(edited.files).filter(([file, text]) => text.trim() !== (shown[file] ?? '').trim());
  const draft = { text: edited.text, files: Object.fromEntries(changed) };
  const broken = findMissingReferences(original);
  const isLost = (file: string): boolean => movesText && !broken.includes(file);
  if (findMissingReferences(toDraftContender(original, draft)).some(isLost))
    return { fault: 'it refers to a file that is not there' };
  return draft;
}

/** Applies a variant's edits to its parent, which is given as `packDraft` returns it. */
export function applyVariant(parent: string, variant: Variant, base: VariantBase): ProposedVariant {
  const draft = editDraft(unpackDraft(parent), variant, base);
  return { ...variant, ...('fault' in draft ? draft : { text: packDraft(draft) }) };
}
