import { formatCommand, pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate, wholeDaysBetween } from '../../../core/base/time.ts';
import { needsDecision } from '../../../core/domain/finding.ts';
import { FINDING_KINDS, type FindingKind, type Severity } from '../../../core/domain/finding-kinds.ts';
import { INCIDENT_KINDS, type IncidentKind } from '../../../core/domain/incident.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { shortenHomePaths } from '../../../core/text/terminal.ts';
import type { Audit, RankedFinding, SkillRow } from '../types.ts';
import { describeAuditPush } from './team.ts';

const SILENT_DAYS = 7;
const MAX_GONE_NAMES = 3;

export const SEVERITY_WORDS: Readonly<Record<Severity, string>> = { error: 'Fix', warning: 'Decide', note: 'Note' };

export function auditHeadline({ decisions, usage }: Audit): string {
  const toMake = decisions.filter(needsDecision);
  const current = toMake.filter(({ folded }) => !folded).length;
  if (current > 0) return `${pluralize(current, 'decision')} to make`;
  if (toMake.length > 0) return 'Nothing new to decide';
  return usage.observed.from === null ? 'No history to audit yet' : 'Nothing needs a decision';
}

/** Null while sessions keep coming. The user may just have been away, so this is no finding. */
export function describeSilence({ usage: { observed }, at }: Audit): string | null {
  if (observed.to === null || wholeDaysBetween(observed.to, at) <= SILENT_DAYS) return null;
  return `No session has been recorded since ${formatLocalDate(observed.to)}, ${wholeDaysBetween(observed.to, at)} days ago. If you have used Claude Code since, recording has stopped: run skill-health doctor.`;
}

/** Notes come and go by chance, so only what needs a decision is counted. */
function describeChanges({ findings, previousAt, resolved, dismissed, at }: Audit): string {
  const hidden = dismissed.length > 0 ? ` ${pluralize(dismissed.length, 'finding is', 'findings are')} dismissed.` : '';
  if (previousAt === null) return `This is the first audit.${hidden}`;
  const toMake = findings.filter(needsDecision);
  const fresh = toMake.filter(({ isNew }) => isNew).length;
  const worse = toMake.filter(({ isNew, worseAt }) => !isNew && worseAt === at).length;
  const gone = resolved.filter(({ kind }) => FINDING_KINDS[kind as FindingKind]?.severity !== 'note');
  const names = listSomeNames([...new Set(gone.flatMap(({ skill }) => skill ?? []))], MAX_GONE_NAMES);
  const news = [
    fresh > 0 ? pluralize(fresh, 'new finding') : 'nothing new',
    worse > 0 && `${worse} worse`,
    gone.length > 0 && `${gone.length} gone${names && ` (${names})`}`,
  ];
  return `Since the audit of ${formatLocalDate(previousAt)}: ${news.filter(Boolean).join(', ')}.${hidden}`;
}

export function describeAuditScope(audit: Audit): string {
  return [describeCoverage(audit), describeAuditPush(audit), describeChanges(audit)].filter(Boolean).join(' ');
}

function describeCoverage({ usage, rows }: Audit): string {
  const { from, to, sessions } = usage.observed;
  const others = rows.filter(({ path }) => path === null).length;
  const installed = pluralize(rows.length - others, 'installed skill');
  if (from === null || to === null)
    return `It found ${installed}, and no session of Claude Code in ${usage.transcripts}.`;
  const breadth = usage.team
    ? `their use on ${pluralize(usage.team.machines, 'machine')}`
    : pluralize(sessions, 'session');
  return `It covers ${installed}${others > 0 ? `, ${pluralize(others, 'other')} that ran,` : ''} and ${breadth} from ${formatLocalDate(from)} to ${formatLocalDate(to)}.`;
}

export function formatPaidBy(payers: readonly string[]): string {
  return payers.length > 0 ? `, paid by ${payers.join(' and by ')}` : '';
}

export function describeAuditSpending({ spending: { spentUsd, leftUsd, weeklyUsd, payers }, madeUp }: Audit): string {
  if (madeUp) return "No model was called: the battle's trials are made up too.";
  if (weeklyUsd === 0) return 'No model was called, since budget.weeklyUsd is not set.';
  return `${spentUsd > 0 ? `It spent ${formatUsd(spentUsd)}` : 'It spent nothing'} of the ${formatUsd(spentUsd + leftUsd)} available from this week's ${formatUsd(weeklyUsd)}${formatPaidBy(payers)}.`;
}

/** Empty for what is old, and in a first audit, where everything is new. */
export function formatAgeLabel({ previousAt }: Audit, findings: readonly RankedFinding[]): string {
  if (previousAt === null) return '';
  const worse = findings.filter(({ age }) => age === 'worse').length;
  const fresh = findings.filter(({ isNew, age }) => isNew && age !== 'worse').length;
  if (fresh === findings.length) return 'New';
  if (worse === findings.length) return 'Worse';
  return [fresh > 0 && `${fresh} new`, worse > 0 && `${worse} worse`].filter(Boolean).join(', ');
}

/** "a, b and 3 more". */
export function listSomeNames(names: readonly string[], limit: number): string {
  return `${names.slice(0, limit).join(', ')}${names.length > limit ? ` and ${names.length - limit} more` : ''}`;
}

/** A report speaks to the user whose runs these are. */
export function describeIncidentKind(kind: IncidentKind): string {
  return INCIDENT_KINDS[kind].replace(/^the user/, 'you');
}

/** For below its own title. */
export function messageAfterTitle({ title, message }: RankedFinding): string {
  return title && message.startsWith(`${title}. `) ? message.slice(title.length + 2) : message;
}

export function formatDismissCommand({ key }: RankedFinding): string {
  return formatCommand('dismiss', shortId(key));
}

/** Tells skills of the same name apart. */
export function describeSkillLocation(audit: Audit, { project }: SkillRow): string {
  return project === null ? '' : shortenHomePaths(audit, project);
}
