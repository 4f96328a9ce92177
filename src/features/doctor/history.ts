import { recorderInstalledAt } from '../../agents/claude/hooks.ts';
import { localMinute } from '../../core/base/time.ts';
import { counted } from '../../core/base/wording.ts';
import { hookSilence } from '../../engine/store/hook-lines.ts';
import { listUnreadable } from '../../engine/store/sources.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { type Diagnosis, failed, listed, passed, warned } from './diagnosis.ts';

/** Whether the hooks fire in real sessions. Uses from before they were last installed are not held against them. */
export function checkHookReports({ paths, store }: Workspace): Diagnosis[] {
  const installedAt = recorderInstalledAt(paths);
  if (installedAt === null) return [];
  const { lastLineAt, missed } = hookSilence(store, installedAt);
  const last = lastLineAt === null ? 'have reported nothing yet' : `last reported at ${localMinute(lastLineAt)}`;
  if (missed === 0) return [passed('hook-reports', `The hooks ${last}, and have missed no use.`)];
  return [
    failed(
      'hook-reports',
      `The hooks ${last}, but transcripts show ${counted(missed, 'later use')}. Such uses count all the same.`,
      'Mend any failure above, run `skill-health install` and restart Claude Code. If it goes on, see whether /hooks ' +
        'lists them, whether a project or your organisation turns hooks off, and whether Claude Code starts with ' +
        'another TELEMETRY_FILE or TELEMETRY_DIR than this shell has.',
    ),
  ];
}

/** `problems` are the files that catching up could not open. */
export function checkUnreadable({ store }: Workspace, problems: readonly string[]): Diagnosis[] {
  const found = problems.length > 0 ? [failed('unreadable', listed(problems), 'Make them yours to read.')] : [];
  const files = listUnreadable(store).map(({ path, lines }) => `${counted(lines, 'line')} in ${path}`);
  if (files.length > 0) {
    found.push(
      warned(
        'unreadable',
        `Some lines could not be read, and were skipped:\n${listed(files)}`,
        'A few are normal after a crash or a full disk, and need nothing. If they grow, find what else writes there.',
      ),
    );
  }
  return found.length > 0 ? found : [passed('unreadable', 'Every line of the telemetry and the transcripts was read.')];
}
