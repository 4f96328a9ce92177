import path from 'node:path';
import { asRecord, asText } from '../../../core/base/json.ts';
import { INTERRUPTED_STOP, type StopKind, type StoppedRun } from '../../../core/domain/trial.ts';
import type { TriggerRun, TriggerSetup, TriggerSpec } from '../../../core/domain/triggers.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import { readText } from '../../../core/system/read-text.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';
import { findProjectFolders } from '../project-folders.ts';
import { projectSettingsFiles, readSkillSettings } from '../settings/skill-settings.ts';
import { readListingBudget } from '../skills/listing-budget.ts';
import { escapeLeadingCommand, type HeadlessLaunch, streamingFlags, writeIsolatedSettings } from './launch.ts';
import { readLoginSettings } from './login.ts';
import { toRulePath } from './permission-rules.ts';
import type { HeadlessRun, HeadlessStream, RunStart } from './stream.ts';
import { assignSkillFolders, LISTING_PLUGIN, writeListingPlugin } from './trigger-plugin.ts';

const TOOLS = ['Skill', 'Read', 'Glob', 'Grep'];
const MAX_TURNS = 4;
const DEBUG_LOG = 'debug.log';
/** With any of these the model gets no listing, or a cut one, and every run would be a silent miss. */
const HIDES_SKILLS = /^(CLAUDE_CODE_(DISABLE_ATTACHMENTS|SIMPLE|SAFE_MODE)|SLASH_COMMAND_TOOL_CHAR_BUDGET)$/;

type ListingStatus = 'whole' | 'cut' | 'unknown';

/** The run reads the real folder, so the project's deny rules apply. A rule's `/path` is relative to its project. */
function listProjectDenyRules(paths: Paths, folder: string): string[] {
  return projectSettingsFiles(folder, findProjectFolders(paths, folder)).flatMap((file) =>
    readSkillSettings([file], () => {}).denied.flatMap(
      (rule) =>
        asText(rule)?.replace(/^Read\(\/(?!\/)/, () => `Read(${toRulePath(path.dirname(path.dirname(file)))}/`) ?? [],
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

/** Writes what the run needs into `scratch`, and says how to start it in the folder under test. */
export function prepareTriggerLaunch(paths: Paths, spec: TriggerSpec, scratch: string, capUsd: number): HeadlessLaunch {
  const { setup, prompt, model } = spec;
  const login = readLoginSettings(paths);
  const plugin = path.join(scratch, 'plugin');
  const deny = [...login.deny, ...listProjectDenyRules(paths, setup.folder)].filter((rule) => !/^Skill\b/.test(rule));
  const isolationFlags = writeIsolatedSettings(scratch, {
    ...login.settings,
    disableSkillShellExecution: true,
    // Over the budget, Claude Code keeps the descriptions of the most used skills, and these copies have no uses.
    skillListingBudgetFraction: 1,
    skillListingMaxDescChars: readListingBudget(paths).description,
    permissions: { allow: ['Skill'], deny },
  });
  writeListingPlugin(plugin, setup);
  return {
    args: [
      ...isolationFlags,
      ...['--plugin-dir', plugin, '--tools', TOOLS.join(',')],
      ...['--debug-file', path.join(scratch, DEBUG_LOG), ...streamingFlags(model, MAX_TURNS, capUsd)],
    ],
    env: Object.fromEntries(Object.entries(login.env).filter(([name]) => !HIDES_SKILLS.test(name))),
    input: escapeLeadingCommand(withoutOutsideFiles(prompt, setup.folder)),
  };
}

/** The stream does not show the listing. The debug log says that one was sent, and whether it was cut. */
function readListingStatus(scratch: string): ListingStatus {
  const log = readText(path.join(scratch, DEBUG_LOG)) ?? '';
  if (/Skill listing over budget/.test(log)) return 'cut';
  return /Sending \d+ skills? via attachment/.test(log) ? 'whole' : 'unknown';
}

/**
 * The real names of the skills called on any turn. A call without the plugin's prefix fails here but counts, since it
 * would work in a real session.
 */
function listCalledSkills(setup: TriggerSetup, { steps }: HeadlessStream): string[] {
  const folders = assignSkillFolders(setup);
  const called = steps.flatMap((step) => {
    const asked = step.kind === 'tool' && step.name === 'Skill' ? asText(asRecord(step.input).skill) : null;
    const name = asked?.trim().replace(/^\//, '').replace(`${LISTING_PLUGIN}:`, '');
    return name ? (folders.get(name)?.name ?? name) : [];
  });
  return [...new Set(called)];
}

function findSetupFault(setup: TriggerSetup, start: RunStart, listing: ListingStatus): string | null {
  const [own] = assignSkillFolders(setup).keys();
  if (!start.tools.includes('Skill')) return 'The run had no Skill tool';
  if (!start.commands.includes(`${LISTING_PLUGIN}:${own}`)) return `Claude Code did not load ${setup.skill.name}`;
  return listing === 'cut' ? 'Claude Code dropped descriptions from the skill listing' : null;
}

/** A call of the skill counts however the run ended. Without one, only a run that finished counts as a miss. */
export function classifyTriggerEnding(
  setup: TriggerSetup,
  ended: HeadlessRun,
  scratch: string,
): TriggerRun | StoppedRun {
  const { run, stream, result, costUsd } = ended;
  const stop = (kind: StopKind, message: string): StoppedRun => ({ stop: { kind, message }, costUsd });
  const listing = readListingStatus(scratch);
  const called = listCalledSkills(setup, stream);
  const rivals = called.filter((name) => name !== setup.skill.name);
  const seen = { rivals, costUsd, model: stream.start?.model?.replace(/\[.*\]$/, '') };
  const wrong = stream.start && findSetupFault(setup, stream.start, listing);
  const advice = 'Look for managed settings about skills or --plugin-dir.';
  if (wrong) return stop('unavailable', `${wrong}, so the run was not counted. ${advice}`);
  if (called.includes(setup.skill.name)) return { outcome: 'fired', ...seen };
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
