import { pluralize } from '../../core/base/strings.ts';
import { DAY, formatLocalDate } from '../../core/base/time.ts';
import type { HistorySpan, ListingCount, LoadFailure, UseTotal } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { DeadSkill } from './types.ts';

/** What the history says of one skill that was never invoked. */
export interface DeadSkillEvidence {
  readonly failure: LoadFailure | undefined;
  readonly offer: ListingCount | undefined;
  readonly unexplained: UseTotal | undefined;
  /** Whether the history holds any skill listing at all. */
  readonly sawListings: boolean;
  readonly observed: HistorySpan;
  readonly days: number;
  readonly now: number;
}

/** The latest listing decides, because only a description that is dropped now needs fixing. */
function isDescriptionDropped(offer: ListingCount): boolean {
  return offer.bare > 0 && (offer.described === 0 || (offer.lastBareAt ?? 0) > (offer.lastDescribedAt ?? 0));
}

export function findDeadReason(skill: Skill, known: DeadSkillEvidence): Pick<DeadSkill, 'reason' | 'detail'> {
  const { failure, offer, unexplained, observed, days, now } = known;
  if (skill.shadowedBy !== null) return { reason: 'shadowed', detail: skill.shadowedBy };
  if (failure) return { reason: 'fails-to-load', detail: failure.message || 'every attempt failed' };
  if (skill.defect !== null) return { reason: 'fails-to-load', detail: skill.defect };
  if (unexplained) {
    const detail = `${pluralize(unexplained.count, 'use')}, the last on ${formatLocalDate(unexplained.lastAt)}`;
    return { reason: 'unexplained-uses', detail };
  }
  if (!skill.modelInvocable) return { reason: 'manual-only', detail: null };
  if (skill.nameOnly || (offer && isDescriptionDropped(offer))) return { reason: 'description-dropped', detail: null };
  if (offer) return { reason: 'offered-not-chosen', detail: null };
  if (now - skill.since < days * DAY || skill.since > (observed.to ?? now)) return { reason: 'too-new', detail: null };
  return { reason: known.sawListings ? 'never-offered' : 'no-evidence', detail: null };
}
