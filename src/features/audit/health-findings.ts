import { command, counted } from '../../core/base/wording.ts';
import type { AssessedAssertion, Assessment, AssessmentFindingKind } from '../../core/domain/assessment.ts';
import { shortId } from '../../core/domain/invocation.ts';
import { FROM_TRIAGE, isCabinetMember } from '../../core/domain/triage.ts';
import { BASELINE } from '../../core/domain/trial.ts';
import { oneLine } from '../../core/text/terminal.ts';
import { describeDecline } from '../assess/view/decline.ts';
import { nextStepFor } from '../assess/view/escalation.ts';
import type { Examination } from './examine.ts';
import type { Found } from './finding.ts';
import type { Subject } from './subject.ts';

const MAX_EVIDENCE = 3;
const MAX_GROUNDS = 240;
const CORRECTED: readonly AssessmentFindingKind[] = ['corrected', 'memory-correction', 'reverted-commit'];
const UNGRADED: readonly AssessmentFindingKind[] = ['budget-reached', 'judge-unavailable', 'grading-errors'];

type Told = Omit<Found, 'skill' | 'path' | 'uses'>;

function firstUnmet({ evidence }: AssessedAssertion): AssessedAssertion['evidence'][number] | undefined {
  return evidence.find(({ outcome }) => outcome === 'unmet');
}

/** The latest failure of each of these assertions. */
function evidenceOf(assertions: readonly AssessedAssertion[]): string[] {
  const lines = assertions.flatMap((assertion) => {
    const unmet = firstUnmet(assertion);
    if (!unmet) return [];
    const grounds = oneLine(`${unmet.reason}${unmet.quote ? ` "${unmet.quote}"` : ''}`, MAX_GROUNDS);
    return unmet.execution === FROM_TRIAGE ? grounds : `Run ${shortId(unmet.execution)}, "${assertion.id}": ${grounds}`;
  });
  return lines.slice(0, MAX_EVIDENCE);
}

function confirmedDecline(assessment: Assessment, subject: Subject): Told {
  const { declines, assertions, revision, installedRevision } = assessment;
  const [first, ...others] = declines.toSorted((a, b) => a.since.met / a.since.graded - b.since.met / b.since.graded);
  const also = others.map(({ assertion, since }) => `"${assertion}" (${since.met} of ${since.graded})`);
  const isEdited = revision !== null && installedRevision !== null && revision !== installedRevision;
  const toClear = Math.max(...declines.map(({ runsToClear }) => runsToClear));
  const sentences = [
    first && describeDecline(first, { showPaths: true }),
    also.length > 0 && `Also down: ${also.join(', ')}.`,
    (isEdited || assessment.health === 'healthy') &&
      `${isEdited ? 'It has been edited since' : 'Its latest runs are healthy'}, and the alarm clears after ${counted(toClear, 'more good run')} in a row.`,
  ];
  const evidence = evidenceOf(assertions.filter(({ id }) => declines.some(({ assertion }) => assertion === id)));
  return {
    kind: 'confirmed-decline',
    message: sentences.filter(Boolean).join(' '),
    action: subject.assess,
    evidence: evidence.length > 0 ? evidence : [`Failed runs: ${first?.failing.map(shortId).join(' ')}`],
  };
}

/** At most one, the gravest. */
function aboutRuns(assessment: Assessment, subject: Subject): Told | null {
  const { alarm, passRate, sampled } = assessment;
  if (alarm === 'confirmed') return confirmedDecline(assessment, subject);
  const unmet = assessment.assertions.filter((each) => (firstUnmet(each)?.execution ?? FROM_TRIAGE) !== FROM_TRIAGE);
  const shares = (some: readonly AssessedAssertion[]): string =>
    some.map(({ id, met, unmet: missed }) => `"${id}" held in ${met} of ${met + missed}`).join(', ');
  const critical = unmet.filter((each) => each.critical);
  const run = critical[0] && firstUnmet(critical[0])?.execution;
  if (run) {
    const message = `In the sampled runs, ${shares(critical)}.`;
    const action = command('show', shortId(run));
    return { kind: 'critical-unmet', message, action, evidence: evidenceOf(critical), identity: run };
  }
  const failed = unmet.filter(({ verdict }) => verdict === 'fail');
  if (alarm === 'none' && failed.length === 0) return null;
  const shown = failed.length > 0 ? failed : unmet;
  return {
    kind: failed.length > 0 ? 'failing' : 'suspected-decline',
    message: `The pass rate is ${passRate}% over ${counted(sampled, 'run')}: ${shares(shown)}.`,
    action: subject.assess,
    evidence: evidenceOf(shown),
  };
}

