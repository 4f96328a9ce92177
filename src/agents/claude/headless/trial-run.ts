import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_MODEL, type StopReason, type TrialSpec } from '../../../core/domain/trial.ts';
import type { Environment } from '../../../core/system/paths.ts';
import { describeExit, type ProcessResult } from '../../../core/system/process.ts';
import type { HeadlessResult } from './client.ts';
import type { LoginSettings } from './login.ts';
import type { HeadlessStream } from './stream.ts';
import { findInlineCommands, mayRunInlineCommand, TRIAL_COMMAND, writeTrialPlugin } from './trial-plugin.ts';

const TOOLS = ['Read', 'Write', 'Edit', 'Glob', 'Grep', 'Bash'];
const MAX_TURNS = 200;

/** With no setting source, nothing of the user's or the project's loads: no skill, hook, permission or CLAUDE.md. */
export const ISOLATION_FLAGS = ['-p', '--setting-sources', '', '--strict-mcp-config', '--no-session-persistence'];

export interface HeadlessLaunch {
  readonly args: readonly string[];
  readonly env: Environment;
  readonly input: string;
}

/** The flags that choose a run's model, bound it, and have it print every event. */
export function streamingFlags(model: string, maxTurns: number, capUsd: number): string[] {
  return [
    ...(model === DEFAULT_MODEL ? [] : ['--model', model]),
    ...['--max-turns', String(maxTurns), '--max-budget-usd', Math.max(0.0001, capUsd).toFixed(4)],
    ...['--output-format', 'stream-json', '--verbose'],
  ];
}

/** A request that starts like a command would be taken for one. */
export function escapeLeadingCommand(prompt: string): string {
  return /^\s*[/!]/.test(prompt) ? `Request: ${prompt}` : prompt;
}

function runsCommandsOnLoad({ contender, task }: TrialSpec): boolean {
  return findInlineCommands(contender.text ?? '').some((command) =>
    mayRunInlineCommand(contender, command, task.commands),
  );
}

function buildTrialSettings(spec: TrialSpec, login: LoginSettings): object {
  const { task, tools } = spec;
  const rules = task.commands.map((command) => `Bash(${command.replace(/[\\()]/g, '\\$&')}:*)`);
  return {
    ...login.settings,
    disableAllHooks: true,
    disableBundledSkills: true,
    disableSkillShellExecution: !runsCommandsOnLoad(spec),
    autoMemoryEnabled: false,
    permissions: { allow: [...rules, ...tools], deny: login.deny },
  };
}

/** Writes what the run needs into `scratch`, which only the user can read, and says how to start it. */
export function prepareTrialLaunch(
  spec: TrialSpec,
  login: LoginSettings,
  scratch: string,
  capUsd: number,
): HeadlessLaunch {
  const { contender, task, model, tools } = spec;
  const [settings, plugin] = [path.join(scratch, 'settings.json'), path.join(scratch, 'plugin')];
  fs.writeFileSync(settings, JSON.stringify(buildTrialSettings(spec, login)), { mode: 0o600 });
  if (contender.text !== null) writeTrialPlugin(plugin, contender, task.commands);
  const request = escapeLeadingCommand(task.prompt);
  return {
    args: [
      ...ISOLATION_FLAGS,
      ...['--settings', settings, '--permission-mode', 'acceptEdits', '--tools', [...TOOLS, ...tools].join(',')],
      ...(contender.text === null ? [] : ['--plugin-dir', plugin, '--add-dir', plugin]),
      ...streamingFlags(model, MAX_TURNS, capUsd),
    ],
    // Without this, an @/path in the task or the skill would put that local file into the request.
    env: { ...login.env, CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' },
    input: contender.text === null ? request : `/${TRIAL_COMMAND} ${request}`,
  };
}

/** Claude Code would not report these faults: it runs the task without the skill and reports success. */
function findSetupFault(
  { contender }: TrialSpec,
  { commands, tools }: NonNullable<HeadlessStream['start']>,
): string | null {
  if (tools.includes('Skill')) return `A trial of ${contender.name} was able to load other skills`;
  if (commands.includes(TRIAL_COMMAND) === (contender.text !== null)) return null;
  return contender.text === null ? 'The baseline had a skill' : `Claude Code did not load ${contender.name}`;
}

/**
 * A hanging API gives no error, only silence. Before the first reply, a slow inline command could be the cause instead.
 */
function wasWaitingForApi(spec: TrialSpec, { replies, waitingSince }: HeadlessStream): boolean {
  if (replies === 0) return !runsCommandsOnLoad(spec);
  return waitingSince !== null && Date.now() - waitingSince > spec.timeoutMs / 2;
}

export const INTERRUPTED_STOP: StopReason = { kind: 'interrupted', message: 'It was interrupted.' };

/** Distinguishes the contender's own `failure`, which scores zero, from a `stop`, which is missing data. */
export function classifyTrialEnding(
  spec: TrialSpec,
  run: ProcessResult,
  stream: HeadlessStream,
  { subtype, text, failure }: HeadlessResult,
): { readonly failure: string | null } | { readonly stop: StopReason } {
  const stop = (kind: StopReason['kind'], message: string): { stop: StopReason } => ({ stop: { kind, message } });
  if (run.ended === 'interrupted') return { stop: INTERRUPTED_STOP };
  if (!stream.start) return stop('unavailable', failure?.message ?? 'Claude Code did not say what it had loaded.');
  const wrong = findSetupFault(spec, stream.start);
  const advice = 'Look for managed settings that forbid --plugin-dir.';
  if (wrong) return stop('unavailable', `${wrong}, so the trial was not scored. ${advice}`);
  if (subtype === null) {
    if (stream.retrying) return stop('outage', 'Claude was still unreachable when a trial ended. Try again later.');
    const limit = `timed out after ${spec.timeoutMs / 1000} s`;
    if (run.ended === 'timed-out' && wasWaitingForApi(spec, stream)) {
      return stop('outage', `A trial ${limit} while Claude gave no answer. Try again later, or raise --timeout.`);
    }
    return { failure: run.ended === 'timed-out' ? limit : `crashed: Claude Code ${describeExit(run)}` };
  }
  if (subtype === 'error_max_budget_usd') {
    return stop('over-budget', 'A trial used up its share of the budget before it finished. Raise the budget.');
  }
  if (subtype === 'error_max_turns') return { failure: `was still working after ${MAX_TURNS} turns` };
  if (subtype !== 'success') return { failure: `crashed: ${text.slice(0, 200) || subtype}` };
  if (failure) {
    const own = /prompt is too long|request too large|output token maximum|usage policy/i.test(text);
    if (own) return { failure: `failed: ${text.slice(0, 200)}` };
    return stop(failure.kind === 'outage' ? 'outage' : 'unavailable', failure.message);
  }
  return { failure: stream.replies === 0 ? `failed to load: ${text.slice(0, 200) || 'no reason given'}` : null };
}
