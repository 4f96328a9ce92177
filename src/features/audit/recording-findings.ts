import {
  listInstalledHooks,
  RECORDER_HOOKS,
  RECORDER_SCRIPT,
  recorderInstalledAt,
  SKILL_TOOL_HOOK,
} from '../../agents/claude/hooks/install.ts';
import { readJsonFile } from '../../agents/claude/settings/json-file.ts';
import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { formatLocalDate } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Finding } from '../../core/domain/finding.ts';
import { sumBy } from '../../core/stats/sum.ts';
import { describeDeniedProject } from '../../engine/catalog/identity/denied-projects.ts';
import { measureHookSilence } from '../../engine/store/hook-lines.ts';
import { listUnreadableSources } from '../../engine/store/sources.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findScheduledTimes } from './scheduled-times.ts';

/** A session that was open when the hooks were installed may miss a use or two. */
const MIN_MISSED_USES = 3;
const MAX_FILES = 5;

function silentHookFindings({ store, paths }: Workspace): Finding[] {
  const settings = readJsonFile(paths.settings, () => {});
  const recorders = listInstalledHooks(settings).filter(({ script }) => script === RECORDER_SCRIPT);
  if (recorders.length === 0) return [];
  const { lastLineAt, missed } = measureHookSilence(store, recorderInstalledAt(paths) ?? 0);
  if (missed < MIN_MISSED_USES) return [];
  const isPartial = recorders.length < RECORDER_HOOKS.length && recorders[0]?.event === SKILL_TOOL_HOOK.event;
  const since = lastLineAt === null ? 'they were installed' : formatLocalDate(lastLineAt);
  const message = `The hooks have logged nothing since ${since}, while transcripts show ${pluralize(missed, 'use')}.`;
  const evidence = [paths.telemetry, ...(isPartial ? ['The hook for typed skills is not installed.'] : [])];
  return [{ kind: 'hooks-silent', uses: missed, count: missed, message, action: formatCommand('doctor'), evidence }];
}

function unreadableLineFindings({ store }: Workspace): Finding[] {
  const files = listUnreadableSources(store);
  if (files.length === 0) return [];
  const total = sumBy(files, ({ lines }) => lines);
  const message = `Skipped ${pluralize(total, 'unreadable line')} in ${pluralize(files.length, 'file')} of the history.`;
  const evidence = files.slice(0, MAX_FILES).map(({ path, lines }) => `${pluralize(lines, 'line')} in ${path}`);
  return [{ kind: 'unreadable', count: total, message, action: formatCommand('doctor'), evidence }];
}

function badScheduleFindings(workspace: Workspace): Finding[] {
  try {
    findScheduledTimes(workspace, workspace.now());
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const action = formatCommand('schedule', 'status');
    return [{ kind: 'bad-schedule', message: error.message, action, evidence: [error.hint] }];
  }
}

/** Its command helps because a terminal may read what a scheduled job may not. */
export function deniedProjectFinding(project: string): Finding {
  const { message, remedy } = describeDeniedProject(project);
  return { kind: 'project-denied', message, action: formatCommand('audit'), evidence: [remedy], identity: project };
}

/** Problems with the hooks, the schedule and the history. `problems` are messages about unreadable files. */
export function recordingFindings(workspace: Workspace, problems: readonly string[]): Finding[] {
  const [action, evidence] = [formatCommand('doctor'), ['This audit went on without it.']];
  return [
    ...[silentHookFindings, badScheduleFindings, unreadableLineFindings].flatMap((find) => find(workspace)),
    ...problems.map((message): Finding => ({ kind: 'unreadable', message, action, evidence, identity: message })),
  ];
}
