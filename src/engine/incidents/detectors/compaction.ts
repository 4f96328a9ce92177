import type { Detector } from '../detector.ts';

export const findCompactions: Detector = ({ execution }) =>
  execution.steps.flatMap((step, index) =>
    step.kind === 'event' && step.event === 'compaction' && step.automatic && step.agent === undefined
      ? {
          kind: 'overflow',
          step: index,
          quote: step.text,
          byUser: false,
          subject: null,
          trouble: true,
          cause: 'overflow:compaction',
          certain: false,
          source: null,
          own: step.handedTo === undefined,
        }
      : [],
  );
