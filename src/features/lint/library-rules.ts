import { type ListingBudget, LONGEST_DESCRIPTION } from '../../agents/claude/skills/listing-budget.ts';
import { counted } from '../../core/base/strings.ts';
import { similarPairs } from '../../engine/catalog/similar-skills.ts';
import { isWithin } from '../../core/system/paths.ts';
import { finding, type LibraryFinding } from './diagnostics.ts';

/** A skill's line in the listing that the model chooses from. */
export interface Entry {
  readonly name: string;
  readonly description: string;
  readonly path: string;
  /** Of the description. */
  readonly line: number;
  /** Null for one that is listed in every project. */
  readonly project: string | null;
}

const LONGEST_SHOWN = 3;

const reference = ({ name, path, line }: Entry): LibraryFinding['skills'][number] => ({ skill: name, path, line });
const isListedIn = (entry: Entry, project: string | null): boolean =>
  entry.project === null || (project !== null && isWithin(entry.project, project));

export function overlaps(entries: readonly Entry[]): LibraryFinding[] {
  return similarPairs(entries.filter(({ description }) => description !== ''))
    .filter(({ a, b }) => isListedIn(a, b.project) || isListedIn(b, a.project))
    .map(({ a, b, shared }) => {
      const message = `The descriptions of ${a.name} and ${b.name} overlap (${shared.join(', ')}), so the model may pick either.`;
      const fix = 'Say in each what sets it apart, or compare the two with `skill-health battle` and retire one.';
      return { ...finding('warning', 'overlap', a.line, message, fix), file: a.path, skills: [a, b].map(reference) };
    });
}

const entryLength = ({ name, description }: Entry): number =>
  `- ${name}${description && ': '}${description.slice(0, LONGEST_DESCRIPTION)}\n`.length;
const listingLength = (entries: readonly Entry[]): number =>
  entries.reduce((sum, entry) => sum + entryLength(entry), 0);

/** Of several projects, the one with the longest listing counts. For skills that are not installed, it is only a note. */
export function overBudget(entries: readonly Entry[], budget: ListingBudget, installed: boolean): LibraryFinding[] {
  const [listing = []] = [...new Set(entries.map(({ project }) => project))]
    .map((project) => entries.filter((entry) => isListedIn(entry, project)))
    .sort((a, b) => listingLength(b) - listingLength(a));
  const total = listingLength(listing);
  const longest = listing.toSorted((a, b) => entryLength(b) - entryLength(a)).slice(0, LONGEST_SHOWN);
  const [first] = longest;
  if (!first || total <= budget.small) return [];
  const [small, large] = [budget.small, budget.large].map((size) => size.toLocaleString('en-US'));
  const message =
    `${installed ? 'The' : 'Installed together, the'} listing of ${counted(listing.length, 'skill')} takes ` +
    `${counted(total, 'character')}. There is room for about ${small} with a 200k context window and ${large} with 1M, ` +
    `so Claude Code drops some descriptions${total > budget.large ? '' : ' with the smaller one'}.`;
  const fix =
    'Retire unused skills, raise skillListingBudgetFraction, or shorten the longest descriptions: ' +
    `${longest.map(({ name }) => name).join(', ')}.`;
  const found = finding(installed ? 'warning' : 'note', 'listing-budget', first.line, message, fix);
  return [{ ...found, file: first.path, skills: longest.map(reference) }];
}
