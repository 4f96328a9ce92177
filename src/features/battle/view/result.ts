import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalTime } from '../../../core/base/time.ts';
import {
  type BattleSummary,
  type ContenderStanding,
  type EarlyStop,
  MAX_REPEATS,
  type TierResult,
} from '../../../core/domain/battle.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { BASELINE } from '../../../core/domain/trial.ts';
import { NOT_MEASURED } from '../../../core/text/format-rate.ts';
import { formatTable, type TableColumn } from '../../../core/text/table.ts';
import { colorize, displayPath, type Terminal, wrapText } from '../../../core/text/terminal.ts';
import { describePairwise } from './pairwise.ts';

function scoreGap(one: ContenderStanding | undefined, other: ContenderStanding | undefined): number {
  return (one?.score ?? 0) - (other?.score ?? 0);
}

/** The battle's status or result, in a sentence or two. */
export function formatBattleVerdict({ status, outcome, stop }: BattleSummary): string {
  const [first, second] = outcome.standings;
  if (status === 'needs-tasks') return 'It waits for a confirmed task.';
  if (status === 'queued') return 'It has not run yet.';
  if (status === 'withdrawn') return 'It was withdrawn.';
  if (status === 'stopped') return `It is not finished, so there is no winner yet. ${stop?.message ?? ''}`.trim();
  const gap = pluralize(scoreGap(first, second), 'point');
  if (outcome.winner !== null)
    return `Winner: ${outcome.winner}, ${gap} ahead of ${second?.name}, which is beyond chance.`;
  if (second?.score === null) return `No clear winner. No trial of ${second.name} could be scored.`;
  return scoreGap(first, second) === 0
    ? `No clear winner. The scores of ${first?.name} and ${second?.name} are the same.`
    : `No clear winner. The lead of ${first?.name} over ${second?.name}, ${gap}, could be chance.`;
}

export function describeEarlyStop({ why, repeats }: EarlyStop, planned: number): string {
  const reason = why === 'decided' ? 'the result was clear' : 'the rest were unlikely to show a difference';
  return `It stopped after ${repeats} of ${planned} repeats, since ${reason}. Give --repeats ${planned} to run them all.`;
}

/** How a battle that is done came to its end, if there is more to say than its verdict. */
function listEndingNotes({ outcome: { stoppedEarly, pairwise }, settings }: BattleSummary): string[] {
  return [
    ...(stoppedEarly ? [describeEarlyStop(stoppedEarly, settings.repeats)] : []),
    ...(pairwise ? [describePairwise(pairwise)] : []),
  ];
}

/** What to do about a battle that is done. */
export function formatBattleAdvice({ id, outcome, settings }: BattleSummary): string {
  const { standings, winner, repeatsToTell, beatCurrent } = outcome;
  const baseline = standings.find(({ name }) => name === BASELINE.name);
  if (winner === BASELINE.name) return 'Claude did these tasks best with no skill. Rewrite the skill, or retire it.';
  if (winner !== null) {
    return `Use ${winner}${baseline ? `: it scored ${pluralize(scoreGap(standings[0], baseline), 'point')} more than no skill` : ''}.`;
  }
  if (beatCurrent.length > 0) {
    return `The current text is clearly worse than ${beatCurrent.join(' and ')}. Fix it, replace it or retire it.`;
  }
  if (standings.every(({ score }) => score === 0)) {
    return 'Every contender scored zero, so suspect the tasks: read why their checks failed in the report, and see that each has the "setup", "files" and "commands" that it needs.';
  }
  const preferred = outcome.pairwise?.preferred;
  if (preferred === BASELINE.name)
    return 'The judge preferred the work done with no skill. Rewrite the skill, or retire it.';
  if (preferred)
    return `The scores do not settle it. If you agree with the judge's reasons in the report, use ${preferred}.`;
  const mayCompare = !settings.pairwise && settings.judging.judge !== 'none';
  const compare = mayCompare
    ? ` Or have the judge compare their work: skill-health battle --resume ${id} --pairwise`
    : '';
  const helpful = standings.filter(({ beatsBaseline }) => beatsBaseline).map(({ name }) => name);
  const against =
    helpful.length > 0
      ? `Clearly better than no skill: ${helpful.join(', ')}.`
      : 'No skill was clearly better than having none.';
  const toTell =
    repeatsToTell === null
      ? `Even ${MAX_REPEATS} repeats would not tell the leaders apart: add harder tasks, on which they would differ.${compare}`
      : `If the gap is real, about ${repeatsToTell} repeats would show it: skill-health battle --resume ${id} --repeats ${repeatsToTell}`;
  return baseline ? `${against} ${toTell}` : toTell;
}

