import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalDate } from '../../../core/base/time.ts';
import type { KnownDecline } from '../../../core/domain/decline.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import type { Diagnosis, FixTest, Problem, ProblemEvidence, ProblemPlace } from '../../../core/domain/problem.ts';
import { toSingleLine } from '../../../core/text/terminal.ts';

/** The user's own words are worth more room than a tool's output. */
const MAX_USER_QUOTE = 400;
const MAX_OUTPUT_QUOTE = 160;
const MAX_LINE = 160;

/** "In 3 of 5 runs, from 2026-03-01 to 2026-03-22". */
export function describeFrequency({ executions, of, firstAt, lastAt, judged }: Problem, stored: number): string {
  const [first, last] = [formatLocalDate(firstAt), formatLocalDate(lastAt)];
  const runs = `${executions.length} of ${pluralize(of, 'run')}${of < stored ? (judged ? ' that a judge read' : ' with this text') : ''}`;
  return `In ${of === 1 && stored === 1 ? 'its only run' : runs}, ${first === last ? `on ${first}` : `from ${first} to ${last}`}`;
}

/** "In a test on 2026-03-01, 2 of 3 trials passed and 1 failed." */
export function describeFixTest({ at, passed, failed, of }: FixTest): string {
  const ungraded = of - passed - failed;
  const counts = Object.entries({ passed, failed, 'could not be graded': ungraded })
    .filter(([, count]) => count > 0)
    .map(([outcome, count], index) => `${count}${index === 0 ? ` of ${pluralize(of, 'trial')}` : ''} ${outcome}`);
  return `In a test on ${formatLocalDate(at)}, ${new Intl.ListFormat('en-GB').format(counts)}.`;
}

function describeEdit({ fixedAt, fixTest, places, cleanRuns }: Problem): string {
  if (fixedAt === null) return `${places.length > 0 ? 'The text' : 'The skill'} has been edited since.`;
  const applied = `A fix was applied on ${formatLocalDate(fixedAt)}`;
  if (fixTest)
    return `${applied}. ${describeFixTest(fixTest)}${cleanRuns === 0 ? ' No real run has tried it yet.' : ''}`;
  return `${applied}${cleanRuns === 0 ? ', and is untested' : ''}.`;
}

/** How near it is to being gone. Null for an open problem that the latest run showed. */
export function describeProgress(problem: Problem): string | null {
  const { status, edited, fixedAt, cleanRuns, cleanRunsNeeded } = problem;
  if (status === 'open' && fixedAt !== null) return `It came back after the fix of ${formatLocalDate(fixedAt)}.`;
  const notSeen = `Not seen in ${pluralize(cleanRuns, 'run')} since${edited ? ' the edit' : ''}.`;
  if (status !== 'edited') return cleanRuns > 0 ? notSeen : null;
  const left = pluralize(cleanRunsNeeded - cleanRuns, cleanRuns > 0 ? 'more run' : 'run');
  return `${describeEdit(problem)} It counts as gone after ${left} ${problem.judged ? 'in which a judge does not find it' : 'without it'}.`;
}

/** The line at fault. A long one keeps its start, and the part that the problem is about. */
export function quoteLine({ text }: ProblemPlace, { evidence }: Problem): string {
  const line = toSingleLine(text ?? '');
  const subject = evidence[0]?.subject;
  const end = subject && line.includes(subject) ? line.indexOf(subject) + subject.length : 0;
  if (end <= MAX_LINE) return toSingleLine(line, MAX_LINE);
  return `${toSingleLine(line, MAX_LINE / 2)} ${line.slice(end - MAX_LINE / 2, end)}${end < line.length ? '…' : ''}`;
}

/** "/skills/x/SKILL.md:9". A stored revision has no frontmatter, so its lines count from below that. */
export function formatPlace({ file, line, revision }: ProblemPlace): string {
  if (revision === null || line === null) return line === null ? file : `${file}:${line}`;
  return `Revision ${revision}, line ${line}`;
}

/** The quote alone. Empty when there is none. */
export function formatQuote({ quote, byUser }: Pick<ProblemEvidence, 'quote' | 'byUser'>): string {
  const text = toSingleLine(quote, byUser ? MAX_USER_QUOTE : MAX_OUTPUT_QUOTE);
  return byUser && text !== '' ? `You said: "${text}"` : text;
}

/** The runs to quote: several where the user spoke, since each time the words differ, and else only the latest. */
export function pickQuotes({ evidence }: Problem, limit: number): ProblemEvidence[] {
  const spoken = evidence.filter(({ byUser, quote }) => byUser && quote !== '');
  return spoken.length > 0 ? spoken.slice(0, limit) : evidence.slice(0, 1);
}

export function formatEvidence(evidence: ProblemEvidence): string {
  const quote = formatQuote(evidence);
  if (quote === '') return `Last in run ${shortId(evidence.execution)}`;
  return `Run ${shortId(evidence.execution)}${evidence.byUser ? `, ${quote.replace('You', 'you')}` : `: ${quote}`}`;
}

export function describeKnownDecline({ skill, assessedAt }: KnownDecline): string {
  return `${toSingleLine(skill)} has got worse on its suite, as assessed on ${formatLocalDate(assessedAt)}.`;
}

/** "2 open, 1 gone". Empty when there are no problems. */
export function countProblems({ problems }: Pick<Diagnosis, 'problems'>): string {
  return (['open', 'edited', 'gone'] as const)
    .map((status) => ({ status, count: problems.filter((problem) => problem.status === status).length }))
    .flatMap(({ status, count }) => (count > 0 ? `${count} ${status}` : []))
    .join(', ');
}
