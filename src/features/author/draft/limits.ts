import type { Execution } from '../../../core/domain/execution.ts';
import { type Assertion, flattenChecks } from '../../../core/domain/suite.ts';
import { median } from '../../../core/stats/median.ts';

const SPARE_FAILURES = 2;
const TOKENS_FACTOR = 2;
/** With fewer runs than this, none can be called usual. */
const MIN_RUNS = 3;

/** What the checks `errors` and `tokens` count. */
type Measures = Readonly<Record<'errors' | 'tokens', number>>;

function measure({ steps, tokens }: Execution): Measures {
  return { errors: steps.filter((step) => step.kind === 'tool' && step.failed).length, tokens: tokens.output };
}

/** Limits a little above the median run. One set from the worst run would let that very run pass. */
export function suggestLimits(runs: readonly Execution[]): Measures | null {
  if (runs.length < MIN_RUNS) return null;
  const usual = (key: keyof Measures): number => Math.floor(median(runs.map((run) => measure(run)[key])) ?? 0);
  return { errors: usual('errors') + SPARE_FAILURES, tokens: usual('tokens') * TOKENS_FACTOR };
}

/** Whether a limit lets the worst run pass, although that run is far from usual. */
export function allowsWorstRun({ check }: Assertion, runs: readonly Execution[]): boolean {
  const suggested = suggestLimits(runs);
  const isLoose = (key: keyof Measures, max: number): boolean => {
    const worst = Math.max(...runs.map((run) => measure(run)[key]));
    return suggested !== null && worst > suggested[key] && max >= worst;
  };
  return flattenChecks(check).some(
    (part) =>
      ('errors' in part && isLoose('errors', part.errors.max)) ||
      ('tokens' in part && isLoose('tokens', part.tokens.max)),
  );
}
