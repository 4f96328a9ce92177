import { recorderInstalledAt } from '../../agents/claude/hooks/install.ts';
import { pluralize } from '../../core/base/strings.ts';
import { formatLocalTime } from '../../core/base/time.ts';
import { measureHookSilence } from '../../engine/store/hook-lines.ts';
import { listUnreadableSources } from '../../engine/store/sources.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { type CheckOutcome, checkWarning, failedCheck, formatShortList, passedCheck } from './result.ts';

/** Whether the hooks fire in real sessions. Uses from before they were last installed do not count as missed. */
export function checkHookReports({ paths, store }: Workspace): CheckOutcome[] {
  const installedAt = recorderInstalledAt(paths);
  if (installedAt === null) return [];
  const { lastLineAt, missed } = measureHookSilence(store, installedAt);
  const last = lastLineAt === null ? 'have reported nothing yet' : `last reported at ${formatLocalTime(lastLineAt)}`;
  if (missed === 0) return [passedCheck(`The hooks ${last}, and have missed no use.`)];
  const message = `The hooks ${last}, but transcripts show ${pluralize(missed, 'later use')}. Those uses are still counted.`;
  const fix =
    'Fix any failure above, run `skill-health install` and restart Claude Code. If it continues, see whether /hooks ' +
    'lists them, whether a project or your organisation turns hooks off, and whether Claude Code starts with ' +
    'another TELEMETRY_FILE or TELEMETRY_DIR than this shell has.';
  return [failedCheck(message, fix)];
}

/** `problems` are the files that catching up could not open. */
export function checkUnreadable({ store }: Workspace, problems: readonly string[]): CheckOutcome[] {
  const found: CheckOutcome[] = [];
  if (problems.length > 0)
    found.push(failedCheck(formatShortList(problems), 'Give your user permission to read them.'));
  const files = listUnreadableSources(store).map(({ path, lines }) => `${pluralize(lines, 'line')} in ${path}`);
  if (files.length > 0) {
    const fix =
      'A few are normal after a crash or a full disk, and need no action. If the number grows, find what else writes there.';
    found.push(checkWarning(`Some lines could not be read, and were skipped:\n${formatShortList(files)}`, fix));
  }
  return found.length > 0 ? found : [passedCheck('Every line of the telemetry and the transcripts was read.')];
}