/** A battle is the way to settle a confirmed decline. Otherwise it is news only once the skill has lost it. */
function withBattle(told: Told | null, { battle }: Assessment, unqueued: string | undefined): Told | null {
  if (told && unqueued) return { ...told, evidence: [...told.evidence, `No battle was queued. ${unqueued}`] };
  if (!told || !battle) return told;
  const { id, status, winner, beatCurrent } = battle;
  const isLost = status === 'done' && beatCurrent.length > 0;
  if (told.kind !== 'confirmed-decline' && !isLost) return told;
  const { message, action } = nextStepFor(battle);
  const named = (name: string): string => (name === BASELINE.name ? 'using no skill' : name);
  const loss =
    winner === null
      ? `In a battle it did clearly worse than ${beatCurrent.map(named).join(' and ')}.`
      : `A battle was won by ${named(winner)}.`;
  const settled = isLost ? command('battle', '--resume', id) : null;
  return {
    kind: told.kind === 'confirmed-decline' ? told.kind : 'battle-result',
    message: isLost ? `${told.message} ${loss}` : told.message,
    action: action ?? settled ?? told.action,
    evidence: [...told.evidence, isLost ? `Battle report: ${battle.report}` : message],
    identity: status === 'done' ? id : undefined,
  };
}

/** People also interrupt a run that is going well, so one now and then is left to `assess`. */
function* aboutInterruptions({ sample }: Assessment): Iterable<Told> {
  const runs = sample.filter(({ ended }) => ended === 'interrupted').map(({ execution }) => shortId(execution));
  if (runs.length < Math.max(2, sample.length / 2)) return;
  yield {
    kind: 'interrupted',
    message: `You interrupted ${runs.length} of ${counted(sample.length, 'sampled run')}.`,
    action: command('show', ...runs.slice(0, 1)),
    evidence: [`Interrupted runs: ${runs.join(' ')}`],
  };
}

function* aboutAssessment(assessment: Assessment, subject: Subject, unqueued: string | undefined): Iterable<Told> {
  const ofRuns = withBattle(aboutRuns(assessment, subject), assessment, unqueued);
  if (ofRuns) yield ofRuns;
  yield* aboutInterruptions(assessment);
  const action = subject.assess;
  const triaged = assessment.assertions.filter((each) => firstUnmet(each)?.execution === FROM_TRIAGE);
  for (const { kind, message } of assessment.findings) {
    if (kind === 'miscalibrated' || kind === 'duplicate-findings') {
      yield { kind, message, action, evidence: evidenceOf(triaged) };
    }
    if (kind === 'log-unwritten') yield { kind, message, action, evidence: [`Pass rate: ${assessment.passRate}%`] };
  }
  const [correction, ...more] = assessment.findings.filter(({ kind }) => CORRECTED.includes(kind));
  if (correction) {
    const evidence = more.map(({ message }) => message);
    yield { kind: 'corrected', message: correction.message, action: correction.action ?? action, evidence };
  }
  // A shipped suite's judged assertions are an offer. Only those that the user wrote are missed.
  const isOwn = assessment.suite.origin === 'skill' || assessment.suite.origin === 'state';
  const ungraded = assessment.findings.find(({ kind }) => UNGRADED.includes(kind));
  if (ungraded && (isOwn || ungraded.kind !== 'budget-reached')) {
    const missed = assessment.assertions.filter(({ errors }) => errors > 0).map(({ id }) => `"${id}"`);
    yield { kind: 'unjudged', message: ungraded.message, action, evidence: [`Ungraded: ${missed.join(', ')}`] };
  }
}

/** `membersRan` is how many cabinet members have run lately. */
export function healthFindings(examination: Examination, subject: Subject, membersRan: number): Found[] {
  const { assessment, failure, activity, name, path } = examination;
  const told: Told[] = assessment ? [...aboutAssessment(assessment, subject, examination.unqueued)] : [];
  const [action, evidence] = [subject.assess, [`${path}`]];
  if (failure) told.push({ ...failure, action, evidence });
  if (isCabinetMember(name) && activity.recent === 0 && membersRan > 0) {
    const message = `It has no run in the last 30 days, in which ${counted(membersRan, 'other member')} ran.`;
    told.push({ kind: 'never-activated', message, action, evidence });
  }
  return told.map((each) => ({ ...subject.about, ...each }));
}
