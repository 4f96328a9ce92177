import { escapeRegExp } from '../../core/base/pattern.ts';
import type { MissedUses } from '../../core/domain/missed-job.ts';
import type { Problem } from '../../core/domain/problem.ts';
import { REDACTED } from '../../core/redact/redact.ts';
import type { IndexedSkill } from '../../engine/catalog/identity/types.ts';
import { loadRevisionWithFolder } from '../../engine/catalog/versions/stored-revision.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { splitUnindentedLines } from '../diagnose/passage.ts';
import { applyEdits, editableText, type SkillDraft } from '../optimize/edits.ts';
import { findMovedFile } from './moved-files.ts';
import type { FixChange } from './proposal.ts';
import { restoreLines } from './revert-faulty-lines.ts';

type Replacement = { readonly from: string; readonly to: string };
type SureEdit = Pick<FixChange, 'method' | 'summary' | 'after'>;

function editBody(draft: SkillDraft, edit: (body: string) => string): SkillDraft {
  const body = editableText(draft.text, 'body');
  return { ...draft, text: draft.text.slice(0, draft.text.length - body.length) + edit(body) };
}

export function listFaultyLines({ places }: Problem): string[] {
  return places.flatMap(({ text }) => text ?? []);
}

/** A plain word such as "reviewer" is a name only on the lines at fault, or where it is set off as one. */
function replaceName(body: string, { from, to }: Replacement, faulty: readonly string[]): string {
  const name = `(?<![\\w:/.-])${escapeRegExp(from)}(?![\\w/-]|[.:]\\w)`;
  const [anywhere, setOff] = [new RegExp(name, 'g'), new RegExp(`(?<=[\`"'@])${name}|${name}(?=\\()`, 'g')];
  const replaceIn = (line: string): string => {
    const isFaulty = faulty.flatMap(splitUnindentedLines).includes(splitUnindentedLines(line).join());
    const isName = /[_-]/.test(from) ? isFaulty || !line.startsWith('#') : isFaulty && line.search(setOff) < 0;
    return line.replace(isName ? anywhere : setOff, () => to);
  };
  return body.split('\n').map(replaceIn).join('\n');
}

/** The path may follow a variable, `./` or `~/`, but not another folder: that would be another file. */
function replacePath(body: string, { from, to }: Replacement): string {
  const start = String.raw`(?<=^|[^\w./-]|(?:^|[^\w.])\./|[}~"]/|\$\w+/|\b[A-Z_]{4,}/)(?<!\w)`;
  return body.replace(new RegExp(`${start}${escapeRegExp(from)}(?![\\w/-]|\\.\\w)`, 'gm'), () => to);
}

const describeReplacements = (all: readonly Replacement[]): string =>
  all.map(({ from, to }) => `\`${to}\` for \`${from}\``).join(', ');

export function loadLastGoodBody({ store }: Workspace, target: IndexedSkill, { fixes }: Problem): string | null {
  const revision = fixes.find((fix) => fix.kind === 'restore')?.revision;
  const text = revision && loadRevisionWithFolder(store, target, revision)?.text;
  return text ? editableText(text, 'body') : null;
}

function* listSureEdits(
  workspace: Workspace,
  target: IndexedSkill,
  draft: SkillDraft,
  problem: Problem,
): Generator<SureEdit> {
  const faulty = listFaultyLines(problem);
  const names = problem.fixes.flatMap((fix) => (fix.kind === 'rename' ? fix.names : []));
  yield {
    method: 'rename',
    summary: `Writes ${names.length > 1 ? 'the names' : 'the name'} as Claude Code lists ${names.length > 1 ? 'them' : 'it'}.`,
    after: editBody(draft, (body) => names.reduce((text, name) => replaceName(text, name, faulty), body)),
  };
  const moves = (problem.kind === 'missing' ? problem.subjects : []).flatMap((from) => {
    const to = target.skill && /[./]/.test(from) && findMovedFile(workspace.paths, target.skill, from);
    return to ? { from, to } : [];
  });
  yield {
    method: 'moved-file',
    summary: `Gives the path where the file is: ${describeReplacements(moves)}.`,
    after: editBody(draft, (body) => moves.reduce(replacePath, body)),
  };
  const good = loadLastGoodBody(workspace, target, problem);
  yield {
    method: 'restore',
    summary: `Goes back to these lines of revision ${problem.fixes.find((fix) => fix.kind === 'restore')?.revision}, which ran without it.`,
    after: editBody(draft, (body) => (good && restoreLines(good, body, faulty)) ?? body),
  };
}

/** The first edit for this problem that the runs themselves give, if any. */
export function findSureChange(
  workspace: Workspace,
  target: IndexedSkill,
  before: SkillDraft,
  problem: Problem,
): FixChange | null {
  // The line that a judge blames is an opinion, so no edit to it is sure.
  if (problem.judged) return null;
  for (const edit of listSureEdits(workspace, target, before, problem)) {
    if (edit.after.text !== before.text) return { ...edit, problems: [problem], before };
  }
  return null;
}

/** Whether a change for several missing things leaves the line of one of them as it was. */
export function isPartial({ method, after }: FixChange, problem: Problem): boolean {
  if (method === 'restore' || problem.subjects.length < 2) return false;
  const lines = splitUnindentedLines(after.text);
  return listFaultyLines(problem).some((line) => lines.includes(splitUnindentedLines(line).join()));
}

/** Adds to the description what the user typed when the skill's job was done without it. */
export function findPhraseChange(before: SkillDraft, missed: MissedUses): FixChange | null {
  const phrases = missed.phrases.filter((phrase) => !phrase.includes(REDACTED) && !/[<>"]/.test(phrase));
  if (phrases.length === 0) return null;
  const quoted = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(phrases.map((each) => `"${each}"`));
  const description = editableText(before.text, 'description').trim();
  const sentence = `Use when the user says ${quoted}.`;
  const edit = /[.!?。]$/.test(description)
    ? { find: '', replace: sentence }
    : { find: description, replace: `${description}. ${sentence}` };
  const rules = { part: 'description', redact: (text: string) => text, mayEdit: () => false } as const;
  const after = applyEdits(before, [{ label: 'phrases', ...edit }], rules);
  if ('fault' in after) return null;
  return {
    method: 'phrases',
    summary: 'Adds your own words to its description.',
    problems: [],
    missed,
    before,
    after,
  };
}
