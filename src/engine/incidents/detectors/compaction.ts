import type { Detector } from '../detector.ts';

/** A sub-agent's context is its own, and a compaction that the user asks for is a choice. */
export const findCompactions: Detector = ({ execution }) =>
  execution.steps.flatMap((step, index) =>
    step.kind === 'event' && step.event === 'compaction' && step.automatic && step.agent === undefined
      ? { kind: 'overflow', step: index, quote: step.text, key: 'compaction' }
      : [],
  );
