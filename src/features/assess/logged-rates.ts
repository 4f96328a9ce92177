import { formatLocalDate } from '../../core/base/time.ts';
import type { AssessmentRecord, LoggedRate } from '../../core/domain/assessment.ts';
import { healthFromPassRate } from '../../core/domain/verdict.ts';

/** Entries written by hand may use any dash after the date, and may put the rate in bold or on a later line. */
const DATE_HEADING = /^#{2,4} \D{0,80}(\d{4})[-/.](\d\d?)[-/.](\d\d?)\b/;
const PASS_RATE = /pass[ -]rate[\s:*_=~]{0,9}(?:(\d{1,3}(?:[.,]\d+)?)\s?%|\(?(\d{1,3}) ?\/ ?(\d{1,3}))/i;

function parseEntryRate(entry: string): LoggedRate[] {
  const [, year, month = '', day = ''] = DATE_HEADING.exec(entry) ?? [];
  const [, percent, passed, testable] = PASS_RATE.exec(entry) ?? [];
  const passRate = Math.round(percent ? Number(percent.replace(',', '.')) : (100 * Number(passed)) / Number(testable));
  if (year === undefined || !(passRate <= 100)) return [];
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return [{ day: date, passRate, health: healthFromPassRate(passRate), byHand: !entry.includes('<!-- assessment ') }];
}

/** The pass rates in these logs that match no stored assessment, oldest first. */
export function findUnstoredRates(logs: readonly string[], stored: readonly AssessmentRecord[]): LoggedRate[] {
  const rates = logs.flatMap((log) => log.split(/^(?=#{1,4} )/m)).flatMap(parseEntryRate);
  if (rates.length === 0) return [];
  const known = stored
    .toSorted((a, b) => a.at - b.at)
    .map(({ at, passRate }) => ({ day: formatLocalDate(at), passRate }));
  // An assessment may be logged days after it was first stored.
  const isStored = ({ day, passRate }: LoggedRate): boolean =>
    known.some((each, index) => each.passRate === passRate && each.day <= day && day <= (known[index + 1]?.day ?? day));
  return rates.filter((rate) => rate.byHand || !isStored(rate)).sort((a, b) => a.day.localeCompare(b.day));
}
