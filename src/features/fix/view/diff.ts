import type { Redact } from '../../../core/redact/redact.ts';
import type { SkillDraft } from '../../optimize/edits.ts';
import { formatRewrites } from '../../optimize/view/patch.ts';
import { compareDrafts, type FixSubject } from '../proposal.ts';

/** Redacted, since a diff is what gets sent to a skill's author. */
export function formatFixDiff({ file }: FixSubject, before: SkillDraft, after: SkillDraft, redact: Redact): string {
  const rewrites = compareDrafts(file?.split(/[/\\]/).at(-1) ?? 'SKILL.md', before, after);
  return formatRewrites(
    rewrites.map((each) => ({ ...each, before: redact(each.before ?? ''), after: redact(each.after ?? '') })),
  );
}
