import { pluralize } from '../../../core/base/strings.ts';
import { describePeriod, formatLocalDate, isInPeriod } from '../../../core/base/time.ts';
import { findOutlierRun } from '../../../core/domain/cost-summary.ts';
import { needsDecision } from '../../../core/domain/finding.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import type { Problem } from '../../../core/domain/problem.ts';
import { sum } from '../../../core/stats/sum.ts';
import { describeFixTest, describeProgress, formatQuote } from '../../diagnose/view/problem-wording.ts';
import type { Audit, AuditDecision, AuditedSkill, AuditTopic } from '../types.ts';
import { describeIncidentKind, listSomeNames } from './wording.ts';

const [MAX_PROGRESS, MAX_TROUBLE, MAX_COSTS, MAX_NAMES] = [5, 3, 3, 5];

/** Something to read, which needs no decision. */
export interface NewsSection {
  readonly title: string;
  readonly lead: string | null;
  readonly items: readonly { readonly skill: string; readonly text: string }[];
}

/** What every form of the report says, in its order. */
export interface AuditOutline {
  readonly main: readonly (AuditDecision | NewsSection)[];
  readonly notes: readonly AuditDecision[];
  /** One-line remarks on unused skills that need no decision. */
  readonly remarks: readonly string[];
  readonly older: readonly AuditDecision[];
}

export const isDecision = (part: AuditDecision | NewsSection): part is AuditDecision => 'findings' in part;

function describeChange(problem: Problem): string {
  const { status, edited, title, cleanRuns, cleanRunsNeeded, fixTest } = problem;
  if (status === 'gone')
    return `${edited ? 'An edit fixed this' : 'Gone with no edit'}: ${title}. ${describeProgress(problem)}`;
  return `Edited, and not yet known to be fixed: ${title}. That takes ${pluralize(cleanRunsNeeded, 'run')} without it, and there ${cleanRuns === 1 ? 'is' : 'are'} ${cleanRuns || 'none'} so far.${fixTest ? ` ${describeFixTest(fixTest)}` : ''}`;
}

function progressSection({ progress }: Audit): NewsSection[] {
  if (progress.length === 0) return [];
  const items = progress.slice(0, MAX_PROGRESS).map(({ skill, problem }) => ({ skill, text: describeChange(problem) }));
  const lead =
    progress.length > MAX_PROGRESS ? `${MAX_PROGRESS} of ${progress.length}. The JSON report has them all.` : null;
  return [{ title: 'What changed after earlier problems', lead, items }];
}

/** Trouble that has happened only once is no problem yet, but the user's own words are worth a reminder. */
function troubleSection({ skills, periods }: Audit): NewsSection[] {
  const all = skills
    .flatMap(({ name, diagnosis }) => (diagnosis?.otherTrouble ?? []).map((each) => ({ ...each, skill: name })))
    .filter(({ at }) => isInPeriod(at, periods.news))
    .sort((a, b) => Number(b.byUser && b.quote !== '') - Number(a.byUser && a.quote !== '') || b.at - a.at);
  if (all.length === 0) return [];
  const items = all.slice(0, MAX_TROUBLE).map((each) => ({
    skill: each.skill,
    text: `In run ${shortId(each.execution)} of ${formatLocalDate(each.at)}, ${describeIncidentKind(each.kind)}. ${formatQuote(each)}`.trim(),
  }));
  const lead =
    all.length > MAX_TROUBLE ? `${MAX_TROUBLE} of the latest. To list them all: skill-health history --trouble` : null;
  return [{ title: 'Other trouble', lead, items }];
}

function describeSkillCost({ news: { cost } }: AuditedSkill): string {
  const outlier = findOutlierRun(cost);
  const total = `${formatUsd(cost.totalUsd ?? 0)} in ${pluralize(cost.runs, 'run')}`;
  return outlier ? `${total}, of which ${formatUsd(outlier.usd)} in run ${shortId(outlier.execution)}` : total;
}

function moneySection({ skills, periods, usage }: Audit): NewsSection[] {
  if (usage.observed.from === null) return [];
  const totals = skills.map(({ news }) => news);
  const runs = sum(totals.map(({ cost }) => cost.runs));
  const when = describePeriod(periods.news) || 'in the whole history';
  const title = 'Where the money went';
  if (runs === 0) return [{ title, lead: `No run of a skill is stored ${when}.`, items: [] }];
  const priced = skills.filter(({ news }) => news.cost.totalUsd !== null);
  const usd = ({ news }: AuditedSkill): number => news.cost.totalUsd ?? 0;
  const unpriced = sum(totals.map(({ cost }) => cost.unpricedRuns));
  const isLow = unpriced > 0 || totals.some(({ cost }) => cost.lowOutputRuns > 0);
  const prices = totals.some(({ cost }) => cost.ownPrices) ? 'your prices' : 'list price';
  const troubled = sum(totals.map((each) => each.troubled));
  const price = `cost ${isLow ? 'at least ' : ''}${formatUsd(sum(priced.map(usd)))} at ${prices}`;
  const lead = [
    `${pluralize(runs, 'run')} ${when}${priced.length > 0 ? ` ${price}` : ''}. ${troubled || 'None'} had trouble.`,
    unpriced > 0 && `No price is known for ${pluralize(unpriced, 'run')}.`,
  ];
  const costliest = priced.toSorted((a, b) => usd(b) - usd(a)).slice(0, MAX_COSTS);
  const items = costliest.map((skill) => ({ skill: skill.name, text: describeSkillCost(skill) }));
  return [{ title, lead: lead.filter(Boolean).join(' '), items }];
}

function listRemarks({ decisions, rows, usage }: Audit): string[] {
  const young = decisions.find(({ kind, folded }) => kind === 'too-new' && !folded)?.findings ?? [];
  const idle = new Set(usage.idlePlugins.map(({ plugin }) => plugin));
  const deadPaths = new Set(rows.flatMap(({ status, path }) => (status === 'dead' || status === 'stale' ? path : [])));
  const tied = [...usage.dead, ...usage.stale].filter(
    ({ scope, owner, path }) => scope === 'plugin' && !idle.has(owner) && deadPaths.has(path),
  );
  const hasList = decisions.some(({ isSwitchOff, folded }) => isSwitchOff && !folded);
  return [
    hasList &&
      tied.length > 0 &&
      `Not on the list: ${pluralize(tied.length, 'unused skill')} of plugins that have been used (${listSomeNames([...new Set(tied.map(({ owner }) => owner))], MAX_NAMES)}). Only a whole plugin can be switched off.`,
    young.length > 0 &&
      `${pluralize(young.length, 'unused skill is', 'unused skills are')} too new to judge: ${listSomeNames(
        young.flatMap(({ skill }) => skill ?? []),
        MAX_NAMES,
      )}.`,
  ].flatMap((remark) => remark || []);
}

export function outlineAudit(audit: Audit): AuditOutline {
  const decisions = audit.decisions.filter(({ kind }) => kind !== 'too-new');
  const current = decisions.filter(({ folded }) => !folded);
  const about = (topic: AuditTopic): AuditDecision[] =>
    current.filter((each) => needsDecision(each) && each.topic === topic);
  return {
    main: [
      ...about('recording'),
      ...about('runs'),
      ...progressSection(audit),
      ...about('missed'),
      ...troubleSection(audit),
      ...moneySection(audit),
      ...about('housekeeping'),
    ],
    notes: current.filter((each) => !needsDecision(each)),
    remarks: listRemarks(audit),
    older: decisions.filter(({ folded }) => folded),
  };
}
