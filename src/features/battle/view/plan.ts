import { counted } from '../../../core/base/strings.ts';
import type { BattlePlan } from '../../../core/domain/battle.ts';
import { usd } from '../../../core/domain/model-call.ts';
import { checksIn } from '../../../core/domain/suite.ts';
import { table } from '../../../core/text/table.ts';
import { oneLine, paint, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';

const LABEL_WIDTH = 10;

export function labelledLines(terminal: Terminal, lines: readonly (readonly [string, string])[]): string[] {
  return lines.map(([label, text]) =>
    wrap(terminal, text, `  ${label.padEnd(LABEL_WIDTH)}`, ' '.repeat(LABEL_WIDTH + 2)),
  );
}

export function placeOf(terminal: Terminal, { checkout }: BattlePlan): string {
  return checkout
    ? `a worktree of ${shownPath(terminal, checkout.root)} at ${checkout.commit.slice(0, 8)}`
    : 'an empty folder, since there is no git commit to start from';
}

export function commandLines({ tasks, battle }: BattlePlan): [string, string][] {
  const listed = (commands: readonly string[]): string => [...new Set(commands)].map((one) => oneLine(one)).join('; ');
  const allowed = listed(tasks.flatMap(({ commands }) => commands));
  const checks = tasks.flatMap(({ assertions }) => assertions).flatMap(({ when, check }) => [when, check]);
  const run = listed(checks.flatMap(checksIn).flatMap((check) => ('run' in check ? check.run : [])));
  const tools = ['read and edit files in that folder', ...battle.settings.tools.map((tool) => `use ${tool}`)];
  const may = [...tools, 'and run read-only commands'];
  const also = allowed && `. With your rights and no sandbox, it may also run: ${allowed}`;
  return [
    ['It may', may.join(', ') + also],
    ...(run ? [['Checks', `run after each trial: ${run}`] as [string, string]] : []),
  ];
}

function describeCosts({ toRun, toJudge, payer, judge, capUsd }: BattlePlan): [string, string][] {
  const total = toRun.usd + toJudge.usd;
  const otherPayer = judge?.payer && judge.payer !== payer ? `, paid by ${judge.payer}` : '';
  const parts = toJudge.calls > 0 ? ` (${usd(toRun.usd)} for trials, ${usd(toJudge.usd)} for judging)` : '';
  const short = total > capUsd ? ': it may stop early, and can be resumed. Raise the cap with --budget' : '';
  return [
    ['Judge', judge ? `${judge.name}${otherPayer}` : 'none, so only checks are scored'],
    ...(payer === null ? [] : [['Paid by', payer] as [string, string]]),
    ['Estimate', `${usd(total)}${parts}, cap ${usd(capUsd)}${short}`],
  ];
}

export function renderPlan(terminal: Terminal, plan: BattlePlan): string {
  const { battle, tasks, trials, toRun, detectableGap } = plan;
  const { contenders, settings, suiteFile, problem } = battle;
  const factors = [
    counted(contenders.length, 'contender'),
    counted(tasks.length, 'task'),
    counted(settings.repeats, 'repeat'),
    ...(settings.models.length > 1 ? [counted(settings.models.length, 'model')] : []),
  ];
  const stored = trials > toRun.calls ? `, of which ${trials - toRun.calls} ran before and cost nothing` : '';
  const from = suiteFile === null ? '' : `, from ${shownPath(terminal, suiteFile)}`;
  const pinned = tasks.some(({ commit }) => commit !== null) ? ", or at a task's own commit" : '';
  const lines: [string, string][] = [
    ['Tasks', `${tasks.map(({ id }) => oneLine(id)).join(', ')}${from}`],
    ['Trials', `${factors.join(' × ')} = ${trials}${stored}`],
    ['Model', settings.models.join(', ')],
    ['Each in', `${placeOf(terminal, plan)}${pinned}, for at most ${settings.timeoutMs / 1000} s`],
    ...commandLines(plan),
    ...describeCosts(plan),
    [
      'Detects',
      detectableGap === null
        ? 'nothing: too few trials for any result to name a winner. Add tasks, or raise --repeats'
        : `a gap of about ${detectableGap} points or more. More tasks or --repeats find a smaller one`,
    ],
  ];
  const rows = contenders.map(({ name, source }) => [name, shownPath(terminal, source)]);
  return [
    paint(terminal, 'bold', 'Battle plan'),
    ...(problem === null ? [] : [wrap(terminal, problem)]),
    table(terminal, [{ title: 'Contender' }, { title: 'From' }], rows),
    '',
    ...labelledLines(terminal, lines),
  ].join('\n');
}
