import { findTool } from '../../../agents/registry/tools.ts';
import { counted, shortened } from '../../../core/base/wording.ts';
import type { Battle } from '../../../core/domain/battle.ts';
import { usd } from '../../../core/domain/model.ts';
import type { Task } from '../../../core/domain/suite.ts';
import { BASELINE } from '../../../core/domain/trial.ts';
import { type HardResult, isDecided } from '../../../core/domain/trial-score.ts';
import { markdownBlock, markdownTable, markdownText } from '../../../core/text/markdown.ts';
import { oneLine, shownPath } from '../../../core/text/terminal.ts';
import { type ScoredTrial, shareMet, trialsOf } from '../battle-outcome.ts';
import { meanScore } from '../comparison.ts';
import { adviceOn, intervalOf, tierGrid, verdictOf } from './battle.ts';
import { bullets, markdownPage, type ReportFacts } from './ground-truth.ts';

const STRONG_FROM = 80;
const WEAK_BELOW = 60;
const OUTPUT_LENGTH = 1500;

function average(values: readonly number[], digits: number = 0): string {
  return meanScore([values])?.toFixed(digits) ?? '-';
}

/** Each criterion with how often it held, best first. A rating of 1 to 5 is put on the same scale. */
function criteriaRanked(own: readonly ScoredTrial[]): { label: string; share: number }[] {
  const [hard, soft] = [own.flatMap((one) => one.hard), own.flatMap((one) => one.soft)];
  const ofHard = [...new Set(hard.map(({ text }) => text))].flatMap((text) => {
    const share = shareMet(hard.filter((result) => result.text === text));
    return share === null ? [] : { label: `${oneLine(text, 70)} (${share}%)`, share };
  });
  const ofSoft = [...new Set(soft.map(({ criterion }) => criterion))].map((name) => {
    const mean = meanScore([soft.filter(({ criterion }) => criterion === name).map(({ value }) => value)]) ?? 1;
    return { label: `${name} (${mean.toFixed(1)}/5)`, share: (mean - 1) * 25 };
  });
  return [...ofHard, ...ofSoft].sort((a, b) => b.share - a.share);
}

function strengths(own: readonly ScoredTrial[]): string {
  const strong = criteriaRanked(own).filter(({ share }) => share >= STRONG_FROM);
  return strong
    .slice(0, 2)
    .map(({ label }) => label)
    .join('; ');
}

function weaknesses(own: readonly ScoredTrial[]): string {
  const failures = own.flatMap(({ trial }) => trial.failure ?? []);
  const weak = criteriaRanked(own).filter(({ share }) => share < WEAK_BELOW);
  const failed = failures.length > 0 ? [`FAIL in ${counted(failures.length, 'trial')}: ${failures[0]}`] : [];
  return [
    ...failed,
    ...weak
      .reverse()
      .slice(0, 2)
      .map(({ label }) => label),
  ].join('; ');
}

function hardCell(results: readonly HardResult[]): string {
  return `${results.filter(({ outcome }) => outcome === 'met').length}/${results.filter(isDecided).length}`;
}

/** The middle trial stands for a contender better than its best or its worst. */
function sampleOf(name: string, own: readonly ScoredTrial[]): string[] {
  const middle = own.toSorted((a, b) => (a.score ?? 0) - (b.score ?? 0))[Math.floor((own.length - 1) / 2)];
  if (!middle) return [];
  const reply = middle.trial.execution.steps.findLast((step) => step.kind === 'say' && step.agent === undefined);
  const notes = [
    ...middle.hard.map(({ text, outcome, reason }) => `${text}: ${outcome}. ${reason}`),
    ...middle.soft.map(({ criterion, value, justification }) => `${criterion} ${value}/5: ${justification}`),
  ];
  return [
    `#### ${markdownText(name)}, its middle trial`,
    reply?.kind === 'say' ? markdownBlock(shortened(reply.text, OUTPUT_LENGTH)) : 'It gave no reply.',
    bullets(notes.map((note) => markdownText(oneLine(note, 500)))),
  ];
}

