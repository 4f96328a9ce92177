import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { listInstalledHooks, RECORDER_SCRIPT } from '../../agents/claude/hooks/install.ts';
import { readSettingsFile, type SettingsFile } from '../../agents/claude/settings/settings-file.ts';
import { pluralize } from '../../core/base/strings.ts';
import { describeError } from '../../core/base/user-error.ts';
import { type Config, DEFAULT_CONFIG } from '../../core/system/config.ts';
import { loadConfig } from '../../core/system/load-config.ts';
import type { Paths } from '../../core/system/paths.ts';
import { catchUp } from '../../engine/ingest/catch-up.ts';
import { countInvocations } from '../../engine/store/invocations.ts';
import { checkDatabaseIntegrity, explainStoreError, openStore } from '../../engine/store/store.ts';
import { findScheduledTimes } from '../audit/cron.ts';
import { checkClaudeCode } from './claude-code.ts';
import { checkHookReports, checkUnreadable } from './history.ts';
import { checkHooks } from './hooks.ts';
import {
  type CheckOutcome,
  DOCTOR_CHECKS,
  type DoctorCheck,
  type DoctorResult,
  failedCheck,
  passedCheck,
  skippedCheck,
} from './result.ts';
import { checkSchedule } from './schedule.ts';
import { checkSettings } from './settings.ts';
import { checkTranscripts, findNewestTranscripts } from './transcripts.ts';

/** Collects what a check finds. A check that throws counts as failed, and the others still run. */
type RunCheck = (name: DoctorCheck, work: () => Promise<CheckOutcome[]> | CheckOutcome[]) => Promise<void>;

/** Returns whether the database can be used. */
async function runHistoryChecks(paths: Paths, check: RunCheck, config: Config, hasHooks: boolean): Promise<boolean> {
  let isUsable = false;
  await check('database', async () => {
    const store = openStore(paths.database);
    try {
      checkDatabaseIntegrity(store);
      const workspace = { paths, config, store, now: Date.now };
      const sample = findNewestTranscripts(paths);
      const { problems } = await catchUp(workspace);
      isUsable = true;
      await check('hook-reports', () => (hasHooks ? checkHookReports(workspace) : []));
      await check('unreadable', () => checkUnreadable(workspace, problems));
      await check('transcripts', () => checkTranscripts(workspace, sample));
      const stored = pluralize(countInvocations(store).invocations, 'invocation');
      return [passedCheck(`${paths.database} is intact, and holds ${stored}.`)];
    } finally {
      store.close();
    }
  });
  return isUsable;
}

async function runChecks(paths: Paths, check: RunCheck, scratch: string): Promise<void> {
  let settings: SettingsFile | undefined;
  await check('settings', () => {
    settings = readSettingsFile(paths.settings);
    return checkSettings(paths, settings, scratch);
  });
  await check('hooks', () => (settings ? checkHooks(paths, settings, scratch) : []));
  const hasHooks = listInstalledHooks(settings?.values).some(({ script }) => script === RECORDER_SCRIPT);

  let validConfig: Config | undefined;
  await check('config', async () => {
    const config = await loadConfig(paths.config);
    // Throws if audit.cron is not a schedule.
    findScheduledTimes({ paths, config }, Date.now());
    validConfig = config;
    const state = fs.existsSync(paths.config) ? 'is valid' : 'does not exist, so the defaults apply';
    return [passedCheck(`${paths.config} ${state}.`)];
  });
  const hasDatabase = await runHistoryChecks(paths, check, validConfig ?? DEFAULT_CONFIG, hasHooks);
  if (hasDatabase && validConfig) await check('schedule', () => checkSchedule(paths, Date.now()));
  await check('claude', () => checkClaudeCode(paths, validConfig ?? DEFAULT_CONFIG, scratch));
}

/** Runs every check. Each has at least one entry in the result. */
export async function runDoctor(paths: Paths, report: (progress: string) => void = () => {}): Promise<DoctorResult[]> {
  const found: DoctorResult[] = [];
  const check: RunCheck = async (name, work) => {
    report(`Checking ${name}`);
    try {
      for (const outcome of await work()) found.push({ check: name, ...outcome });
    } catch (error) {
      const { message, fix } = describeError(explainStoreError(error, paths.database));
      found.push({ check: name, ...failedCheck(message, fix) });
    }
  };
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'skill-health-doctor-'));
  try {
    await runChecks(paths, check, scratch);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  return DOCTOR_CHECKS.flatMap((name) => {
    const own = found.filter(({ check: about }) => about === name);
    return own.length > 0 ? own : [{ check: name, ...skippedCheck('It depends on a check that failed.') }];
  });
}
