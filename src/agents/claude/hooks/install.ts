import fs from 'node:fs';
import path from 'node:path';
import { asArray, asRecord, asText, type Json } from '../../../core/base/json.ts';
import { packageFile } from '../../../core/system/package-file.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { writePrivateFile } from '../../../core/system/write-file.ts';
import { appendJsonItem, removeJsonValue, setJsonValue } from '../settings/json-edit.ts';
import { applySettingsChange, planSettingsChange, type SettingsChange } from '../settings/settings-change.ts';
import { requireSettingType, type SettingsFile } from '../settings/settings-file.ts';
import { buildHookCommand } from './command.ts';

/** One of the hooks that we install. */
export interface HookDefinition {
  readonly event: string;
  readonly matcher?: string;
  /** A file in the package's hooks/. Its name is how we know our own entries in the settings. */
  readonly script: `skill-health-${string}.cjs`;
  /** Whether its output is passed to Claude Code. */
  readonly keepsOutput?: boolean;
}

/** One of our hooks as the settings have it. */
export interface InstalledHook {
  readonly event: string;
  readonly matcher: string | undefined;
  readonly script: string;
  readonly command: string;
  /** The index of its group in the event's list, and its own index in that group. */
  readonly group: number;
  readonly index: number;
  readonly alone: boolean;
}

export const RECORDER_SCRIPT = 'skill-health-record.cjs';

export const SKILL_TOOL_HOOK: HookDefinition = { event: 'PostToolUse', matcher: 'Skill', script: RECORDER_SCRIPT };

/** A typed /skill never reaches the Skill tool, so it needs a hook of its own. */
export const RECORDER_HOOKS: readonly HookDefinition[] = [
  SKILL_TOOL_HOOK,
  { event: 'UserPromptExpansion', script: RECORDER_SCRIPT },
];

/** Mentions an audit's new findings. After a compaction nobody is looking at the start of a session. */
export const NOTICE_HOOK: HookDefinition = {
  event: 'SessionStart',
  matcher: 'startup|resume|clear',
  script: 'skill-health-notice.cjs',
  keepsOutput: true,
};

const TIMEOUT_SECONDS = 5;

/** Scripts are copied out of the package, whose path changes with every upgrade of it or of Node. */
export function hookScriptPath(paths: Paths, script: string): string {
  return path.join(paths.state, 'hooks', script);
}

/** When `install` last ran. Null when the recorder is not there. */
export function recorderInstalledAt(paths: Paths): number | null {
  return fs.statSync(hookScriptPath(paths, RECORDER_SCRIPT), { throwIfNoEntry: false })?.mtimeMs ?? null;
}

function commandOf(paths: Paths, { script, keepsOutput = false }: HookDefinition): string {
  return buildHookCommand(hookScriptPath(paths, script), keepsOutput);
}

/** The entry that a hook has in its event's list. */
export function buildHookGroup(paths: Paths, hook: HookDefinition): Json {
  const hooks = [{ type: 'command', command: commandOf(paths, hook), timeout: TIMEOUT_SECONDS }];
  return hook.matcher === undefined ? { hooks } : { matcher: hook.matcher, hooks };
}

export function listInstalledHooks(values: unknown): InstalledHook[] {
  return Object.entries(asRecord(asRecord(values).hooks)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((entry, group) => {
      const { matcher, hooks } = asRecord(entry);
      return asArray(hooks).flatMap((hook, index, all) => {
        const command = asText(asRecord(hook).command) ?? '';
        const script = /\/hooks\/(skill-health-[a-z-]+\.cjs)\b/.exec(command)?.[1];
        const place = { group, index, alone: all.length === 1 };
        return script ? [{ event, matcher: asText(matcher) ?? undefined, script, command, ...place }] : [];
      });
    }),
  );
}

function withoutHooks(text: string, unwanted: (all: InstalledHook[]) => InstalledHook | undefined): string {
  const hook = unwanted(listInstalledHooks(JSON.parse(text)));
  if (hook === undefined) return text;
  const group = ['hooks', hook.event, hook.group];
  return withoutHooks(removeJsonValue(text, hook.alone ? group : [...group, 'hooks', hook.index]), unwanted);
}

function withHook(paths: Paths, text: string, hook: HookDefinition): string {
  const command = commandOf(paths, hook);
  const { event, matcher, script } = hook;
  const same = (other: InstalledHook): boolean => other.event === event && other.script === script;
  const single = withoutHooks(text, (all) =>
    all.filter(same).find((one, index) => index > 0 || one.matcher !== matcher),
  );
  const present = listInstalledHooks(JSON.parse(single)).find(same);
  if (present?.command === command) return single;
  if (present) return setJsonValue(single, ['hooks', event, present.group, 'hooks', present.index, 'command'], command);
  return appendJsonItem(single, ['hooks', event], buildHookGroup(paths, hook));
}

/** The change that leaves each of these hooks in the settings once, and up to date. */
export function planHookInstall(paths: Paths, hooks: readonly HookDefinition[]): SettingsChange {
  return planSettingsChange(paths, (settings: SettingsFile) => {
    requireSettingType(settings, ['hooks'], 'object');
    for (const { event } of hooks) requireSettingType(settings, ['hooks', event], 'array');
    return hooks.reduce((text, hook) => withHook(paths, text, hook), settings.text);
  });
}

export interface HooksOutcome {
  readonly change: SettingsChange;
  readonly backup: string | null;
}

export function installHooks(paths: Paths, hooks: readonly HookDefinition[]): HooksOutcome {
  const change = planHookInstall(paths, hooks);
  for (const script of new Set(hooks.map((hook) => hook.script))) {
    writePrivateFile(hookScriptPath(paths, script), fs.readFileSync(packageFile('hooks', script)));
  }
  return { change, backup: applySettingsChange(paths, change) };
}

/** Removes all of our hooks, and their scripts. */
export function uninstallHooks(paths: Paths): HooksOutcome {
  const change = planSettingsChange(paths, ({ text }) => withoutHooks(text, ([first]) => first));
  const backup = applySettingsChange(paths, change);
  for (const hook of listInstalledHooks(change.settings.values)) {
    fs.rmSync(hookScriptPath(paths, hook.script), { force: true });
  }
  return { change, backup };
}

/** What Claude Code sends a hook of this event when a skill is used, as far as the recorder reads it. */
export function buildSamplePayload(event: string, skill: string): Json {
  const use: Record<string, Json> =
    event === 'PostToolUse'
      ? { tool_name: 'Skill', tool_input: { skill }, tool_response: { success: true, commandName: skill } }
      : { expansion_type: 'slash_command', command_name: skill };
  return { hook_event_name: event, session_id: 'trial', ...use };
}
