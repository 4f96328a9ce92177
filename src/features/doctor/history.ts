import fs from 'node:fs';
import type { Agent } from '../../agents/agent.ts';
import { recorderInstalledAt } from '../../agents/claude/hooks/install.ts';
import { listActiveAgents } from '../../agents/registry/agents.ts';
import type { SourceFile } from '../../agents/source-files.ts';
import type { LoadEvidence, TranscriptFormat } from '../../agents/transcript-format.ts';
import { pluralize } from '../../core/base/strings.ts';
import { DAY, formatLocalDate, formatLocalTime, MINUTE } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import { type Invocation, withoutPluginPrefix } from '../../core/domain/invocation.ts';
import { readJsonLines } from '../../core/system/json-lines.ts';
import { loadForgotten } from '../../engine/store/forgotten.ts';
import { measureHookSilence } from '../../engine/store/hook-lines.ts';
import { countInvocationsAfter, listAgentRuns, listInvocations } from '../../engine/store/invocations.ts';
import { listUnreadableSources } from '../../engine/store/sources.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { type CheckOutcome, checkWarning, failedCheck, formatShortList, passedCheck } from './result.ts';

const SAMPLED_FILES = 40;
/** Read from the end of each file, since the newest version of the agent wrote that part. */
const SAMPLED_BYTES = 4 * 1024 * 1024;
/** A forked session repeats a load under a new session id, at its old time. */
const SAME_LOAD_MS = 10 * MINUTE;

type SkillLoad = LoadEvidence & { readonly file: string };
type AgentTranscript = SourceFile & { readonly agent: Agent };

interface TranscriptSample {
  readonly shapes: Map<string, { readonly count: number; readonly file: string }>;
  /** The first for each file and skill. */
  readonly loads: Map<string, SkillLoad>;
}

function sampleFile(
  { path: file, size: listedSize }: SourceFile,
  format: TranscriptFormat,
  sample: TranscriptSample,
): void {
  const { shapes, loads } = sample;
  const descriptor = format.openFile?.(file) ?? fs.openSync(file, 'r');
  try {
    const size = format.openFile ? fs.fstatSync(descriptor).size : listedSize;
    const from = Math.max(0, size - SAMPLED_BYTES);
    readJsonLines(descriptor, from, size, ({ records }, offset) => {
      // Reading from the middle starts in the middle of a line.
      for (const record of from > 0 && offset === from ? [] : records) {
        const { unknownShape: shape, load } = format.inspectRecord(record);
        if (shape) shapes.set(shape, { count: (shapes.get(shape)?.count ?? 0) + 1, file });
        const key = `${file} ${withoutPluginPrefix(load?.skill ?? '')}`;
        if (load && !loads.has(key)) loads.set(key, { ...load, file });
      }
      return true;
    });
  } finally {
    fs.closeSync(descriptor);
  }
}

function isSameUse(invocation: Invocation, load: SkillLoad): boolean {
  const isSameSkill =
    withoutPluginPrefix(invocation.skill) === withoutPluginPrefix(load.skill) ||
    (load.folder !== null && invocation.folder === load.folder);
  return isSameSkill && (invocation.session === load.session || Math.abs(invocation.at - load.at) < SAME_LOAD_MS);
}

function findUncountedLoads({ store }: Workspace, loads: readonly SkillLoad[]): SkillLoad[] {
  if (loads.length === 0) return [];
  const since = Math.min(...loads.map(({ at }) => at)) - DAY;
  const known = [...listInvocations(store, { since }), ...listAgentRuns(store)];
  const forgotten = loadForgotten(store);
  return loads.filter(
    (load) => !forgotten.project(load.project, load.at) && !known.some((one) => isSameUse(one, load)),
  );
}

/** Call this before catching up. Otherwise what a running session writes in between would look uncounted. */
export function findNewestTranscripts({ paths, config }: Workspace): AgentTranscript[] {
  const timeOf = ({ path }: SourceFile): number => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const timed = listActiveAgents(paths, config).flatMap((agent) =>
    agent.findTranscripts(paths, () => true).files.map((file) => ({ file: { ...file, agent }, at: timeOf(file) })),
  );
  const newest = timed.sort((a, b) => b.at - a.at).slice(0, SAMPLED_FILES);
  return newest.map(({ file }) => file);
}

/** Transcripts are in an agent's own format, which changes without notice. This is how a user finds out. */
export async function checkTranscripts(
  workspace: Workspace,
  files: readonly AgentTranscript[],
): Promise<CheckOutcome[]> {
  if (files.length === 0) {
    const fix = 'If you have used Claude Code here, set CLAUDE_CONFIG_DIR to its folder.';
    return [checkWarning(`There are no transcripts in ${workspace.paths.transcripts}.`, fix)];
  }
  const sample: TranscriptSample = { shapes: new Map(), loads: new Map() };
  for (const file of files) {
    try {
      sampleFile(file, await file.agent.loadTranscriptFormat(), sample);
    } catch (error) {
      // The check of unreadable files reports one that cannot be opened.
      if (!(error instanceof UserError || (error instanceof Error && 'syscall' in error))) throw error;
    }
  }
  const found: CheckOutcome[] = [];
  const agents = [...new Set(files.map(({ agent }) => agent.name))].sort().join(' or ');
  const reportHint = `If that does not help, report this message with your ${agents} version.`;
  const where = `the newest ${files.length === 1 ? 'transcript' : `${files.length} transcripts`}`;
  const missed = findUncountedLoads(workspace, [...sample.loads.values()]);
  if (missed.length > 0) {
    const lines = missed.map(({ skill, file }) => `${skill} in ${file}`);
    const heading = `${pluralize(missed.length, 'use')} of a skill in ${where} went uncounted, so a skill in use may look dead:`;
    found.push(failedCheck(`${heading}\n${formatShortList(lines)}`, `Upgrade skill-health. ${reportHint}`));
  }
  if (sample.shapes.size > 0) {
    const lines = [...sample.shapes]
      .sort(([, a], [, b]) => b.count - a.count)
      .map(([shape, { count, file }]) => `${shape}, ${pluralize(count, 'time')}, as in ${file}`);
    const heading = `In ${where}, skill-health skips ${pluralize(lines.length, 'record format')} that it does not know:`;
    const fix = `A new kind of record is usually harmless. If uses or steps are missing, upgrade skill-health. ${reportHint}`;
    found.push(checkWarning(`${heading}\n${formatShortList(lines)}`, fix));
  }
  return found.length > 0 ? found : [passedCheck(`No unknown record format or uncounted use is in ${where}.`)];
}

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

export function checkFutureRuns({ store, now }: Workspace): CheckOutcome[] {
  const { count, lastAt } = countInvocationsAfter(store, now() + DAY);
  if (lastAt === null) return [];
  const message = `The history has ${pluralize(count, 'run')} dated in the future, up to ${formatLocalDate(lastAt)}. Such runs count as uses, but are not assessed.`;
  const fix = `If today is not ${formatLocalDate(now())}, set this computer's clock. Otherwise they were recorded under a wrong clock, and need no action.`;
  return [checkWarning(message, fix)];
}
