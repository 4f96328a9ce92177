import { type Command, InvalidArgumentError } from 'commander';
import { PERIOD_HINT, type Period, parsePeriodTime } from '../../core/base/time.ts';

function parseTime(value: string, end: keyof Period): number {
  const time = parsePeriodTime(value, end);
  if (time === null) throw new InvalidArgumentError(PERIOD_HINT);
  return time;
}

/** Adds `--since` and `--until`. `what` is what they limit, such as "only runs". */
export function addPeriodFlags(command: Command, what: string): Command {
  return command
    .option('--since <when>', `${what} from this date (2026-03-22) or this long ago (30d, 6w)`, (value) =>
      parseTime(value, 'since'),
    )
    .option('--until <when>', `${what} up to and including this date`, (value) => parseTime(value, 'until'));
}
