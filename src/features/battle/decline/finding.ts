import { formatCommand } from '../../../core/base/strings.ts';
import type { DeclineBattle } from '../../../core/domain/decline-battle.ts';
import type { Finding } from '../../../core/domain/finding.ts';
import { BASELINE } from '../../../core/domain/trial.ts';
import { describeDeclineBattle } from '../../assess/view/decline-battle.ts';

/** A lost battle is settled by installing its winner. Where using no skill won, the skill can go. */
function settleLostBattle({ id, winner }: DeclineBattle, retire: string): string {
  if (winner === BASELINE.name) return retire;
  return formatCommand('battle', '--resume', id, ...(winner === null ? [] : ['--install']));
}

/** Adds a skill's battle to the finding that caused it: always for a confirmed decline, else only once it is lost. */
export function addBattleToFinding(
  finding: Finding,
  battle: DeclineBattle | null,
  { retire, queueError }: { readonly retire: string; readonly queueError?: string },
): Finding {
  const { kind, evidence = [] } = finding;
  if (queueError) return { ...finding, evidence: [...evidence, `No battle was queued. ${queueError}`] };
  if (!battle) return finding;
  const { id, status, winner, beatCurrent } = battle;
  const isLost = status === 'done' && beatCurrent.length > 0;
  if (kind !== 'confirmed-decline' && kind !== 'failing-from-start' && !isLost) return finding;
  const { message, action } = describeDeclineBattle(battle);
  const displayName = (name: string): string => (name === BASELINE.name ? 'using no skill' : name);
  const loss =
    winner === null
      ? `In a battle it did clearly worse than ${beatCurrent.map(displayName).join(' and ')}.`
      : `A battle was won by ${displayName(winner)}.`;
  return {
    ...finding,
    kind: kind === 'confirmed-decline' || !isLost ? kind : 'battle-result',
    message: isLost ? `${loss} ${finding.message}` : finding.message,
    action: action ?? (isLost ? settleLostBattle(battle, retire) : finding.action),
    evidence: [...evidence, isLost ? `Battle report: ${battle.report}` : message],
    identity: status === 'done' ? id : undefined,
  };
}
