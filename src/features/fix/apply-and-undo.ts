import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import { skillCommand } from '../../core/domain/finding.ts';
import { requireReadableProject } from '../../engine/catalog/identity/denied-projects.ts';
import type { IndexedSkill } from '../../engine/catalog/identity/types.ts';
import { type AppliedFix, addAppliedFix, listAppliedFixes, removeAppliedFix } from '../../engine/store/fixes.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { reverseRewrites, writeRewrites } from '../optimize/write-changes.ts';
import { compareDrafts, type FixProposal, latestDraft } from './proposal.ts';

/** Writes the proposal to the skill's files, unless one was edited since it was read. */
export function applyFix({ store, now }: Workspace, proposal: FixProposal): void {
  const { name, chosenAs, file, folder, readOnly, draft } = proposal.subject;
  if (readOnly !== null || file === null) throw new UserError(`${name} ${readOnly?.cause}.`, readOnly?.advice ?? '');
  const wanted = compareDrafts(file, draft, latestDraft(proposal)).map((rewrite) => ({
    ...rewrite,
    file: path.resolve(folder ?? '', rewrite.file),
  }));
  if (wanted.length === 0) throw new UserError(`No change is proposed for ${name}.`, 'There is nothing to apply.');
  const onEdited = (edited: string): UserError =>
    new UserError(
      `${edited} has just been edited, so it was left alone.`,
      `Run ${skillCommand('fix', chosenAs)} again.`,
    );
  // Holding the database's write lock stops an assessment from writing its log into the file at the same time.
  store.write(() => {
    const problems = proposal.changes
      .flatMap((change) => change.problems)
      .filter((problem) => !proposal.unfixed.some((left) => left.problem === problem))
      .map(({ id }) => id);
    addAppliedFix(store, { at: now(), skill: name, file, problems, rewrites: writeRewrites(wanted, onEdited) });
  });
}

/** Takes back the last fix that was applied to the skill. */
export function undoFix({ store }: Workspace, target: IndexedSkill): AppliedFix {
  requireReadableProject(target);
  const { name, skill, chosenAs = name } = target;
  const onEdited = (file: string): UserError =>
    new UserError(
      `${file} has been edited since the fix was applied, so it was left alone.`,
      `Undo the later edit first, or reverse the fix by hand. ${skillCommand('diff', chosenAs)} shows the last change.`,
    );
  return store.write(() => {
    const [last] = skill ? listAppliedFixes(store, skill.realPath) : [];
    if (!last)
      throw new UserError(`No fix is applied to ${name}.`, 'An optimization is taken back with optimize --undo.');
    writeRewrites(reverseRewrites(last.rewrites), onEdited);
    removeAppliedFix(store, last.id);
    return last;
  });
}
