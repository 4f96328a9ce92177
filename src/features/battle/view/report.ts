import { findTool } from '../../../agents/registry/tools.ts';
import { pluralize, truncateMiddle } from '../../../core/base/strings.ts';
import type { Battle } from '../../../core/domain/battle.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import type { Task } from '../../../core/domain/suite.ts';
import { BASELINE } from '../../../core/domain/trial.ts';
import { type HardResult, isDecided } from '../../../core/domain/trial-score.ts';
import { markdownBlock, markdownTable, markdownText } from '../../../core/text/markdown.ts';
import { displayPath, toSingleLine } from '../../../core/text/terminal.ts';
import { filterByContender, percentMet, type ScoredTrial } from '../outcome.ts';
import type { JudgedPair } from '../pairwise.ts';
import { meanScore } from '../statistics.ts';
import { type BattleReportContext, markdownBullets, markdownPage } from './ground-truth.ts';
import { formatPairwiseSection } from './pairwise.ts';
import {
  buildTierGrid,
  describeEarlyStop,
  formatBattleAdvice,
  formatBattleVerdict,
  formatScoreInterval,
} from './result.ts';

const STRONG_FROM = 80;
const WEAK_BELOW = 60;
const OUTPUT_LENGTH = 1500;

function formatAverage(values: readonly number[], digits: number = 0): string {
  return meanScore([values])?.toFixed(digits) ?? '-';
}

/** Labels the two best or worst criteria with how often they held. A rating of 1 to 5 is put on the same scale. */
function listCriteria(own: readonly ScoredTrial[], end: 'strongest' | 'weakest'): string[] {
  const [hard, soft] = [own.flatMap((one) => one.hard), own.flatMap((one) => one.soft)];
  const ofHard = [...new Set(hard.map(({ text }) => text))].flatMap((text) => {
    const share = percentMet(hard.filter((result) => result.text === text));
    return share === null ? [] : { label: `${toSingleLine(text, 70)} (${share}%)`, share };
  });
  const ofSoft = [...new Set(soft.map(({ criterion }) => criterion))].map((name) => {
    const mean = meanScore([soft.filter(({ criterion }) => criterion === name).map(({ value }) => value)]) ?? 1;
    return { label: `${name} (${mean.toFixed(1)}/5)`, share: (mean - 1) * 25 };
  });
  const ranked = [...ofHard, ...ofSoft].sort((a, b) => b.share - a.share);
  const strong = ranked.filter(({ share }) => share >= STRONG_FROM);
  const weak = ranked.filter(({ share }) => share < WEAK_BELOW).reverse();
  return (end === 'strongest' ? strong : weak).slice(0, 2).map(({ label }) => label);
}

function formatWeaknesses(own: readonly ScoredTrial[]): string {
  const failures = own.flatMap(({ trial }) => trial.failure ?? []);
  const failed = failures.length > 0 ? [`FAIL in ${pluralize(failures.length, 'trial')}: ${failures[0]}`] : [];
  return [...failed, ...listCriteria(own, 'weakest')].join('; ');
}

function formatMetCount(results: readonly HardResult[]): string {
  return `${results.filter(({ outcome }) => outcome === 'met').length}/${results.filter(isDecided).length}`;
}

/** Shows the median trial, which is more typical of a contender than its best or worst. */
function formatMedianTrial(name: string, own: readonly ScoredTrial[]): string[] {
  const middle = own.toSorted((a, b) => (a.score ?? 0) - (b.score ?? 0))[Math.floor((own.length - 1) / 2)];
  if (!middle) return [];
  const reply = middle.trial.execution.steps.findLast((step) => step.kind === 'say' && step.agent === undefined);
  const notes = [
    ...middle.hard.map(({ text, outcome, reason }) => `${text}: ${outcome}. ${reason}`),
    ...middle.soft.map(({ criterion, value, justification }) => `${criterion} ${value}/5: ${justification}`),
  ];
  return [
    `#### ${markdownText(name)}, its median trial`,
    reply?.kind === 'say' ? markdownBlock(truncateMiddle(reply.text, OUTPUT_LENGTH)) : 'It gave no reply.',
    markdownBullets(notes.map((note) => markdownText(toSingleLine(note, 500)))),
  ];
}

function formatTaskSection(task: Task, index: number, names: string[], scored: readonly ScoredTrial[]): string[] {
  const ofTask = scored.filter(({ spec }) => spec.task.id === task.id);
  const rows = names.map((name) => {
    const own = filterByContender(ofTask, name);
    const ratings = own.flatMap(({ soft }) => soft.map(({ value }) => value));
    const total = formatAverage(own.flatMap(({ score }) => score ?? []));
    const soft = ratings.length > 0 ? `${formatAverage(ratings, 1)}/5` : '-';
    return [name, formatMetCount(own.flatMap(({ hard }) => hard)), soft, total, formatWeaknesses(own)];
  });
  return [
    `### Task ${index + 1}: ${markdownText(task.id)}`,
    markdownBlock(task.prompt),
    markdownTable(['Skill', 'Hard', 'Soft', 'Total', 'Notes'], rows),
    ...names.flatMap((name) => formatMedianTrial(name, filterByContender(ofTask, name))),
  ];
}

