import { pluralize } from '../../../core/base/strings.ts';
import {
  type AssertionTransition,
  type ConfirmationResult,
  findUnprovenText,
  MIN_GAIN,
  type Optimization,
  promotedText,
  SCORE_NAMES,
  type Scorecard,
  SHOULD_NOT_TRIGGER_ID,
  SHOULD_TRIGGER_ID,
  TRANSITION_KINDS,
  type TriedVariant,
} from '../../../core/domain/optimization.ts';
import { NOT_MEASURED } from '../../../core/text/format-rate.ts';
import { meanScore } from '../../battle/statistics.ts';
import { formatRewrites } from './patch.ts';

const SHOWN_SCORES = ['overall', ...SCORE_NAMES] as const;
const SCORE_TITLES: Readonly<Record<keyof Scorecard, string>> = {
  overall: 'Overall',
  passRate: 'Pass rate',
  accuracy: 'Accuracy',
  completeness: 'Completeness',
  conciseness: 'Conciseness',
  toolEfficiency: 'Tool efficiency',
  consistency: 'Consistency',
};

/** A small gain keeps one decimal, so that 4.9 is not shown as the 5 points needed. */
export function formatGain(points: number): string {
  const shown = Math.abs(points) < MIN_GAIN ? Math.trunc(10 * points) / 10 : Math.round(points);
  return `${shown > 0 ? '+' : ''}${shown}`;
}

function formatScore(score: number | null): string {
  return score === null ? NOT_MEASURED : `${Math.round(score)}`;
}

export function taskNoun({ part }: Optimization): string {
  return part === 'body' ? 'task' : 'prompt';
}

export function optimizationTitle({ skill, part }: Optimization): string {
  return part === 'body' ? skill : `the description of ${skill}`;
}

/** One row per score: its title, the original's value and the variant's value. */
export function confirmationRows({ part }: Optimization, confirmation: ConfirmationResult): string[][] {
  const { before, after, transitions } = confirmation;
  const row = (title: string, ...scores: (number | null)[]): string[] => [title, ...scores.map(formatScore)];
  const scoreRow = (name: keyof Scorecard): string[] => row(SCORE_TITLES[name], before[name], after[name]);
  if (part === 'body') return SHOWN_SCORES.map(scoreRow);
  const rateRow = (title: string, id: string): string[] => {
    const own = transitions.filter(({ assertion }) => assertion === id);
    return row(title, meanScore([own.map((each) => each.before)]), meanScore([own.map((each) => each.after)]));
  };
  return [
    scoreRow('overall'),
    rateRow('Fires when it should', SHOULD_TRIGGER_ID),
    rateRow('Quiet when it should be', SHOULD_NOT_TRIGGER_ID),
    scoreRow('consistency'),
  ];
}

export function formatScorecard(scores: Scorecard): string {
  const measured = SHOWN_SCORES.filter((name) => scores[name] !== null);
  return measured.map((name) => `${SCORE_TITLES[name].toLowerCase()} ${formatScore(scores[name])}`).join(', ');
}

export function formatVariantOutcome({ fate, causes }: TriedVariant): string {
  return {
    accepted: 'accepted',
    invalid: `not run: ${causes.join(', ')}`,
    'no-gain': `short of the ${MIN_GAIN} points needed`,
    'less-correct': 'got less right',
    outscored: 'another did better',
    critical: `newly fails ${causes.join(', ')}`,
    regressed: `held out, broke ${causes.join(', ')}`,
  }[fate];
}

export function formatTransitionCounts(transitions: readonly AssertionTransition[]): string {
  return TRANSITION_KINDS.map(
    (change) => `${transitions.filter((each) => each.change === change).length} ${change.replace('-', ' ')}`,
  ).join(', ');
}

export function formatSearchEnd({ ended, rounds, settings }: Optimization): string {
  if (ended === null) return `The search stopped after ${pluralize(rounds.length, 'round')}.`;
  return {
    target: `The search ended at its target of ${settings.target} points.`,
    rounds: `The search ended at its limit of ${pluralize(settings.rounds, 'round')}.`,
    stalled: 'The search ended after two rounds without progress.',
    'no-room': `The original is within ${MIN_GAIN} points of a perfect score in training, so there was no search.`,
  }[ended];
}

/** The result in one sentence. It never quotes a model or a transcript. */
export function formatOptimizationVerdict({ confirmation, status }: Optimization): string {
  if (status !== 'done') return 'Not finished.';
  if (confirmation === null) return 'Nothing promoted: no variant was accepted.';
  const { verdict, gain, interval, regressed } = confirmation;
  const measured = `${formatGain(gain)} points (95% interval ${interval.map(formatGain).join(' to ')})`;
  return {
    promoted: `Promoted: ${measured}.`,
    'too-small': `Nothing promoted: the best variant made ${measured}, and ${MIN_GAIN} are needed.`,
    'may-be-chance': `Nothing promoted: the best variant made ${measured}, which chance could explain.`,
    'less-correct': `Nothing promoted: the best variant made ${measured} and got less right.`,
    regressed: `Nothing promoted: the best variant made ${measured} and broke ${regressed.join(', ')}.`,
  }[verdict];
}

export function formatConfirmationSize(optimization: Optimization, { trials }: ConfirmationResult): string {
  const held = pluralize(optimization.split.heldOut.length, `held-out ${taskNoun(optimization)}`);
  return `${pluralize(trials, 'new trial')} of each text, on the ${held}`;
}

function formatDiffTo({ file, original, otherFiles = [] }: Optimization, text: string): string {
  const own = { file: file.split(/[/\\]/).at(-1) ?? file, before: original, after: text };
  return formatRewrites([own, ...otherFiles].filter(({ before, after }) => before !== after));
}

/** Empty when nothing was promoted. It applies with `patch -p1` in the file's folder. */
export function formatPromotedDiff(optimization: Optimization): string {
  const text = promotedText(optimization);
  return text === null ? '' : formatDiffTo(optimization, text);
}

/** The best edit of a finished search that promoted nothing. Null when every edit did harm or was not run. */
export function describeUnprovenEdit(
  optimization: Optimization,
): { readonly gain: number; readonly heading: string; readonly diff: string } | null {
  const found = optimization.status === 'done' && findUnprovenText(optimization);
  if (!found) return null;
  const basis = optimization.confirmation ? 'in the confirmation' : 'in training';
  const heading = `Best unproven edit: ${formatGain(found.gain)} points ${basis}. --apply will not write it.`;
  return { gain: found.gain, heading, diff: formatDiffTo(optimization, found.text) };
}

/** Leaves out the edits' labels: they could quote the user's history, and the log may be shared with the skill. */
export function formatLogLine(optimization: Optimization, event: 'result' | 'applied' | 'undone'): string {
  const { id, part, rounds, confirmation } = optimization;
  if (event !== 'result') return `\`${id}\` ${event}.`;
  const accepted = rounds.flat().flatMap(({ fate, dimension }) => (fate === 'accepted' ? dimension : []));
  const search = `${pluralize(rounds.flat().length, 'variant')} in ${pluralize(rounds.length, 'round')}`;
  return [
    `\`${id}\` ${part}: ${search}${accepted.length > 0 ? `, accepted ${accepted.join(' and ')}` : ''}.`,
    formatOptimizationVerdict(optimization).replace(/\s+/g, ' '),
    ...(confirmation ? [`From ${formatConfirmationSize(optimization, confirmation)}.`] : []),
  ].join(' ');
}
