import type { SearchSettings, TaskSplit, TriedVariant, Variant } from '../../../core/domain/optimization.ts';
import type { StopReason } from '../../../core/domain/trial.ts';
import type { ByTask, TrialObservation } from './scores.ts';

export type SearchConfig = SearchSettings & TaskSplit;

export interface TrialRequest {
  readonly text: string;
  readonly task: string;
  readonly repeat: number;
  /** The confirmation never reuses a trial from the search, even one with the same repeat number. */
  readonly stage: 'search' | 'confirmation';
}

/** A variant with the text that its edits produce, or with the editing rule that it breaks. */
export type ProposedVariant = Variant & ({ readonly text: string } | { readonly fault: string });

/** What the reviser is told about an earlier variant. Its keys are part of the prompt. */
export type PastVariant = Variant & Pick<TriedVariant, 'trainingGain'> & { readonly note: string };

/** Everything that new variants may be based on. It reveals nothing about the held-out tasks. */
export interface ProposalContext<O> {
  readonly parent: string;
  readonly training: ByTask<O>;
  /** One list per round. */
  readonly tried: readonly (readonly PastVariant[])[];
}

/** The steps of a search that cost money or are random. */
export interface SearchDeps<O extends TrialObservation> {
  /** Runs one trial. Null if it could not be graded, or if trials have been stopped. */
  observe(trial: TrialRequest): Promise<O | null>;
  propose(context: ProposalContext<O>): Promise<readonly ProposedVariant[]>;
  /** The critical questions that the parent passes and the variant does not. */
  newlyFailing(parent: string, variant: string): Promise<readonly string[]>;
  stopped(): StopReason | null;
}

/** Thrown to end a search at once, so that no decision is based on an incomplete batch of trials. */
export class SearchStopped extends Error {
  constructor(readonly stop: StopReason) {
    super(stop.message);
  }
}
