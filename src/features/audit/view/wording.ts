import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import { needsDecision } from '../../../core/domain/finding.ts';
import type { Severity } from '../../../core/domain/finding-kinds.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { shortenHomePaths } from '../../../core/text/terminal.ts';
import { allListedSkills, sumListingTokens } from '../../usage/types.ts';
import type { Audit, AuditDecision, AuditedSkill } from '../types.ts';
import { describeAuditPush } from './team.ts';

export const SEVERITY_WORDS: Readonly<Record<Severity, string>> = { error: 'Fix', warning: 'Decide', note: 'Note' };

export function splitDecisions({ decisions }: Audit): Record<'toMake' | 'notes', AuditDecision[]> {
  return { toMake: decisions.filter(needsDecision), notes: decisions.filter((each) => !needsDecision(each)) };
}

export function auditHeadline(audit: Audit): string {
  const { toMake } = splitDecisions(audit);
  if (toMake.length > 0) return `${pluralize(toMake.length, 'decision')} to make`;
  return audit.usage.observed.from === null ? 'No history to audit yet' : 'Nothing needs a decision';
}

function describeChanges({ findings, previousAt, resolved }: Audit): string {
  if (previousAt === null) return 'This is the first audit.';
  const fresh = findings.filter(({ isNew }) => isNew).length;
  const news = [fresh > 0 ? pluralize(fresh, 'new finding') : 'nothing new', resolved > 0 && `${resolved} gone`];
  return `Since the audit of ${formatLocalDate(previousAt)}: ${news.filter(Boolean).join(', ')}.`;
}

export function describeAuditScope(audit: Audit): string {
  return [describeCoverage(audit), describeAuditPush(audit), describeChanges(audit)].filter(Boolean).join(' ');
}

function describeCoverage({ usage, skills }: Audit): string {
  const { from, to, sessions } = usage.observed;
  const installed = pluralize(allListedSkills(usage).length, 'installed skill');
  if (from === null || to === null)
    return `It found ${installed}, and no session of Claude Code in ${usage.transcripts}.`;
  const assessed = skills.filter(({ assessment }) => assessment !== null).length;
  const breadth = usage.team
    ? `their use on ${pluralize(usage.team.machines, 'machine')}`
    : pluralize(sessions, 'session');
  return `It covers ${installed} and ${breadth} from ${formatLocalDate(from)} to ${formatLocalDate(to)}, with ${pluralize(assessed, 'assessment')}.`;
}

export function formatPaidBy(payers: readonly string[]): string {
  return payers.length > 0 ? `, paid by ${payers.join(' and by ')}` : '';
}

export function describeAuditSpending({ spending: { spentUsd, leftUsd, weeklyUsd, payers }, madeUp }: Audit): string {
  if (madeUp) return "No model was called: the battle's trials are made up too.";
  if (weeklyUsd === 0) return 'No model was called, since budget.weeklyUsd is not set.';
  return `${spentUsd > 0 ? `It spent ${formatUsd(spentUsd)}` : 'It spent nothing'} of the ${formatUsd(spentUsd + leftUsd)} available from this week's ${formatUsd(weeklyUsd)}${formatPaidBy(payers)}.`;
}

export function describeListingTokens({ usage }: Audit): string {
  const idle = sumListingTokens([...usage.dead, ...usage.stale]);
  return `Listing the skills adds up to about ${pluralize(sumListingTokens(allListedSkills(usage)), 'token')} to a session, ${idle.toLocaleString('en')} of them for dead and stale skills.`;
}

/** Empty where nothing is new, and in a first audit, where everything is. */
export function formatNewLabel({ previousAt }: Audit, { newCount, findings }: AuditDecision): string {
  if (previousAt === null || newCount === 0) return '';
  return newCount === findings.length ? 'New' : `${newCount} new`;
}

/** Tells skills of the same name apart. */
export function describeSkillLocation(audit: Audit, { path, project }: AuditedSkill): string {
  if (path === null) return 'not installed';
  return project === null ? '' : shortenHomePaths(audit, project);
}

export function formatPassRate(rate: number | null | undefined): string {
  return typeof rate === 'number' ? `${rate}%` : '–';
}

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
export const formatCompactNumber: (count: number) => string = COMPACT.format;
