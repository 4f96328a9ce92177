import type { Paths } from '../../../core/system/paths.ts';
import { findProjectFolders } from '../project-folders.ts';
import { type ReportProblem, readJsonFile } from '../settings/json-file.ts';
import { projectSettingsFiles } from '../settings/skill-settings.ts';

/** Claude Code cuts a description here. */
export const MAX_LISTED_DESCRIPTION = 1536;

const DEFAULT_FRACTION = 0.01;

/** The characters that the skill listing may take, with a context window of 200k tokens and with one of 1M. */
export interface ListingBudget {
  readonly small: number;
  readonly large: number;
}

export const DEFAULT_LISTING_BUDGET: ListingBudget = { small: 8000, large: 30_000 };

/** The budget in the current folder, after `skillListingBudgetFraction`. */
export function readListingBudget(paths: Paths, complain: ReportProblem): ListingBudget {
  const fraction = [paths.settings, ...projectSettingsFiles(paths.cwd, findProjectFolders(paths, paths.cwd))]
    .map((file) => readJsonFile(file, complain).skillListingBudgetFraction)
    .findLast((value): value is number => typeof value === 'number' && value > 0);
  const scale = (fraction ?? DEFAULT_FRACTION) / DEFAULT_FRACTION;
  return {
    small: Math.round(DEFAULT_LISTING_BUDGET.small * scale),
    large: Math.round(DEFAULT_LISTING_BUDGET.large * scale),
  };
}
