import type { ParsedAttempt, TranscriptOutput } from '../../agents/transcript-format.ts';
import { getOrCreate } from '../../core/base/maps.ts';
import type { IndirectUseSign } from '../../core/domain/indirect-use.ts';
import type { StoredRequest } from '../../core/domain/request.ts';
import type { Redact } from '../../core/redact/redact.ts';
import { compressJson } from '../store/compress-json.ts';
import type { ListingRow, SessionRow } from '../store/sessions.ts';
import type { ForkRow, TurnRow } from '../store/turns.ts';
import { summarizeRequest } from './summarize-request.ts';

/** What one part of a transcript holds. It is plain data, so that a worker thread can send it. */
export interface ParsedTranscript {
  readonly attempts: ParsedAttempt[];
  readonly turns: TurnRow[];
  readonly forks: ForkRow[];
  readonly listings: ListingRow[];
  readonly indirectUses: IndirectUseSign[];
  readonly requests: StoredRequest[];
  readonly sessions: Map<string, SessionRow>;
}

/** An output that collects rows in `parsed`. It compresses each turn at once, to save memory. */
export function createCollector(redact: Redact): { parsed: ParsedTranscript; output: TranscriptOutput } {
  const parsed: ParsedTranscript = {
    attempts: [],
    turns: [],
    forks: [],
    listings: [],
    indirectUses: [],
    requests: [],
    sessions: new Map(),
  };
  /** That of the last record. Comparing ids is quicker than looking one up. */
  let session: SessionRow | undefined;
  const output: TranscriptOutput = {
    addAttempt: (attempt) => parsed.attempts.push(attempt),
    addTurn(turn, placement) {
      const wants = turn.steps.filter(({ links }) => links).flatMap(({ links = [] }) => links);
      parsed.turns.push({ at: turn.at, content: compressJson(turn), wants, ...placement });
    },
    addFork: (fork, skill) => parsed.forks.push({ ...fork, loaded: compressJson(skill) }),
    addListing: (listing) => parsed.listings.push(listing),
    addIndirectUse: (sign) => parsed.indirectUses.push(sign),
    addRequest: (request) => parsed.requests.push(summarizeRequest(request, redact)),
    addActivity(id, project, at) {
      if (session?.id !== id)
        session = getOrCreate(parsed.sessions, id, () => ({ id, project, firstAt: at, lastAt: at }));
      session.project ??= project;
      session.firstAt = Math.min(session.firstAt, at);
      session.lastAt = Math.max(session.lastAt, at);
    },
  };
  return { parsed, output };
}