function taskSection(task: Task, number: number, names: readonly string[], scored: readonly ScoredTrial[]): string[] {
  const ofTask = scored.filter(({ spec }) => spec.task.id === task.id);
  const rows = names.map((name) => {
    const own = trialsOf(ofTask, name);
    const ratings = own.flatMap(({ soft }) => soft.map(({ value }) => value));
    const total = average(own.flatMap(({ score }) => score ?? []));
    const soft = ratings.length > 0 ? `${average(ratings, 1)}/5` : '-';
    return [name, hardCell(own.flatMap(({ hard }) => hard)), soft, total, weaknesses(own)];
  });
  return [
    `### Task ${number}: ${markdownText(task.id)}`,
    markdownBlock(task.prompt),
    markdownTable(['Skill', 'Hard', 'Soft', 'Total', 'Notes'], rows),
    ...names.flatMap((name) => sampleOf(name, trialsOf(ofTask, name))),
  ];
}

function statistics(name: string, own: readonly ScoredTrial[]): string[] {
  const runs = own.map(({ trial }) => trial.execution);
  const tools = runs.map(({ steps }) => steps.flatMap((step) => (step.kind === 'tool' ? step.name : [])));
  const searches = Object.entries({ 'the web': 'web', files: 'search' }).flatMap(([where, kind]) => {
    const count = tools.filter((used) => used.some((tool) => findTool(tool)?.kind === kind)).length;
    return count === 0 ? [] : `searched ${where} in ${count} of ${runs.length}`;
  });
  return [
    name,
    average(
      tools.map(({ length }) => length),
      1,
    ),
    `${average(
      runs.map(({ durationMs }) => durationMs / 1000),
      1,
    )} s`,
    average(runs.map(({ tokens }) => tokens.output)),
    usd(meanScore([own.map(({ trial }) => trial.costUsd)]) ?? 0),
    searches.join(', ') || 'no search',
  ];
}

export function battleReport(battle: Battle, scored: readonly ScoredTrial[], facts: ReportFacts): string {
  const { id, problem, contenders, settings, commit, outcome, costUsd } = battle;
  const { standings, winner } = outcome;
  const names = standings.map(({ name }) => name);
  const place = (source: string): string => shownPath({ width: 0, colour: false, home: facts.home }, source);
  const ran = [...new Set(scored.map(({ trial, spec }) => trial.execution.model ?? spec.model))];
  const heading = Object.entries({
    Date: facts.day,
    Problem: problem,
    'Skills tested': contenders.map(({ name, source }) => `${name} (${place(source)})`).join(', '),
    Tasks: `${facts.tasks.length}, with ${counted(settings.repeats, 'repeat')} on ${ran.join(', ')}`,
    Commit: commit?.slice(0, 8),
    Judge: facts.judge ?? 'none',
    Battle: `${id}, ${usd(costUsd)} spent`,
  }).flatMap(([label, value]) => (value ? `**${label}:** ${markdownText(value)}` : []));
  const summary = standings.map((one) => [
    `${1 + standings.filter(({ score }) => (score ?? -1) > (one.score ?? -1)).length}`,
    one.name,
    `${one.score ?? '-'}/100`,
    intervalOf(one),
    strengths(trialsOf(scored, one.name)),
    weaknesses(trialsOf(scored, one.name)),
  ]);
  const best = winner === null ? '' : strengths(trialsOf(scored, winner));
  const { titles, rows } = tierGrid(outcome.tiers);
  const stranger = contenders.some(({ name, installedAs }) => name === winner && name !== installedAs);
  return markdownPage([
    '# Skill Picker Report',
    bullets([...heading, `**Ground truth:** [${facts.truthFile}](${facts.truthFile})`]),
    '## Summary',
    markdownTable(['Rank', 'Skill', 'Score', '95% interval', 'Strengths', 'Weaknesses'], summary),
    markdownTable(titles, rows),
    winner === null ? '## No clear winner' : `## Winner: ${markdownText(winner)}`,
    markdownText(`${verdictOf(battle)}${best && ` It was strongest on: ${best}.`}`),
    '## Detailed Results',
    ...facts.tasks.flatMap((task, index) => taskSection(task, index + 1, names, scored)),
    '## Execution Stats',
    'Averages for one trial.',
    markdownTable(
      ['Skill', 'Tool Calls', 'Duration', 'Output Tokens', 'Cost', 'Search Behavior'],
      names.map((name) => statistics(name, trialsOf(scored, name))),
    ),
    '## Recommendation',
    markdownText(adviceOn(battle)),
    stranger && winner !== BASELINE.name && `To install it: \`skill-health battle --resume ${id} --install\``,
    bullets([
      ...outcome.caveats.map(markdownText),
      'The scores speak for these tasks. Each skill was loaded by name, so whether Claude would choose it was not tested.',
    ]),
  ]);
}
