import { pluralize } from '../../../core/base/strings.ts';
import type { BattlePlan } from '../../../core/domain/battle.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { flattenChecks } from '../../../core/domain/suite.ts';
import type { EstimateBasis } from '../../../core/domain/trial.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';

const LABEL_WIDTH = 10;
const ESTIMATE_SOURCES: Readonly<Record<EstimateBasis['from'], string>> = {
  trials: 'what earlier trials cost',
  runs: "the tokens of the skill's real runs",
  guess: 'a guess at a short task, with no earlier trial or run to go by',
};

export function formatLabelledLines(terminal: Terminal, lines: readonly (readonly [string, string])[]): string[] {
  return lines.map(([label, text]) =>
    wrapText(terminal, text, `  ${label.padEnd(LABEL_WIDTH)}`, ' '.repeat(LABEL_WIDTH + 2)),
  );
}

export function describeTrialFolder(terminal: Terminal, { checkout }: BattlePlan): string {
  return checkout
    ? `a worktree of ${displayPath(terminal, checkout.root)} at ${checkout.commit.slice(0, 8)}`
    : 'an empty folder, since there is no git commit to start from';
}

export function describeTrialPermissions({ tasks, battle }: BattlePlan): [string, string][] {
  const listed = (commands: readonly string[]): string =>
    [...new Set(commands)].map((one) => toSingleLine(one)).join('; ');
  const allowed = listed(tasks.flatMap(({ commands }) => commands));
  const checks = tasks.flatMap(({ assertions }) => assertions).flatMap(({ when, check }) => [when, check]);
  const run = listed(checks.flatMap(flattenChecks).flatMap((check) => ('run' in check ? check.run : [])));
  const tools = ['read and edit files in that folder', ...battle.settings.tools.map((tool) => `use ${tool}`)];
  const may = [...tools, 'and run read-only commands'];
  const also = allowed && `. With your rights and no sandbox, it may also run: ${allowed}`;
  const setup = listed(tasks.flatMap((task) => task.setup ?? []));
  const files = listed(tasks.flatMap((task) => task.files ?? []));
  return [
    ...(files ? [['Files', `copied into that folder: ${files}`] as [string, string]] : []),
    ...(setup
      ? [['Setup', `run before each trial, with your rights and no sandbox: ${setup}`] as [string, string]]
      : []),
    ['It may', may.join(', ') + also],
    ...(run ? [['Checks', `tried first, and run after each trial: ${run}`] as [string, string]] : []),
  ];
}

function describeCosts({ toRun, toJudge, payer, judge, capUsd, estimateBasis }: BattlePlan): [string, string][] {
  const total = toRun.usd + toJudge.usd;
  const otherPayer = judge?.payer && judge.payer !== payer ? `, paid by ${judge.payer}` : '';
  const parts = toJudge.calls > 0 ? ` (${formatUsd(toRun.usd)} for trials, ${formatUsd(toJudge.usd)} for judging)` : '';
  const short = total > capUsd ? ': it may stop early, and can be resumed. Raise the cap with --budget' : '';
  return [
    ['Judge', judge ? `${judge.name}${otherPayer}` : 'none, so only checks are scored'],
    ...(payer === null ? [] : [['Paid by', payer] as [string, string]]),
    ['Estimate', `${formatUsd(total)}${parts}, cap ${formatUsd(capUsd)}${short}`],
    ...(estimateBasis
      ? [
          [
            'Based on',
            `${ESTIMATE_SOURCES[estimateBasis.from]}, at the prices of ${estimateBasis.models.join(', ')}`,
          ] as [string, string],
        ]
      : []),
  ];
}

export function renderBattlePlan(terminal: Terminal, plan: BattlePlan, title: string = 'Battle plan'): string {
  const { battle, tasks, trials, toRun, detectableGap, repeatsNeeded } = plan;
  const { contenders, settings, suiteFile, problem } = battle;
  const factors = [
    pluralize(contenders.length, 'contender'),
    pluralize(tasks.length, 'task'),
    pluralize(settings.repeats, 'repeat'),
    ...(settings.models.length > 1 ? [pluralize(settings.models.length, 'model')] : []),
  ];
  const stored = trials > toRun.calls ? `, of which ${trials - toRun.calls} ran before and cost nothing` : '';
  const planned = contenders.length * tasks.length * settings.repeats * settings.models.length;
  const unneeded = trials < planned ? '. They settle it, so no more will run' : '';
  const early = plan.mayStopEarly ? '. Fewer run once the result is clear' : unneeded;
  const from = suiteFile === null ? '' : `, from ${displayPath(terminal, suiteFile)}`;
  const pinned = tasks.some(({ commit }) => commit !== null) ? ", or at a task's own commit" : '';
  const lines: [string, string][] = [
    ['Tasks', `${tasks.map(({ id }) => toSingleLine(id)).join(', ')}${from}`],
    ['Trials', `${factors.join(' × ')} = ${planned}${stored}${early}`],
    ['Model', settings.models.join(', ')],
    ['Each in', `${describeTrialFolder(terminal, plan)}${pinned}, for at most ${settings.timeoutMs / 1000} s`],
    ...describeTrialPermissions(plan),
    ...describeCosts(plan),
  ];
  if (detectableGap !== null) {
    lines.push([
      'Detects',
      `a gap of about ${detectableGap} points or more, even if criteria fail together. More tasks or --repeats find a smaller one`,
    ]);
  }
  if (settings.pairwise)
    lines.push(['Pairwise', "with no winner, the judge compares the two leaders' work, blind and in both orders"]);
  const tooSmall = `This plan can detect nothing: with so few trials, even winning them all could be chance. It needs --repeats ${repeatsNeeded}, or more tasks.`;
  const rows = contenders.map(({ name, source }) => [name, displayPath(terminal, source)]);
  return [
    ...(repeatsNeeded === null ? [] : [colorize(terminal, 'yellow', wrapText(terminal, tooSmall)), '']),
    colorize(terminal, 'bold', title),
    ...(problem === null ? [] : [wrapText(terminal, problem)]),
    formatTable(terminal, [{ title: 'Contender' }, { title: 'From' }], rows),
    '',
    ...formatLabelledLines(terminal, lines),
  ].join('\n');
}
