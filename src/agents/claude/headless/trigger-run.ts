import fs from 'node:fs';
import path from 'node:path';
import { asRecord, asText } from '../../../core/base/json.ts';
import type { StopReason } from '../../../core/domain/trial.ts';
import type { TriggerRun, TriggerSetup, TriggerSpec } from '../../../core/domain/triggers.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import type { ProcessResult } from '../../../core/system/process.ts';
import { readText } from '../../../core/system/read-text.ts';
import { findProjectFolders, tryRealPath } from '../project-folders.ts';
import { projectSettingsFiles, readSkillSettings } from '../settings/skill-settings.ts';
import type { HeadlessResult } from './client.ts';
import { readLoginSettings } from './login.ts';
import type { HeadlessStream } from './stream.ts';
import {
  escapeLeadingCommand,
  type HeadlessLaunch,
  INTERRUPTED_STOP,
  ISOLATION_FLAGS,
  streamingFlags,
} from './trial-run.ts';
import { assignSkillFolders, LISTING_PLUGIN, writeListingPlugin } from './trigger-plugin.ts';

const TOOLS = ['Skill', 'Read', 'Glob', 'Grep'];
const MAX_TURNS = 4;
const DEBUG_LOG = 'debug.log';
/** With any of these the model gets no listing, or a cut one, and every run would be a silent miss. */
const HIDES_SKILLS = /^(CLAUDE_CODE_(DISABLE_ATTACHMENTS|SIMPLE|SAFE_MODE)|SLASH_COMMAND_TOOL_CHAR_BUDGET)$/;

/** The run reads the real folder, so the project's deny rules apply. A rule's `/path` is relative to its project. */
function listProjectDenyRules(paths: Paths, folder: string): string[] {
  return projectSettingsFiles(folder, findProjectFolders(paths, folder)).flatMap((file) =>
    readSkillSettings([file], () => {}).denied.flatMap(
      (rule) => asText(rule)?.replace(/^Read\(\/(?!\/)/, () => `Read(/${path.dirname(path.dirname(file))}/`) ?? [],
    ),
  );
}

/**
 * Removes the @ from mentions of files outside the folder. The skill listing needs attachments to stay on, and a suite
 * from someone else must not be able to attach the user's other files.
 */
function withoutOutsideFiles(prompt: string, folder: string): string {
  const root = tryRealPath(folder) ?? folder;
  return prompt.replace(/@+(?="([^"]+)"|([^\s#]+))/g, (sign, quoted?: string, bare?: string) => {
    const given = quoted ?? bare ?? '';
    const places = [given, given.replace(/\W+$/, '')].map((way) => path.resolve(root, way));
    const inside = places.every((place) => isWithin(root, tryRealPath(place) ?? place));
    return inside && !given.startsWith('~') ? sign : '';
  });
}

/** Writes what the run needs into `scratch`, and says how to start it in the stage's folder. */
export function prepareTriggerLaunch(paths: Paths, spec: TriggerSpec, scratch: string, capUsd: number): HeadlessLaunch {
  const { stage, prompt, model } = spec;
  const login = readLoginSettings(paths);
  const [settingsFile, plugin] = [path.join(scratch, 'settings.json'), path.join(scratch, 'plugin')];
  const deny = [...login.deny, ...listProjectDenyRules(paths, stage.folder)].filter((rule) => !/^Skill\b/.test(rule));
  const settings = {
    ...login.settings,
    disableAllHooks: true,
    disableBundledSkills: true,
    disableSkillShellExecution: true,
    autoMemoryEnabled: false,
    // Over the budget, Claude Code keeps the descriptions of the most used skills, and these copies have no uses.
    skillListingBudgetFraction: 1,
    permissions: { allow: ['Skill'], deny },
  };
  fs.writeFileSync(settingsFile, JSON.stringify(settings), { mode: 0o600 });
  writeListingPlugin(plugin, stage);
  return {
    args: [
      ...ISOLATION_FLAGS,
      ...['--settings', settingsFile, '--plugin-dir', plugin, '--tools', TOOLS.join(',')],
      ...['--debug-file', path.join(scratch, DEBUG_LOG), ...streamingFlags(model, MAX_TURNS, capUsd)],
    ],
    env: Object.fromEntries(Object.entries(login.env).filter(([name]) => !HIDES_SKILLS.test(name))),
    input: escapeLeadingCommand(withoutOutsideFiles(prompt, stage.folder)),
  };
}

