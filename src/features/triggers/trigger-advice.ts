import { FALSE_POSITIVE_TARGET, TRUE_POSITIVE_TARGET, type TriggerMeasure } from '../../core/domain/triggers.ts';
import type { Rate } from '../../core/stats/rate.ts';

/** `sure` says whether the whole interval lies on that side of the target. */
export interface Standing {
  readonly onTarget: boolean;
  readonly sure: boolean;
}

/** `reword` is both at once. Null when nothing that was measured calls for a change, but something was not measured. */
export type TriggerAdvice = 'broaden' | 'narrow' | 'reword' | 'keep' | null;

function standingOf({ share, interval }: Rate, meets: (share: number) => boolean): Standing | null {
  if (share === null || interval === null) return null;
  return { onTarget: meets(share), sure: meets(interval[0]) === meets(interval[1]) };
}

export function standingsOf({
  truePositive,
  falsePositive,
}: TriggerMeasure): Record<'firing' | 'restraint', Standing | null> {
  return {
    firing: standingOf(truePositive, (share) => share >= TRUE_POSITIVE_TARGET),
    restraint: standingOf(falsePositive, (share) => share < FALSE_POSITIVE_TARGET),
  };
}

export function triggerAdvice(measure: TriggerMeasure): TriggerAdvice {
  const { firing, restraint } = standingsOf(measure);
  if (firing?.onTarget === false) return restraint?.onTarget === false ? 'reword' : 'broaden';
  if (restraint?.onTarget === false) return 'narrow';
  return firing && restraint ? 'keep' : null;
}
