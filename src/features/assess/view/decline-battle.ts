import type { DeclineBattle } from '../../../core/domain/decline-battle.ts';
import type { Finding } from '../../../core/domain/finding.ts';
import { colorize, displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';

function describeResult({ winner, beatCurrent }: DeclineBattle): string {
  if (winner !== null) return `Winner: ${winner}`;
  const loss =
    beatCurrent.length > 0 ? `, but the current text is clearly worse than ${beatCurrent.join(' and ')}` : '';
  return `No clear winner${loss}`;
}

function describeStatus(battle: DeclineBattle): string {
  const { status, tasksFile, report } = battle;
  if (status === 'queued') return 'is queued, and has cost nothing so far.';
  if (status === 'stopped') return 'has stopped part-way. Results that were paid for are saved.';
  if (status === 'withdrawn') return 'was withdrawn.';
  if (status === 'done') return `is done. ${describeResult(battle)}. Report: ${report}`;
  return tasksFile === null
    ? "needs tasks, and no failed run could be drafted into one. Add a confirmed task to the skill's suite, and assess it again."
    : `needs tasks. Some were drafted from the runs that failed. Check them, and set "confirmed: true" on those that may be replayed, in ${tasksFile}`;
}

/** Describes the state of a decline's battle. */
export function describeDeclineBattle(battle: DeclineBattle): Pick<Finding, 'message' | 'action'> {
  const { id, status, contenders, obstacle } = battle;
  const state = `Battle ${id} (${contenders.join(', ')}) ${describeStatus(battle)}`;
  return {
    message: obstacle === null ? state : `${state}\n${obstacle}`,
    action: status === 'done' || status === 'withdrawn' ? null : `skill-health battle --resume ${id}`,
  };
}

export function renderDeclineBattle(terminal: Terminal, battle: DeclineBattle): string {
  const { message, action } = describeDeclineBattle(battle);
  // A path is printed whole, so that it can be copied.
  const path = battle.tasksFile ?? battle.report;
  const [before = '', after = ''] = path === null ? [message] : message.split(path);
  return [
    colorize(terminal, 'bold', 'Battle'),
    wrapText(terminal, before.replace(/^Battle /, ''), '  '),
    path !== null && message.includes(path) && `    ${displayPath(terminal, path)}`,
    after.trim() && wrapText(terminal, after.trim(), '  '),
    action &&
      `  ${battle.status === 'needs-tasks' ? 'Then run' : 'Run'}: ${colorize(terminal, 'cyan', toSingleLine(action))}`,
  ]
    .filter(Boolean)
    .join('\n');
}
