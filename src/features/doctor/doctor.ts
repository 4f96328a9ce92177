import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { installedHooks, RECORDER } from '../../agents/claude/hooks.ts';
import { readSettingsFile, type SettingsFile } from '../../agents/claude/settings-file.ts';
import { adviceOf } from '../../core/base/advice.ts';
import { counted } from '../../core/base/wording.ts';
import { type Config, DEFAULT_CONFIG } from '../../core/system/config.ts';
import { loadConfig } from '../../core/system/load-config.ts';
import type { Paths } from '../../core/system/paths.ts';
import { catchUp } from '../../engine/ingest/catch-up.ts';
import { countInvocations } from '../../engine/store/invocations.ts';
import { explainStoreError, openStore, requireIntact } from '../../engine/store/store.ts';
import { scheduledAround } from '../audit/cron.ts';
import { checkClient } from './client.ts';
import { type Diagnosis, failed, passed, SUBJECTS, type Subject, skipped } from './diagnosis.ts';
import { checkHookReports, checkUnreadable } from './history.ts';
import { checkHooks } from './hooks.ts';
import { checkSchedule } from './schedule.ts';
import { checkSettings } from './settings.ts';
import { checkTranscripts, newestTranscripts } from './transcripts.ts';

interface Examination {
  readonly paths: Paths;
  readonly scratch: string;
  /** Collects what a check finds. One that throws has failed, and the others go on. */
  check(subject: Subject, work: () => Promise<Diagnosis[]> | Diagnosis[]): Promise<void>;
}

/** Tells whether the recorder is in the settings. */
async function examineSettings({ paths, scratch, check }: Examination): Promise<boolean> {
  let settings: SettingsFile | undefined;
  await check('settings', () => {
    settings = readSettingsFile(paths.settings);
    return checkSettings(paths, settings, scratch);
  });
  await check('hooks', () => (settings ? checkHooks(paths, settings, scratch) : []));
  return installedHooks(settings?.values).some(({ script }) => script === RECORDER);
}

async function examineConfig({ paths, check }: Examination): Promise<Config | undefined> {
  let valid: Config | undefined;
  await check('config', async () => {
    const config = await loadConfig(paths.config);
    scheduledAround({ paths, config }, Date.now());
    valid = config;
    const exists = fs.existsSync(paths.config);
    return [
      passed('config', exists ? `${paths.config} is valid.` : `There is no ${paths.config}, so the defaults hold.`),
    ];
  });
  return valid;
}

/** Tells whether the database can be used. */
async function examineHistory({ paths, check }: Examination, config: Config, hooked: boolean): Promise<boolean> {
  let sound = false;
  await check('database', async () => {
    const store = openStore(paths.database);
    try {
      requireIntact(store);
      const workspace = { paths, config, store, now: Date.now };
      const sample = newestTranscripts(paths);
      const { problems } = await catchUp(workspace);
      sound = true;
      await check('hook-reports', () => (hooked ? checkHookReports(workspace) : []));
      await check('unreadable', () => checkUnreadable(workspace, problems));
      await check('transcripts', () => checkTranscripts(workspace, sample));
      const stored = counted(countInvocations(store).invocations, 'invocation');
      return [passed('database', `${paths.database} is intact, and holds ${stored}.`)];
    } finally {
      store.close();
    }
  });
  return sound;
}

/** Every subject gets at least one line. */
export async function diagnose(paths: Paths, report: (progress: string) => void = () => {}): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  const check: Examination['check'] = async (subject, work) => {
    report(`Checking ${subject}`);
    try {
      found.push(...(await work()));
    } catch (error) {
      const { message, fix } = adviceOf(explainStoreError(error, paths.database));
      found.push(failed(subject, message, fix));
    }
  };
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'skill-health-doctor-'));
  try {
    const examination = { paths, scratch, check };
    const hooked = await examineSettings(examination);
    const config = await examineConfig(examination);
    const sound = await examineHistory(examination, config ?? DEFAULT_CONFIG, hooked);
    if (sound && config) await check('schedule', () => checkSchedule(paths, Date.now()));
    await check('claude', () => checkClient(paths, config ?? DEFAULT_CONFIG, scratch));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  return SUBJECTS.flatMap((subject) => {
    const own = found.filter(({ check: about }) => about === subject);
    return own.length > 0 ? own : [skipped(subject, 'It depends on a check that failed.')];
  });
}
