import type { Incident } from './incident.ts';

function isSameEvent(found: Incident, judged: Incident): boolean {
  if (found.byUser && judged.byUser && found.quote !== '' && judged.quote.includes(found.quote)) return true;
  if (found.kind === judged.kind && found.source?.line && found.source.line === judged.source?.line) return true;
  const isAboutReply = judged.kind === 'false-claim' || judged.kind === 'step-skipped';
  return found.step === judged.step && found.kind !== 'redone' && !isAboutReply;
}

function withOpinion(found: Incident, judged: Incident): Incident {
  const { opinion } = judged;
  if (opinion === undefined) return found;
  const setsLine = found.source === null && opinion.fault === 'text';
  // A call that failed did fail, whatever the judge says. Only the user's words are open to another reading.
  const isExcused = opinion.fault === 'change-of-mind' && (found.byUser || found.kind === 'interrupted');
  return {
    ...found,
    trouble: !isExcused && (found.trouble || judged.trouble),
    ...(judged.trouble && !found.trouble && { judged: true }),
    ...(setsLine && { source: judged.source }),
    opinion: { ...opinion, gaveLine: setsLine && opinion.gaveLine },
  };
}

/** What the rules found, with what a judge found. An event that both found appears once, with the judge's opinion. */
export function mergeJudgedIncidents(byRules: readonly Incident[], byJudge: readonly Incident[]): Incident[] {
  const merged = byRules.map((found) => {
    const judged = byJudge.find((each) => isSameEvent(found, each));
    return judged ? withOpinion(found, judged) : found;
  });
  const added = byJudge.filter((judged) => !byRules.some((found) => isSameEvent(found, judged)));
  return [...merged, ...added].sort((a, b) => a.step - b.step);
}
