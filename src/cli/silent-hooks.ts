import { recorderInstalledAt } from '../agents/claude/hooks.ts';
import { counted } from '../core/base/wording.ts';
import { hookSilence } from '../engine/store/hook-lines.ts';
import type { Workspace } from '../engine/store/workspace.ts';
import { warn } from './output.ts';

/** Warns when transcripts show uses that the installed hooks should have logged. Returns whether it warned. */
export function warnIfHooksMissedUses({ store, paths }: Workspace): boolean {
  const installedAt = recorderInstalledAt(paths);
  const missed = installedAt === null ? 0 : hookSilence(store, installedAt).missed;
  if (missed > 0) {
    warn(
      `The hooks missed the last ${counted(missed, 'use')}, counted here from transcripts. Run skill-health doctor.`,
    );
  }
  return missed > 0;
}
