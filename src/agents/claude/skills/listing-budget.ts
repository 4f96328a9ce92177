import type { Paths } from '../../../core/system/paths.ts';
import { readCurrentSettings, readVariable } from '../settings/skill-settings.ts';

const DEFAULT_FRACTION = 0.01;

/** How many characters the skill listing may take. */
export interface ListingBudget {
  /** In all, with a context window of 200k tokens. */
  readonly small: number;
  /** In all, with one of 1M. */
  readonly large: number;
  /** For one description. Claude Code cuts off the rest. */
  readonly description: number;
}

export const DEFAULT_LISTING_BUDGET: ListingBudget = { small: 8000, large: 30_000, description: 1536 };

/** The user's own limits in the current folder. Settings that cannot be read are left to the catalog to report. */
export function readListingBudget(paths: Paths): ListingBudget {
  const settings = readCurrentSettings(paths, () => {});
  const fixed = Number(readVariable(paths, settings, 'SLASH_COMMAND_TOOL_CHAR_BUDGET'));
  const scale = (settings.listingFraction ?? DEFAULT_FRACTION) / DEFAULT_FRACTION;
  const resize = (usual: number): number => (fixed > 0 ? fixed : Math.round(usual * scale));
  return {
    small: resize(DEFAULT_LISTING_BUDGET.small),
    large: resize(DEFAULT_LISTING_BUDGET.large),
    description: settings.maxDescription ?? DEFAULT_LISTING_BUDGET.description,
  };
}
