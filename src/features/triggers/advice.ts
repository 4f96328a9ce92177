import { FALSE_POSITIVE_TARGET, TRUE_POSITIVE_TARGET, type TriggerRates } from '../../core/domain/triggers.ts';
import type { Rate } from '../../core/stats/rate.ts';

/** `sure` says whether the whole interval lies on that side of the target. */
export interface TargetComparison {
  readonly onTarget: boolean;
  readonly sure: boolean;
}

/** `reword` means both broaden and narrow. Null if one rate was not measured and the other calls for no change. */
export type TriggerAdvice = 'broaden' | 'narrow' | 'reword' | 'keep' | null;

function compareWithTarget({ share, interval }: Rate, meets: (share: number) => boolean): TargetComparison | null {
  if (share === null || interval === null) return null;
  return { onTarget: meets(share), sure: meets(interval[0]) === meets(interval[1]) };
}

export function compareWithTriggerTargets(
  rates: TriggerRates,
): Record<'firing' | 'restraint', TargetComparison | null> {
  return {
    firing: compareWithTarget(rates.truePositive, (share) => share >= TRUE_POSITIVE_TARGET),
    restraint: compareWithTarget(rates.falsePositive, (share) => share < FALSE_POSITIVE_TARGET),
  };
}

export function chooseTriggerAdvice(rates: TriggerRates): TriggerAdvice {
  const { firing, restraint } = compareWithTriggerTargets(rates);
  if (firing?.onTarget === false) return restraint?.onTarget === false ? 'reword' : 'broaden';
  if (restraint?.onTarget === false) return 'narrow';
  return firing && restraint ? 'keep' : null;
}
