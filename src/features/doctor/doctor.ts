import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describeClaudePayer, findHeadlessObstacle } from '../../agents/claude/headless/client.ts';
import { listInstalledHooks, RECORDER_SCRIPT } from '../../agents/claude/hooks/install.ts';
import { readClaudeVersion } from '../../agents/claude/hooks/obstacles.ts';
import { readSettingsFile, type SettingsFile } from '../../agents/claude/settings/settings-file.ts';
import { pluralize } from '../../core/base/strings.ts';
import { formatLocalTime } from '../../core/base/time.ts';
import { describeError } from '../../core/base/user-error.ts';
import { type Config, DEFAULT_CONFIG } from '../../core/system/config.ts';
import { loadConfig } from '../../core/system/load-config.ts';
import type { Paths } from '../../core/system/paths.ts';
import { catchUp } from '../../engine/ingest/catch-up.ts';
import { countInvocations } from '../../engine/store/invocations.ts';
import { checkDatabaseIntegrity, explainStoreError, openStore } from '../../engine/store/store.ts';
import { findScheduledTimes } from '../audit/scheduled-times.ts';
import { readScheduleStatus } from '../watch/schedule/status.ts';
import { SCHEDULE_ENTRY_LABELS } from '../watch/schedule/types.ts';
import {
  checkFutureRuns,
  checkHookReports,
  checkTranscripts,
  checkUnreadable,
  findNewestTranscripts,
} from './history.ts';
import { checkHooks, checkSettings } from './hooks.ts';
import {
  type CheckOutcome,
  checkWarning,
  DOCTOR_CHECKS,
  type DoctorCheck,
  type DoctorResult,
  failedCheck,
  passedCheck,
  skippedCheck,
} from './result.ts';

async function checkSchedule(paths: Paths, now: number): Promise<CheckOutcome[]> {
  const { entry, watching, audit, lastError, problems } = await readScheduleStatus(paths, now);
  if (problems.length > 0) {
    return problems.map(({ certain, message, fix }) => (certain ? failedCheck : checkWarning)(message, fix));
  }
  if (entry === null && !watching) {
    const fix = 'Run `skill-health schedule install`, or keep `skill-health watch` running.';
    return [checkWarning('No audit is scheduled.', fix)];
  }
  if (lastError && audit.due && lastError.at > Math.max(audit.lastAt ?? 0, entry?.installedAt ?? 0)) {
    const message = `The audit failed at ${formatLocalTime(lastError.at)}: ${lastError.message}`;
    return [failedCheck(message, 'Run `skill-health audit` to try again and see it.')];
  }
  const runner = entry ? `A ${SCHEDULE_ENTRY_LABELS[entry.scheduler]}` : 'The watcher';
  const next = audit.due || audit.nextAt === null ? 'is due' : `is at ${formatLocalTime(audit.nextAt)}`;
  return [passedCheck(`${runner} runs the audit. The next ${next}.`)];
}

const WITHOUT_MODEL_NOTE = 'Usage, lint and checks still work. Judged assertions, battles and trigger tests do not.';

/** Most commands need no model, so a missing one is a failure only when audits have a budget for it. */
async function checkClaudeCode(paths: Paths, config: Config, scratch: string): Promise<CheckOutcome[]> {
  const problem = config.budget.weeklyUsd > 0 && config.judge.command === null ? failedCheck : checkWarning;
  // Claude Code normally runs in our state folder, which may itself be broken.
  const from = { ...paths, state: scratch, cwd: scratch };
  const obstacle = await findHeadlessObstacle(from);
  if (obstacle) {
    // An obstacle's last sentence is its fix.
    const cut = obstacle.lastIndexOf('. ') + 1;
    return [
      problem(`${obstacle.slice(0, cut)} ${WITHOUT_MODEL_NOTE}`, obstacle.slice(cut).trim()),
      { check: 'login', ...skippedCheck('It needs a working Claude Code.') },
    ];
  }
  const [version, payer] = await Promise.all([readClaudeVersion(from), describeClaudePayer(from)]);
  const login =
    payer === null
      ? problem(`Claude Code is not logged in. ${WITHOUT_MODEL_NOTE}`, 'Run `claude auth login`.')
      : passedCheck(`Model calls would be paid by ${payer}. None was made to test it.`);
  return [passedCheck(`Claude Code ${version} runs as "${paths.claudeProgram}".`), { check: 'login', ...login }];
}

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
      const sample = findNewestTranscripts(workspace);
      const { problems } = await catchUp(workspace);
      isUsable = true;
      await check('hook-reports', () => (hasHooks ? checkHookReports(workspace) : []));
      await check('unreadable', () => checkUnreadable(workspace, problems));
      await check('transcripts', () => checkTranscripts(workspace, sample));
      const stored = pluralize(countInvocations(store).invocations, 'use');
      return [passedCheck(`${paths.database} is intact, and holds ${stored}.`), ...checkFutureRuns(workspace)];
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
