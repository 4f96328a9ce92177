import { readText } from './read-text.ts';

export interface Config {
  readonly staleDays: number;
  readonly log: 'beside' | 'inline';
  readonly audit: { readonly cron: string };
  readonly budget: { readonly commandUsd: number; readonly weeklyUsd: number };
  readonly battle: { readonly auto: 'confirmed' | 'degraded' | 'never' };
  /** A command, when there is one, judges in place of Claude. */
  readonly judge: { readonly model: string; readonly command: string | null };
  /** Executions older than this are erased and their counts stay. Null keeps them all. */
  readonly retention: { readonly executionDays: number | null };
}

export const DEFAULT_CONFIG: Config = {
  staleDays: 30,
  log: 'beside',
  audit: { cron: '0 9 * * 1' },
  budget: { commandUsd: 5, weeklyUsd: 0 },
  battle: { auto: 'confirmed' },
  judge: { model: 'sonnet', command: null },
  retention: { executionDays: null },
};

/** Most people have no config file, and then never pay for loading the YAML parser. */
export async function loadConfig(file: string): Promise<Config> {
  const text = readText(file, 1024 * 1024);
  return text === null ? DEFAULT_CONFIG : (await import('./config-file.ts')).parseConfig(file, text);
}
