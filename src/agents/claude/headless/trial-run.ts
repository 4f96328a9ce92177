import { INTERRUPTED_STOP, type StopKind, type StoppedRun, type TrialSpec } from '../../../core/domain/trial.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { describeExit } from '../../../core/system/process.ts';
import { sendInTurn } from './follow-ups.ts';
import { escapeLeadingCommand, type HeadlessLaunch, streamingFlags, writeIsolatedSettings } from './launch.ts';
import { readLoginSettings } from './login.ts';
import { forEveryShell, listShellTools, toRulePath } from './permission-rules.ts';
import { listFilledCommands, listSpellings, usesSkillFolder } from './skill-commands.ts';
import type { HeadlessRun, HeadlessStream, RunStart } from './stream.ts';
import {
  findInlineCommands,
  mayRunInlineCommand,
  TRIAL_COMMAND,
  trialSkillFolder,
  writeTrialPlugin,
} from './trial-plugin.ts';

const TOOLS = ['Read', 'Write', 'Edit', 'Glob', 'Grep'];
const MAX_TURNS = 200;

function runsCommandsOnLoad({ contender, task }: TrialSpec): boolean {
  return findInlineCommands(contender.text ?? '').some((command) =>
    mayRunInlineCommand(contender, command, task.commands),
  );
}

/** Writes what the run needs into `scratch`, and says how to start it. */
export function prepareTrialLaunch(paths: Paths, spec: TrialSpec, scratch: string, capUsd: number): HeadlessLaunch {
  const { contender, task, model, tools } = spec;
  const login = readLoginSettings(paths);
  const plugin = contender.text === null ? null : writeTrialPlugin(scratch, contender, task.commands);
  const rules = task.commands
    .filter((command) => plugin !== null || !usesSkillFolder(command))
    .flatMap(listSpellings)
    .flatMap((command) => listFilledCommands(command, trialSkillFolder(scratch)))
    .map((command) => `Bash(${command.replace(/[\\()]/g, '\\$&')}:*)`);
  // Otherwise a trial could write any command into the script that it is allowed to run.
  const readOnly = plugin !== null && task.commands.some(usesSkillFolder) ? [`Edit(${toRulePath(plugin)}/**)`] : [];
  const shells = listShellTools(login.env);
  const isolationFlags = writeIsolatedSettings(scratch, {
    ...login.settings,
    disableSkillShellExecution: !runsCommandsOnLoad(spec),
    permissions: {
      allow: [...forEveryShell(rules, shells), ...tools],
      deny: [...forEveryShell(login.deny, shells), ...readOnly],
    },
  });
  const request = escapeLeadingCommand(task.prompt);
  const input = plugin === null ? request : `/${TRIAL_COMMAND} ${request}`;
  return {
    args: [
      ...isolationFlags,
      ...['--permission-mode', 'acceptEdits', '--tools', [...TOOLS, ...shells, ...tools].join(',')],
      ...(plugin === null ? [] : ['--plugin-dir', plugin, '--add-dir', plugin]),
      ...(task.followUps ? ['--input-format', 'stream-json'] : []),
      ...streamingFlags(model, MAX_TURNS, capUsd),
    ],
    // Without this, an @/path in the task or the skill would put that local file into the request.
    env: { ...login.env, CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' },
    input,
    converse: task.followUps && sendInTurn([input, ...task.followUps.map(escapeLeadingCommand)]),
  };
}

/** Claude Code would not report these faults: it runs the task without the skill and reports success. */
function findSetupFault({ contender }: TrialSpec, { commands, tools }: RunStart): string | null {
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

/** Distinguishes the contender's own `failure`, which scores zero, from a `stop`, which is missing data. */
export function classifyTrialEnding(spec: TrialSpec, ended: HeadlessRun): { failure: string | null } | StoppedRun {
  const { run, stream, costUsd } = ended;
  const { subtype, text, failure } = ended.result;
  const stop = (kind: StopKind, message: string): StoppedRun => ({ stop: { kind, message }, costUsd });
  if (run.ended === 'interrupted') return { stop: INTERRUPTED_STOP, costUsd };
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