export function formatScoreInterval({ score, interval }: ContenderStanding): string {
  return score === null ? '-' : interval.join(' to ');
}

/** A row for each contender and a column for each model. */
export function buildTierGrid(tiers: readonly TierResult[]): { titles: string[]; rows: string[][] } {
  const names = [...new Set(tiers.map(({ contender }) => contender))];
  const cell = ({ passRate, target }: TierResult): string => {
    if (passRate === null) return NOT_MEASURED;
    return target === null ? `${passRate}%` : `${passRate}%, ${passRate >= target ? 'meets it' : 'below it'}`;
  };
  const resultsFor = (name: string | undefined): TierResult[] => tiers.filter(({ contender }) => contender === name);
  const models = resultsFor(names[0]).map(({ model, target }) => (target ? `${model} (target ${target}%)` : model));
  return { titles: ['Pass rate', ...models], rows: names.map((name) => [name, ...resultsFor(name).map(cell)]) };
}

export function renderBattle(terminal: Terminal, battle: BattleSummary): string {
  const { id, status, outcome, settings, costUsd, report } = battle;
  const numberColumns = ['Score', '95% interval', 'Trials', 'Failed'].map(
    (title): TableColumn => ({ title, align: 'right' }),
  );
  const scores = outcome.standings.map((one) =>
    [one.name, one.score ?? '-', formatScoreInterval(one), one.trials, one.failed].map(String),
  );
  const { titles, rows } = buildTierGrid(outcome.tiers);
  const tierColumns = titles.map((title) => ({ title }));
  const done = status === 'done';
  const resume = `Finished trials are kept. Continue with: skill-health battle --resume ${id}`;
  return [
    colorize(terminal, 'bold', `Battle ${id}: ${status}, ${formatUsd(costUsd)} spent`),
    formatTable(terminal, [{ title: 'Contender' }, ...numberColumns], scores),
    done && settings.models.length > 1 && formatTable(terminal, tierColumns, rows),
    colorize(terminal, outcome.winner === null ? 'yellow' : 'green', wrapText(terminal, formatBattleVerdict(battle))),
    done &&
      [...listEndingNotes(battle), formatBattleAdvice(battle), ...outcome.caveats]
        .map((line) => wrapText(terminal, line))
        .join('\n'),
    status === 'stopped' && resume,
    report !== null && `Report: ${displayPath(terminal, report)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function renderBattleList(terminal: Terminal, battles: readonly BattleSummary[]): string {
  if (battles.length === 0) return 'No battles yet. Start one with skill-health battle <skill>, or skill-health pick.';
  const rows = battles.map(({ id, createdAt, status, outcome, costUsd }) => [
    id,
    status,
    outcome.standings.map(({ name }) => name).join(', '),
    outcome.winner ?? (status === 'done' ? 'none clear' : ''),
    formatLocalTime(createdAt),
    formatUsd(costUsd),
  ]);
  const columns = ['Id', 'Status', 'Contenders', 'Winner'].map((title) => ({ title }));
  const extras = ['Created', 'Cost'].map((title) => ({ title, optional: true }));
  return `${formatTable(terminal, [...columns, ...extras], rows)}\n\nRun, continue or show one with: skill-health battle --resume ID`;
}
