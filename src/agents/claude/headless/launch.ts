import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_MODEL } from '../../../core/domain/trial.ts';
import type { Environment } from '../../../core/system/paths.ts';
import type { ProcessOptions } from '../../../core/system/process.ts';

export interface HeadlessLaunch {
  readonly args: readonly string[];
  readonly env: Environment;
  readonly input: string;
  readonly converse?: ProcessOptions['converse'];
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

/** Writes the settings to a file that only the user can read, and returns the flags that load it and nothing else. */
export function writeIsolatedSettings(scratch: string, settings: object): string[] {
  const file = path.join(scratch, 'settings.json');
  const switchedOff = { disableAllHooks: true, disableBundledSkills: true, autoMemoryEnabled: false };
  fs.writeFileSync(file, JSON.stringify({ ...settings, ...switchedOff }), { mode: 0o600 });
  // With no setting source, nothing of the user's or the project's loads: no skill, hook, permission or CLAUDE.md.
  return ['-p', '--setting-sources', '', '--strict-mcp-config', '--no-session-persistence', '--settings', file];
}
