import { type Config, DEFAULT_CONFIG } from './config.ts';
import { readValidText } from './read-text.ts';

/** Most people have no config file, and then never pay for loading the YAML parser. */
export async function loadConfig(file: string): Promise<Config> {
  const text = readValidText(file, 1024 * 1024);
  return text === null ? DEFAULT_CONFIG : (await import('./parse-config.ts')).parseConfig(file, text);
}
