import type { ConversionLoss } from '../authoring.ts';

/** Records something that is not carried over, for the task or assertion with this id. */
export type ReportLoss = (message: string, id?: string) => void;

/** Groups losses by message, so that each is reported once with all the ids that it affects. */
export function createLossList(): { readonly lose: ReportLoss; list(): ConversionLoss[] } {
  const losses = new Map<string, Set<string>>();
  return {
    lose(message, id) {
      const ids = losses.get(message) ?? new Set();
      losses.set(message, id === undefined ? ids : ids.add(id));
    },
    list: () => [...losses].map(([message, ids]) => ({ message, ids: [...ids] })),
  };
}
