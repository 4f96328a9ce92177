import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asRecord } from '../../../core/base/json.ts';
import { errorCode, tryOr } from '../../../core/base/user-error.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { writeFile } from '../../../core/system/write-file.ts';
import { removeJsonValue } from '../settings/json-edit.ts';
import { TRIAL_PLUGIN } from './trial-plugin.ts';
import { LISTING_PLUGIN } from './trigger-plugin.ts';

const LOCK_TRIES = 20;

/** Claude Code makes an empty folder for each session that runs a command, and leaves it. */
export function removeSessionFolder(paths: Paths, session: string): void {
  // It fails if there is none, or if it holds something and so is not ours to remove.
  tryOr(undefined, () => fs.rmdirSync(path.join(paths.claude, 'session-env', path.basename(session))));
}

function removeTrialCounters(file: string): void {
  const text = fs.readFileSync(file, 'utf8');
  const ours = (counters: string, mark: string): string[][] =>
    Object.keys(asRecord(asRecord(JSON.parse(text))[counters]))
      .filter((name) => [TRIAL_PLUGIN, LISTING_PLUGIN].some((plugin) => name.startsWith(plugin + mark)))
      .map((name) => [counters, name]);
  const entries = [...ours('skillUsage', ':'), ...ours('pluginUsage', '@inline')];
  const cleaned = entries.reduce((rest, entry) => removeJsonValue(rest, entry), text);
  if (cleaned !== text) writeFile(file, cleaned);
}

/**
 * Removes the entries of trials and trigger tests from Claude Code's usage counters, under Claude Code's own lock for
 * that file. They name no real skill, so after any error they are left for the next time.
 */
export async function removeTrialUsageCounts({ claudeJson }: Paths): Promise<void> {
  const lock = `${claudeJson}.lock`;
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    try {
      fs.mkdirSync(lock);
      try {
        return removeTrialCounters(claudeJson);
      } finally {
        fs.rmdirSync(lock);
      }
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') return;
      await sleep(50);
    }
  }
}
