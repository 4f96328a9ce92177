import { DEFAULT_LISTING_BUDGET, readListingBudget } from '../../agents/claude/skills/listing-budget.ts';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { MAIN_AGENT } from '../../core/domain/invocation.ts';
import { isListed, type Skill } from '../../core/domain/skill.ts';
import type { ListingEntry, TriggerSetup } from '../../core/domain/triggers.ts';
import { sum } from '../../core/stats/sum.ts';
import type { Paths } from '../../core/system/paths.ts';
import { readDecodedText } from '../../core/system/read-text.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import type { LocatedSkill } from '../../engine/catalog/locate-skill.ts';
import { parseSkill } from '../../engine/catalog/parse-skill.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

/** A name-only skill gets its name as description, or Claude Code would list its placeholder body instead. */
function toListingEntry({ name, description, nameOnly }: Skill): ListingEntry {
  return { name, description: nameOnly ? name : description };
}

/** How many characters these entries take in the skill listing that the model is shown. */
export function countListingCharacters(
  entries: readonly ListingEntry[],
  maxDescription: number = DEFAULT_LISTING_BUDGET.description,
): number {
  const lengths = entries.map((entry) => entry.name.length + Math.min(entry.description.length, maxDescription));
  return sum(lengths);
}

function warnIfListingTooLong(paths: Paths, entries: readonly ListingEntry[]): string | false {
  const { small, description } = readListingBudget(paths);
  const length = countListingCharacters(entries, description);
  return (
    length > small &&
    `Your skill listing has ${pluralize(length, 'character')}, so a real session may drop descriptions from it. The test shows them all. See skill-health lint.`
  );
}

/** The skill and the others that the model is offered in this folder, or in its project if it only loads there. */
export async function loadTriggerSetup(
  workspace: Workspace,
  { name, file, skill }: LocatedSkill,
): Promise<TriggerSetup> {
  const { paths } = workspace;
  const decoded = readDecodedText(file);
  if (!decoded) throw new UserError(`There is no file at ${file}.`, 'Check where it leads if it is a link.');
  const { fields } = parseSkill(decoded);
  if (!fields.modelInvocable) {
    throw new UserError(
      `${name} has disable-model-invocation, so the model is never offered it and it cannot trigger.`,
      `Remove that line from ${file} if it should.`,
    );
  }
  const here = await listSkills(workspace, [paths.cwd]);
  const elsewhere = skill?.scope === 'project' && !here.skills.some(({ path }) => path === skill.path);
  const folder = elsewhere ? skill.owner : paths.cwd;
  const { skills, problems } = elsewhere ? await listSkills(workspace, [folder]) : here;
  const others = skills.filter(
    (other) =>
      isListed(other) && other.agents.includes(MAIN_AGENT) && other.name !== name && other.realPath !== skill?.realPath,
  );
  const own = { name, description: skill?.description ?? fields.description };
  const rivals = others.map(toListingEntry);

  const hidden = [
    (skill?.off || skill?.modelInvocable === false) && 'your settings keep it from the model',
    skill?.nameOnly && 'your settings list it without its description',
    skill?.shadowedBy && `${skill.shadowedBy} is loaded in its place`,
    fields.conditional && 'it is listed only once a file that fits its "paths" has been read',
  ].flatMap((why) => (why ? `The test offers ${name} in full, but in real sessions ${why}.` : []));
  const defect = fields.defect !== null && `${name} is misread by Claude Code: ${fields.defect}.`;
  const warnings = [...problems, ...hidden, defect, warnIfListingTooLong(paths, [own, ...rivals])];
  return { skill: own, rivals, folder, warnings: warnings.flatMap((warning) => warning || []) };
}
