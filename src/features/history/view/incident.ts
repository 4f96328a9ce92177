import { describeOpinion, INCIDENT_KINDS, type Incident } from '../../../core/domain/incident.ts';
import { toSingleLine } from '../../../core/text/terminal.ts';

const SUBJECT_LENGTH = 60;

/** What happened, without its quote. */
export function describeIncident({ kind, subject, guessed, own, judged }: Incident): string {
  const what = guessed ? 'the model guessed an address, and it was wrong' : INCIDENT_KINDS[kind];
  const isNamed = subject !== null && kind !== 'rejected' && kind !== 'misfit';
  return `${what}${isNamed ? ` (${toSingleLine(subject, SUBJECT_LENGTH)})` : ''}${own ? '' : ', in a skill that it loaded'}${judged ? ' (judged)' : ''}`;
}

/** The first incident of each cause that is trouble. The user's words are never left out. */
export function listTroubles(incidents: readonly Incident[]): Incident[] {
  const troubles = incidents.filter(({ trouble }) => trouble);
  return troubles.filter((each) => each.byUser || troubles.find(({ cause }) => cause === each.cause) === each);
}

/** What happened, with the user's words whole, or with the line that shows it. */
export function quoteIncident(incident: Incident, outputLength: number): string {
  const { quote, byUser } = incident;
  const shown = byUser ? `"${toSingleLine(quote)}"` : toSingleLine(quote, outputLength);
  const opinion = incident.opinion ? ` [${describeOpinion(incident.opinion)}]` : '';
  return `${describeIncident(incident)}${quote === '' ? '' : `: ${shown}`}${opinion}`;
}
