import { FORMAT_1 } from './format-1.ts';
import { FORMAT_2 } from './format-2.ts';

/**
 * Step N takes a database from format N to format N + 1. The database holds the only copy of old history, so a
 * released step never changes: add another.
 */
export const MIGRATIONS: readonly string[] = [FORMAT_1, FORMAT_2];
