/** Evidence, in natural logs, that confirms a decline: about 8,000 to 1. */
const RAISE_AT = 9;
/** Evidence that clears one: about 1,000 to 1, which takes 11 good runs in a row. */
const CLEAR_AT = 7;
/**
 * After a decline, an assertion is assumed to pass at this fraction of its `expect`: 50% for the usual 95%. A fixed 50% would be too
 * near an `expect` of 60% to tell the two apart in hundreds of runs.
 */
const DECLINED_SHARE = 0.5 / 0.95;

/** An alarm that is on. Positions are indexes into the list of observations. */
export interface RaisedAlarm {
  /** The first of the bad observations that raised it. */
  readonly began: number;
  /** The observation at which the evidence reached the threshold. */
  readonly confirmed: number;
  /** How many more good observations in a row would clear it. */
  readonly runsToClear: number;
}

/**
 * Watches whether one assertion held, in time order, with a Bernoulli CUSUM. Once the alarm is raised the
 * same test runs in reverse from zero, so a long decline takes no longer to clear than a short one.
 * Each observation is the share of some runs in which it held. It weighs as one run, however alike those runs are.
 */
export function runCusum(held: readonly number[], expect: number): RaisedAlarm | null {
  const passEvidence = -Math.log(DECLINED_SHARE);
  const failEvidence = Math.log((1 - expect * DECLINED_SHARE) / (1 - expect));
  let evidence = 0;
  let began = 0;
  let confirmed: number | null = null;
  for (let run = 0; run < held.length; run++) {
    const share = held[run] ?? 0;
    const forDecline = (1 - share) * failEvidence - share * passEvidence;
    if (confirmed === null) {
      if (evidence === 0) began = run;
      evidence = Math.max(0, evidence + forDecline);
      if (evidence >= RAISE_AT) [confirmed, evidence] = [run, 0];
    } else {
      evidence = Math.max(0, evidence - forDecline);
      if (evidence >= CLEAR_AT) [confirmed, evidence] = [null, 0];
    }
  }
  return confirmed === null ? null : { began, confirmed, runsToClear: Math.ceil((CLEAR_AT - evidence) / passEvidence) };
}
