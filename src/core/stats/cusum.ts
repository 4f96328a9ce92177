/** Evidence, in natural logs, that confirms a decline: about 8,000 to 1. */
const RAISE_AT = 9;
/** Evidence that clears one: about 1,000 to 1, which takes 11 good runs in a row. */
const CLEAR_AT = 7;
/**
 * After a decline, an assertion is assumed to pass at this fraction of its `expect`: 50% for the usual 95%. A fixed 50% would be too
 * near an `expect` of 60% to tell the two apart in hundreds of runs.
 */
const DECLINED_SHARE = 0.5 / 0.95;

/** An alarm that is on. Positions are indexes into the list of runs. */
export interface RaisedAlarm {
  /** The first run of the bad streak that raised it. */
  readonly began: number;
  /** The run at which the evidence reached the threshold. */
  readonly confirmed: number;
  /** How many more good runs in a row would clear it. */
  readonly runsToClear: number;
}

/**
 * Watches whether one assertion held, over runs in time order, with a Bernoulli CUSUM. Once the alarm is raised the
 * same test runs in reverse from zero, so a long bad streak takes no longer to clear than a short one.
 */
export function runCusum(held: readonly boolean[], expect: number): RaisedAlarm | null {
  const passEvidence = -Math.log(DECLINED_SHARE);
  const failEvidence = Math.log((1 - expect * DECLINED_SHARE) / (1 - expect));
  let evidence = 0;
  let began = 0;
  let confirmed: number | null = null;
  for (let run = 0; run < held.length; run++) {
    const forDecline = held[run] ? -passEvidence : failEvidence;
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