/** The stream does not show the listing. The debug log says that one was sent, and whether it was cut. */
export function readListingStatus(scratch: string): 'whole' | 'cut' | 'unknown' {
  const log = readText(path.join(scratch, DEBUG_LOG)) ?? '';
  if (/Skill listing over budget/.test(log)) return 'cut';
  return /Sending \d+ skills? via attachment/.test(log) ? 'whole' : 'unknown';
}

/**
 * The real names of the skills called on any turn. A call without the plugin's prefix fails here but counts, since it
 * would work in a real session.
 */
function listCalledSkills(stage: TriggerSetup, { steps }: HeadlessStream): string[] {
  const folders = assignSkillFolders(stage);
  const called = steps.flatMap((step) => {
    const asked = step.kind === 'tool' && step.name === 'Skill' ? asText(asRecord(step.input).skill) : null;
    const name = asked?.trim().replace(/^\//, '').replace(`${LISTING_PLUGIN}:`, '');
    return name ? (folders.get(name)?.name ?? name) : [];
  });
  return [...new Set(called)];
}

function findSetupFault(
  stage: TriggerSetup,
  start: NonNullable<HeadlessStream['start']>,
  listing: FinishedTriggerRun['listing'],
): string | null {
  const [own] = assignSkillFolders(stage).keys();
  if (!start.tools.includes('Skill')) return 'The run had no Skill tool';
  if (!start.commands.includes(`${LISTING_PLUGIN}:${own}`)) return `Claude Code did not load ${stage.skill.name}`;
  return listing === 'cut' ? 'Claude Code dropped descriptions from the skill listing' : null;
}

interface FinishedTriggerRun {
  readonly run: ProcessResult;
  readonly stream: HeadlessStream;
  readonly result: HeadlessResult;
  readonly listing: ReturnType<typeof readListingStatus>;
  readonly costUsd: number;
}

/** A call of the skill counts however the run ended. Without one, only a run that finished counts as a miss. */
export function classifyTriggerEnding(
  stage: TriggerSetup,
  ended: FinishedTriggerRun,
): TriggerRun | { readonly stop: StopReason; readonly costUsd: number } {
  const { run, stream, result, listing, costUsd } = ended;
  const stop = (kind: StopReason['kind'], message: string): { stop: StopReason; costUsd: number } => ({
    stop: { kind, message },
    costUsd,
  });
  const called = listCalledSkills(stage, stream);
  const rivals = called.filter((name) => name !== stage.skill.name);
  const seen = { rivals, costUsd, model: stream.start?.model?.replace(/\[.*\]$/, '') };
  const wrong = stream.start && findSetupFault(stage, stream.start, listing);
  const advice = 'Look for managed settings about skills or --plugin-dir.';
  if (wrong) return stop('unavailable', `${wrong}, so the run was not counted. ${advice}`);
  if (called.includes(stage.skill.name)) return { outcome: 'fired', ...seen };
  if (run.ended === 'interrupted') return { stop: INTERRUPTED_STOP, costUsd };
  if (result.subtype === 'error_max_budget_usd') {
    return stop('over-budget', 'A run used up its share of the budget before it finished. Raise the budget.');
  }
  if (result.failure?.kind === 'unavailable') return stop('unavailable', result.failure.message);
  const failure = result.subtype === 'error_max_turns' ? null : result.failure;
  if (failure || !stream.start || stream.replies === 0) {
    return { outcome: 'error', problem: failure?.message ?? 'The model never replied.', costUsd };
  }
  return { outcome: 'quiet', ...seen, unconfirmed: listing === 'unknown' };
}
