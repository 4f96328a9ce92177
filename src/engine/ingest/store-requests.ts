import type { ForgottenRecords } from '../store/forgotten.ts';
import { saveRequest, saveSessionListings } from '../store/requests.ts';
import type { ListingRow } from '../store/sessions.ts';
import type { Workspace } from '../store/workspace.ts';
import type { ParsedTranscript } from './parsed-transcript.ts';
import { retentionCutoff } from './retention.ts';

export function isListingForgotten(forgotten: ForgottenRecords, { session, project, at }: ListingRow): boolean {
  return forgotten.has(session) || forgotten.project(project, at);
}

/** Stores the requests that are neither forgotten nor too old, and which skills their sessions had on offer. */
export function storeRequests(
  workspace: Workspace,
  forgotten: ForgottenRecords,
  read: readonly ParsedTranscript[],
): void {
  const { store, config } = workspace;
  if (!config.keepRequests) return;
  const cutoff = retentionCutoff(workspace);
  for (const request of read.flatMap(({ requests }) => requests)) {
    const { id, project, at } = request;
    if (at >= cutoff && !forgotten.has(id) && !forgotten.project(project, at)) saveRequest(store, request);
  }
  saveSessionListings(
    store,
    read.flatMap(({ listings }) => listings).filter((listing) => !isListingForgotten(forgotten, listing)),
  );
}
