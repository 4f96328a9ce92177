import fs from 'node:fs';
import path from 'node:path';
import { formatCommand } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { FileRewrite } from '../../core/domain/file-change.ts';
import { type Optimization, promotedText } from '../../core/domain/optimization.ts';
import { readText } from '../../core/system/read-text.ts';
import { isUnpackedCopy } from '../../engine/catalog/skill-archive.ts';
import { listAppliedOptimizations, updateOptimization } from '../../engine/store/optimizations.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { appendToLog } from './result-files.ts';
import { isSameSkillText } from './rewrite-file.ts';
import { reverseRewrites, writeRewrites } from './write-changes.ts';

/** The edit from the original to `text`, with whole paths. The skill's own file comes first. */
function listRewrites({ file, folder, original, otherFiles = [] }: Optimization, text: string): FileRewrite[] {
  const others = otherFiles.map((other) => ({ ...other, file: path.resolve(folder ?? '', other.file) }));
  return [{ file, before: original, after: text }, ...others];
}

function diffHint({ files }: Optimization): string {
  return files?.diff ? ` The change is in ${files.diff}.` : '';
}

/** Writes the promoted text to the skill's file, unless that was edited since. New log entries are no edit. */
export function applyOptimization(workspace: Workspace, optimization: Optimization): Optimization {
  const { id, skill, file, ofPlugin, applied: earlier } = optimization;
  const text = earlier?.text ?? promotedText(optimization);
  if (text === null) throw new UserError(`Optimization ${id} promoted nothing.`, 'There is nothing to apply.');
  if (fs.existsSync(file) && isUnpackedCopy(workspace.paths, file)) {
    throw new UserError(
      `${skill} was read from a .skill archive, which is never changed.`,
      `Make the change in the folder that it was packed from.${diffHint(optimization)}`,
    );
  }
  if (ofPlugin) {
    throw new UserError(
      `${skill} belongs to a plugin, whose next update would undo the change.`,
      `Send the change to its author, or make it in a copy of your own.${diffHint(optimization)}`,
    );
  }
  if (earlier && !optimization.otherFiles?.length && isSameSkillText(readText(file) ?? '', text)) return optimization;
  // Holding the database's write lock stops an assessment from writing its log into the file at the same time.
  return workspace.store.write(() => {
    const onEdited = (edited: string): UserError =>
      new UserError(
        `${edited} has been edited since optimization ${id} began, so it was left alone.`,
        `Make the change by hand, or run ${formatCommand('optimize', skill)} again.${diffHint(optimization)}`,
      );
    const [own] = writeRewrites(listRewrites(optimization, text), onEdited);
    const applied = { ...optimization, applied: { at: workspace.now(), text: own?.after ?? text } };
    updateOptimization(workspace.store, applied);
    appendToLog(workspace, applied, 'applied');
    return applied;
  });
}

export function requireLastApplied(store: Store, file: string): Optimization {
  const found = listAppliedOptimizations(store).find((optimization) => optimization.file === file);
  if (found) return found;
  throw new UserError(`No optimization is applied to ${file}.`, 'Run skill-health optimize --list to see them.');
}

export function undoOptimization(workspace: Workspace, optimization: Optimization): Optimization {
  const { id, applied } = optimization;
  if (!applied) throw new UserError(`Optimization ${id} is not applied.`, 'There is nothing to undo.');
  return workspace.store.write(() => {
    const onEdited = (edited: string): UserError =>
      new UserError(
        `${edited} has been edited since optimization ${id} was applied, so it was left alone.`,
        `Undo the later edit first, or reverse the change by hand.${diffHint(optimization)}`,
      );
    writeRewrites(reverseRewrites(listRewrites(optimization, applied.text)), onEdited);
    const undone = { ...optimization, applied: null };
    updateOptimization(workspace.store, undone);
    appendToLog(workspace, undone, 'undone');
    return undone;
  });
}