function buildStatsRow(name: string, own: readonly ScoredTrial[]): string[] {
  const runs = own.map(({ trial }) => trial.execution);
  const tools = runs.map(({ steps }) => steps.flatMap((step) => (step.kind === 'tool' ? step.name : [])));
  const searches = Object.entries({ 'the web': 'web', files: 'search' }).flatMap(([where, kind]) => {
    const count = tools.filter((used) => used.some((tool) => findTool(tool)?.kind === kind)).length;
    return count === 0 ? [] : `searched ${where} in ${count} of ${runs.length}`;
  });
  const callCounts = tools.map(({ length }) => length);
  const seconds = runs.map(({ durationMs }) => durationMs / 1000);
  return [
    name,
    formatAverage(callCounts, 1),
    `${formatAverage(seconds, 1)} s`,
    formatAverage(runs.map(({ tokens }) => tokens.output)),
    formatUsd(meanScore([own.map(({ trial }) => trial.costUsd)]) ?? 0),
    searches.join(', ') || 'no search',
  ];
}

export function renderBattleReport(
  battle: Battle,
  scored: readonly ScoredTrial[],
  context: BattleReportContext,
  pairs: readonly JudgedPair[] = [],
): string {
  const { id, problem, contenders, settings, commit, outcome, costUsd } = battle;
  const { standings, winner } = outcome;
  const names = standings.map(({ name }) => name);
  const place = (source: string): string => displayPath({ width: 0, colour: false, home: context.home }, source);
  const ran = [...new Set(scored.map(({ trial, spec }) => trial.execution.model ?? spec.model))];
  const heading = Object.entries({
    Date: context.day,
    Problem: problem,
    'Skills tested': contenders.map(({ name, source }) => `${name} (${place(source)})`).join(', '),
    Tasks: `${context.tasks.length}, with ${pluralize(outcome.stoppedEarly?.repeats ?? settings.repeats, 'repeat')} on ${ran.join(', ')}`,
    Commit: commit?.slice(0, 8),
    Judge: context.judge ?? 'none',
    Battle: `${id}, ${formatUsd(costUsd)} spent`,
  }).flatMap(([label, value]) => (value ? `**${label}:** ${markdownText(value)}` : []));
  const summary = standings.map((one) => [
    `${1 + standings.filter(({ score }) => (score ?? -1) > (one.score ?? -1)).length}`,
    one.name,
    `${one.score ?? '-'}/100`,
    formatScoreInterval(one),
    listCriteria(filterByContender(scored, one.name), 'strongest').join('; '),
    formatWeaknesses(filterByContender(scored, one.name)),
  ]);
  const best = winner === null ? '' : listCriteria(filterByContender(scored, winner), 'strongest').join('; ');
  const { titles, rows } = buildTierGrid(outcome.tiers);
  const isNotInstalled = contenders.some(({ name, installedAs }) => name === winner && name !== installedAs);
  return markdownPage([
    '# Skill Picker Report',
    markdownBullets([...heading, `**Ground truth:** [${context.truthFile}](${context.truthFile})`]),
    '## Summary',
    markdownTable(['Rank', 'Skill', 'Score', '95% interval', 'Strengths', 'Weaknesses'], summary),
    settings.models.length > 1 && markdownTable(titles, rows),
    winner === null ? '## No clear winner' : `## Winner: ${markdownText(winner)}`,
    markdownText(`${formatBattleVerdict(battle)}${best && ` It was strongest on: ${best}.`}`),
    outcome.stoppedEarly !== undefined && describeEarlyStop(outcome.stoppedEarly, settings.repeats),
    ...(outcome.pairwise ? formatPairwiseSection(outcome.pairwise, pairs) : []),
    '## Detailed Results',
    ...context.tasks.flatMap((task, index) => formatTaskSection(task, index, names, scored)),
    '## Execution Stats',
    'Averages for one trial.',
    markdownTable(
      ['Skill', 'Tool Calls', 'Duration', 'Output Tokens', 'Cost', 'Search Behavior'],
      names.map((name) => buildStatsRow(name, filterByContender(scored, name))),
    ),
    '## Recommendation',
    markdownText(formatBattleAdvice(battle)),
    isNotInstalled && winner !== BASELINE.name && `To install it: \`skill-health battle --resume ${id} --install\``,
    markdownBullets([
      ...outcome.caveats.map(markdownText),
      'The scores apply to these tasks only. Each skill was loaded by name, so whether Claude would choose it was not tested.',
    ]),
  ]);
}
