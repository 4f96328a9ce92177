import { pluralize } from '../../../core/base/strings.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { colorize, displayPath, type Terminal, toSingleLine } from '../../../core/text/terminal.ts';
import { describeTrialFolder, describeTrialPermissions, formatLabelledLines } from '../../battle/view/plan.ts';
import type { OptimizationPlan } from '../run.ts';
import { optimizationTitle, taskNoun } from './format.ts';

type Line = [string, string];

function trialLines(terminal: Terminal, { battle, optimization }: OptimizationPlan): Line[] {
  if (battle === null)
    return [['Each in', `${displayPath(terminal, optimization.project)}, read-only, among your other skills`]];
  return [
    ['Each in', `${describeTrialFolder(terminal, battle)}, for at most ${optimization.settings.timeoutMs / 1000} s`],
    ...describeTrialPermissions(battle),
  ];
}

function costLines({ optimization, reviser, judge, payer, least, most, capUsd }: OptimizationPlan): Line[] {
  const who = (model: OptimizationPlan['reviser']): string =>
    model.name + (model.payer && model.payer !== payer ? `, paid by ${model.payer}` : '');
  const paid = optimization.costUsd > 0 ? ` Of that, ${formatUsd(optimization.costUsd)} is paid for already.` : '';
  const isShort = least.usd - optimization.costUsd > capUsd;
  const advice = isShort ? ': it will likely stop early, and can be resumed. Raise the cap with --budget' : '';
  const [best, worst] = [least, most].map(({ usd, calls }) => `${formatUsd(usd)} (${pluralize(calls, 'trial')})`);
  return [
    ['Reviser', who(reviser)],
    ['Judge', judge ? who(judge) : 'none, so only checks and scripted questions count'],
    ...(payer === null ? [] : [['Paid by', payer] satisfies Line]),
    ['Estimate', `from ${best} if one round settles it, up to ${worst}.${paid}`],
    ['Cap', formatUsd(capUsd) + advice],
  ];
}

export function renderOptimizationPlan(terminal: Terminal, plan: OptimizationPlan): string {
  const { optimization } = plan;
  const { settings, split, learnedFrom } = optimization;
  const { rounds, variants, repeats, target, model } = settings;
  const training = pluralize(split.training.length, taskNoun(optimization));
  const limits = `up to ${pluralize(rounds, 'round')} of ${pluralize(variants, 'variant')}`;
  const heldOut = split.heldOut.map((task) => toSingleLine(task, 60));
  const lines: Line[] = [
    ['Learns on', `${training} and ${pluralize(learnedFrom.length, 'real run')}`],
    ['Holds out', heldOut.join(optimization.part === 'body' ? ', ' : ' | ')],
    ['Search', `${limits}, ${pluralize(repeats, 'repeat')} each, until it gains ${target} points`],
    ['Model', model],
    ...trialLines(terminal, plan),
    ...costLines(plan),
  ];
  const title = colorize(terminal, 'bold', toSingleLine(`Plan to optimise ${optimizationTitle(optimization)}`));
  return [title, ...formatLabelledLines(terminal, lines)].join('\n');
}

export function optimizationPlanJson(plan: OptimizationPlan): object {
  const { least, most, capUsd, payer, reviser, judge, obstacle, warnings } = plan;
  return { least, most, capUsd, payer, reviser, judge, obstacle, warnings };
}
