import fs from 'node:fs';
import { formatCommand } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { type Optimization, promotedText } from '../../core/domain/optimization.ts';
import { readDecodedText, readText } from '../../core/system/read-text.ts';
import { writeTextKeepingEncoding } from '../../core/system/write-text.ts';
import { canReplaceFile } from '../../engine/catalog/editable.ts';
import { isUnpackedCopy } from '../../engine/catalog/skill-archive.ts';
import { listAppliedOptimizations, updateOptimization } from '../../engine/store/optimizations.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { appendToLog } from './result-files.ts';
import { comparableSkillText, isSameSkillText, rewriteSkillText } from './rewrite-file.ts';

/** Changes the file from `from` to `to`, and returns the text read back. Returns null if the file holds neither. */
function replaceSkillText(file: string, from: string, to: string): string | null {
  const current = readDecodedText(file);
  if (!current) throw new UserError(`${file} is gone.`, 'Put the skill back first.');
  if (isSameSkillText(current.text, to)) return to;
  if (!isSameSkillText(current.text, from)) return null;
  if (!canReplaceFile(file)) throw new UserError(`${file} is read-only.`, 'Make it writable, and run this again.');
  const text = rewriteSkillText(current.text, to);
  if (!isSameSkillText(text, to)) {
    throw new UserError(`The change cannot be made around the log in ${file}.`, 'Move the log to ASSESSMENTS.md.');
  }
  writeTextKeepingEncoding(file, text, current);
  return comparableSkillText(readText(file) ?? '');
}

function diffHint({ files }: Optimization): string {
  return files?.diff ? ` The change is in ${files.diff}.` : '';
}

/** Writes the promoted text to the skill's file, unless that was edited since. New log entries are no edit. */
export function applyOptimization(workspace: Workspace, optimization: Optimization): Optimization {
  const { id, skill, file, original, ofPlugin, applied: earlier } = optimization;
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
  if (earlier && isSameSkillText(readText(file) ?? '', text)) return optimization;
  // Holding the database's write lock stops an assessment from writing its log into the file at the same time.
  return workspace.store.write(() => {
    const written = replaceSkillText(file, original, text);
    if (written === null) {
      throw new UserError(
        `${file} has been edited since optimization ${id} began, so it was left alone.`,
        `Make the change by hand, or run ${formatCommand('optimize', skill)} again.${diffHint(optimization)}`,
      );
    }
    const applied = { ...optimization, applied: { at: workspace.now(), text: written } };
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
  const { id, file, original, applied } = optimization;
  if (!applied) throw new UserError(`Optimization ${id} is not applied.`, 'There is nothing to undo.');
  return workspace.store.write(() => {
    if (replaceSkillText(file, applied.text, original) === null) {
      throw new UserError(
        `${file} has been edited since optimization ${id} was applied, so it was left alone.`,
        `Undo the later edit first, or reverse the change by hand.${diffHint(optimization)}`,
      );
    }
    const undone = { ...optimization, applied: null };
    updateOptimization(workspace.store, undone);
    appendToLog(workspace, undone, 'undone');
    return undone;
  });
}
