import type { ListingBudget } from '../../agents/claude/skills/listing-budget.ts';
import { groupBy } from '../../core/base/maps.ts';
import { pluralize } from '../../core/base/strings.ts';
import { sumBy } from '../../core/stats/sum.ts';
import { listPathAndParents, toComparablePath } from '../../core/system/recorded-path.ts';
import { findSimilarPairs } from '../../engine/catalog/similar-skills.ts';
import { diagnostic, type LibraryDiagnostic } from './diagnostics.ts';

/** A skill's line in the listing that the model chooses from. */
export interface LintListingEntry {
  readonly name: string;
  readonly description: string;
  readonly path: string;
  /** Of the description. */
  readonly line: number;
  /** Null for one that is listed in every project. */
  readonly project: string | null;
}

type SkillLine = LibraryDiagnostic['skills'][number];

const LONGEST_SHOWN = 3;

const reference = ({ name, path, line }: LintListingEntry): SkillLine => ({ skill: name, path, line });

/** Finds the entries that a session in a project is shown. */
function createListingFinder(entries: readonly LintListingEntry[]): (project: string | null) => LintListingEntry[] {
  const byProject = groupBy(entries, ({ project }) => project && toComparablePath(project));
  return (project) =>
    [null, ...(project === null ? [] : listPathAndParents(toComparablePath(project)))].flatMap(
      (folder) => byProject.get(folder) ?? [],
    );
}

/** The first copy of each that is listed together with the other. */
function findListedTogether(
  some: readonly LintListingEntry[],
  others: readonly LintListingEntry[],
): LintListingEntry[] {
  const findListed = createListingFinder(others);
  const one = some.find(({ project }) => findListed(project).length > 0);
  return one ? [one, ...findListed(one.project).slice(0, 1)] : [];
}

/** Copies of a skill in many projects are compared once. */
export function checkOverlaps(entries: readonly LintListingEntry[]): LibraryDiagnostic[] {
  const described = entries.filter(({ description }) => description !== '');
  const alike = groupBy(described, ({ name, description }) => `${name}\0${description}`);
  return findSimilarPairs([...alike.values()].map((copies) => ({ ...copies[0], copies })))
    .flatMap(({ a: { copies: ofA }, b: { copies: ofB }, shared }) => {
      const [a, b] = [...findListedTogether(ofA, ofB), ...findListedTogether(ofB, ofA).reverse()];
      return a && b ? { a, b, shared } : [];
    })
    .map(({ a, b, shared }) => {
      const message = `The descriptions of ${a.name} and ${b.name} overlap (${shared.join(', ')}), so the model may pick either.`;
      const fix = 'Say in each what sets it apart, or compare the two with `skill-health battle` and retire one.';
      return { ...diagnostic('warning', 'overlap', a.line, message, fix), file: a.path, skills: [a, b].map(reference) };
    });
}

/** Of several projects, the one with the longest listing counts. For skills that are not installed, it is only a note. */
export function checkListingBudget(
  entries: readonly LintListingEntry[],
  budget: ListingBudget,
  installed: boolean,
): LibraryDiagnostic[] {
  const entryLength = ({ name, description }: LintListingEntry): number =>
    `- ${name}${description && ': '}${description.slice(0, budget.description)}\n`.length;
  const listingLength = (listed: readonly LintListingEntry[]): number => sumBy(listed, entryLength);
  const [{ listing } = { listing: [] }] = [...new Set(entries.map(({ project }) => project))]
    .map(createListingFinder(entries))
    .map((listing) => ({ listing, length: listingLength(listing) }))
    .sort((a, b) => b.length - a.length);
  const total = listingLength(listing);
  const longest = listing.toSorted((a, b) => entryLength(b) - entryLength(a)).slice(0, LONGEST_SHOWN);
  const [first] = longest;
  if (!first || total <= budget.small) return [];
  const [small, large] = [budget.small, budget.large].map((size) => size.toLocaleString('en-US'));
  // Only a budget that is set in characters is the same for both windows.
  const [room, setting] =
    small === large
      ? [small, 'SLASH_COMMAND_TOOL_CHAR_BUDGET']
      : [`about ${small} with a 200k context window and ${large} with 1M`, 'skillListingBudgetFraction'];
  const message =
    `${installed ? 'The' : 'Installed together, the'} listing of ${pluralize(listing.length, 'skill')} takes ` +
    `${pluralize(total, 'character')}. There is room for ${room}, ` +
    `so Claude Code drops some descriptions${total > budget.large ? '' : ' with the smaller one'}.`;
  const fix =
    `Retire unused skills, raise ${setting}, or shorten the longest descriptions: ` +
    `${longest.map(({ name }) => name).join(', ')}.`;
  const found = diagnostic(installed ? 'warning' : 'note', 'listing-budget', first.line, message, fix);
  return [{ ...found, file: first.path, skills: longest.map(reference) }];
}
