import fs from 'node:fs';
import path from 'node:path';
import {
  buildSamplePayload,
  hookScriptPath,
  type InstalledHook,
  listInstalledHooks,
  NOTICE_HOOK,
  RECORDER_HOOKS,
  RECORDER_SCRIPT,
  SKILL_TOOL_HOOK,
} from '../../agents/claude/hooks/install.ts';
import {
  findHookObstacle,
  findInvalidSettings,
  findVersionTooOldForHooks,
} from '../../agents/claude/hooks/obstacles.ts';
import { isOwnPluginEnabled } from '../../agents/claude/hooks/own-plugin.ts';
import { readJsonFile } from '../../agents/claude/settings/json-file.ts';
import type { SettingsFile } from '../../agents/claude/settings/settings-file.ts';
import { projectSettingsFiles } from '../../agents/claude/settings/skill-settings.ts';
import { asRecord, asText, parseJson } from '../../core/base/json.ts';
import { tryOr } from '../../core/base/user-error.ts';
import { packageFile } from '../../core/system/package-file.ts';
import { type Environment, type Paths, resolvePaths } from '../../core/system/paths.ts';
import { describeExit, runShell } from '../../core/system/process.ts';
import { readText } from '../../core/system/read-text.ts';
import { type CheckOutcome, checkWarning, failedCheck, formatShortList, passedCheck } from './result.ts';

const INSTALL_HINT = 'Run `skill-health install`.';
const TEST_SKILL = 'skill-health-doctor';

/** Hooks get the variables in the settings as well. */
function hookEnvironment(paths: Paths, { values }: SettingsFile): Environment {
  const added = Object.entries(asRecord(values.env)).map(([name, value]) => [name, asText(value) ?? undefined]);
  return { ...paths.env, ...Object.fromEntries(added) };
}

/** Runs the command as Claude Code would, but records to a scratch file, so that the history is unchanged. */
async function testHook(hook: InstalledHook, env: Environment, scratch: string): Promise<string | null> {
  if (hook.command.includes('TELEMETRY_')) return 'sets its own telemetry file, so it cannot be tested safely';
  const file = path.join(scratch, `${hook.event}-${hook.group}-${hook.index}.jsonl`);
  const input = JSON.stringify(buildSamplePayload(hook.event, TEST_SKILL));
  const options = { cwd: scratch, env: { ...env, TELEMETRY_FILE: file }, input, timeoutMs: 10_000 };
  const result = await runShell(hook.command, options);
  if (result.code !== 0) return describeExit(result);
  if (result.stdout !== '') return 'printed something, which may reach the model';
  const recorded = asRecord(parseJson(readText(file) ?? '')).skill === TEST_SKILL;
  return recorded
    ? null
    : 'ran and recorded nothing: its script or its Node is gone or broken, or it is for another shell';
}

function canAppend(file: string): boolean {
  let place = file;
  while (!fs.existsSync(place) && place !== path.dirname(place)) place = path.dirname(place);
  return tryOr(false, () => {
    fs.accessSync(place, fs.constants.W_OK);
    return fs.statSync(place).isDirectory() === (place !== file);
  });
}

function checkTelemetry(paths: Paths, env: Environment): CheckOutcome[] {
  const { telemetry } = resolvePaths(env, paths.cwd);
  if (telemetry !== paths.telemetry) {
    const message = `"env" in the settings sends the hooks to ${telemetry}, but skill-health reads ${paths.telemetry}.`;
    return [failedCheck(message, 'Set TELEMETRY_FILE or TELEMETRY_DIR to the same in your shell, or in neither.')];
  }
  const fix = 'Make it a file that you can write to, or set TELEMETRY_FILE to another.';
  return canAppend(telemetry) ? [] : [failedCheck(`The hooks cannot write to ${telemetry}.`, fix)];
}

async function checkMissingHooks(paths: Paths, installed: readonly InstalledHook[]): Promise<CheckOutcome[]> {
  const found: CheckOutcome[] = [];
  for (const wanted of [...RECORDER_HOOKS, NOTICE_HOOK]) {
    const { event, script, matcher } = wanted;
    if (installed.some((hook) => hook.event === event && hook.script === script && hook.matcher === matcher)) continue;
    const message = `The ${event} hook is missing, or its matcher was changed.`;
    if (wanted === NOTICE_HOOK) found.push(checkWarning(`${message} No session will mention an audit.`, INSTALL_HINT));
    else if (wanted !== SKILL_TOOL_HOOK && (await findVersionTooOldForHooks(paths))) {
      found.push(checkWarning(message, 'Run `claude update`, then `skill-health install`.'));
    } else found.push(failedCheck(message, INSTALL_HINT));
  }
  return found;
}

export async function checkHooks(paths: Paths, settings: SettingsFile, scratch: string): Promise<CheckOutcome[]> {
  const installed = listInstalledHooks(settings.values);
  const recorders = installed.filter(({ script }) => script === RECORDER_SCRIPT);
  if (recorders.length === 0 && isOwnPluginEnabled(paths)) {
    const problems = checkTelemetry(paths, hookEnvironment(paths, settings));
    return problems.length > 0 ? problems : [passedCheck('The skill-health plugin is on, and brings the hooks.')];
  }
  if (recorders.length === 0) {
    return [failedCheck('The hooks are not installed, so uses are known from transcripts alone.', INSTALL_HINT)];
  }
  const env = hookEnvironment(paths, settings);
  const found = checkTelemetry(paths, env);
  for (const hook of recorders) {
    const failure = await testHook(hook, env, scratch);
    if (failure) found.push(failedCheck(`The ${hook.event} hook ${failure}.`, INSTALL_HINT));
  }
  found.push(...(await checkMissingHooks(paths, installed)));
  if (found.length > 0) return found;
  const stale = installed.find(
    ({ script }) => readText(hookScriptPath(paths, script)) !== readText(packageFile('hooks', script)),
  );
  if (!stale) return [passedCheck('They recorded a test use of each kind (typed and called), outside your history.')];
  return [checkWarning(`${hookScriptPath(paths, stale.script)} is missing, or is not this version's.`, INSTALL_HINT)];
}

export async function checkSettings(paths: Paths, settings: SettingsFile, scratch: string): Promise<CheckOutcome[]> {
  const found: CheckOutcome[] = [];
  const obstacle = findHookObstacle(settings);
  if (obstacle) found.push(failedCheck(obstacle, 'Change that in the file. Until then, only transcripts count.'));

  const invalid = settings.saved === null ? [] : await findInvalidSettings(paths, scratch);
  if (invalid?.length) {
    const message = `Claude Code finds invalid settings. One can make it drop the whole file, hooks included:\n${formatShortList(invalid)}`;
    found.push(failedCheck(message, 'Correct or remove them. `claude doctor` suggests how.'));
  }

  const projectFiles = projectSettingsFiles(paths.cwd, [paths.cwd]).filter((file) => file !== paths.settings);
  for (const file of projectFiles.filter((each) => readJsonFile(each, () => {}).disableAllHooks === true)) {
    const message = `${file} has "disableAllHooks": true, so no hook runs in this project.`;
    found.push(checkWarning(message, 'Remove that line, unless you meant it. Transcripts still count.'));
  }
  if (found.length > 0) return found;
  if (settings.saved === null) return [passedCheck(`There is no ${paths.settings} yet.`)];
  const verdict = invalid ? 'and Claude Code accepts it' : 'but Claude Code could not be asked about its values';
  return [passedCheck(`${paths.settings} is valid JSON, ${verdict}.`)];
}
