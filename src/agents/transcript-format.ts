import type { IndirectUseSign } from '../core/domain/indirect-use.ts';
import type { AttemptRoute, AttemptStatus, SkillListing } from '../core/domain/invocation.ts';
import type { ParsedRequest } from '../core/domain/request.ts';
import type { Turn } from '../core/domain/turn.ts';
import type { Redact } from '../core/redact/redact.ts';
import type { FastLineParser } from '../core/system/json-lines.ts';

/** How to read one agent's transcripts, which hold one JSON record per line. */
export interface TranscriptFormat {
  /** The parser's state at the start of a file. */
  readonly initialState: ParserState;
  createParser(context: ParserContext, state: ParserState): TranscriptParser;
  readonly fastParse?: FastLineParser;
  /** For a format with compressed files: opens one as plain lines. The caller closes the descriptor. */
  openFile?(file: string): number;
  /** The link by which a parent would refer to the file. Null when its path shows that it is a main transcript. */
  findSubAgentLink(file: string): string | null;
  /** The canonical name of a skill, as far as the transcript alone tells. */
  inferSkillName(use: Pick<ParsedAttempt, 'called' | 'folder' | 'attributed'>): string;
  readonly templates: SkillTemplates;
  /** Lets `doctor` notice a change of format. */
  inspectRecord(record: Record<string, unknown>): RecordInspection;
}

/** What a parser needs to resume at the start of a turn. It is stored as JSON, and must hold no conversation text. */
export interface ParserState {
  /** The time of the file's first record. A copy of a session was opened later than its original. */
  readonly openedAt: number | null;
}

export interface ParserContext {
  readonly path: string;
  readonly modifiedAt: number;
  /** For a sub-agent's file: whether an execution is known to include it, so that all of it must be stored. */
  readonly claimed: boolean;
  /** The ids of the records that this file has had so far. */
  readonly seen: { has(id: string): boolean; add(id: string): void };
  /** When a read resumes in mid-file: visits the records of the turn before that place. */
  readEarlierTurn(visit: (record: Record<string, unknown>) => void): void;
  readonly redact: Redact;
  readonly output: TranscriptOutput;
}

/** Turns one file's records into turns and attempts. Only the parser knows what an `Entry` holds. */
export interface TranscriptParser<Entry = unknown> {
  readonly state: ParserState;
  /** Whether the open turn has ended, so that the next prompt starts a new one. */
  readonly turnEnded: boolean;
  /** For a sub-agent's file that was not stored in full: the links by which an execution could still claim it. */
  readonly unclaimedLinks: readonly string[];
  /** Null for a record that is irrelevant, or that the file has had before. */
  parse(record: Record<string, unknown>): Entry | null;
  /** Whether the entry starts a turn of the main thread, continues the open turn, or belongs to none. */
  classify(entry: Entry): 'starts-turn' | 'continues-turn' | 'outside-turn';
  add(entry: Entry): void;
  /** Sends the open turn to the output. `next` starts the turn that follows it in the file. */
  closeTurn(next?: Entry): void;
}

/** Receives what a parser finds. Every text must be redacted already. */
export interface TranscriptOutput {
  addAttempt(attempt: ParsedAttempt): void;
  addTurn(turn: Turn, placement: TurnPlacement): void;
  /** The skill's text that a forked sub-agent opened with, under one of that sub-agent's links. */
  addFork(fork: { link: string; turn: string; project: string | null; at: number }, skill: LoadedBody): void;
  addListing(listing: { id: string; session: string; project: string | null; at: number; listed: SkillListing }): void;
  addIndirectUse(sign: IndirectUseSign): void;
  /** The one exception: the output redacts the little that it keeps of a request. */
  addRequest(request: ParsedRequest): void;
  addActivity(session: string, project: string | null, at: number): void;
}

export interface LoadedBody {
  readonly folder: string | null;
  readonly body: string;
}

/** Where a turn belongs among the others. */
export interface TurnPlacement {
  readonly id: string;
  readonly previous: string | null;
  readonly session: string;
  readonly project: string | null;
  /** Grows with the records that went into it. Of two versions of a turn, the heavier is stored. */
  readonly weight: number;
  /** Another turn follows it in its file, so it was not cut short. */
  readonly followed: boolean;
  /** When the exchange that it quotes as `before` began. */
  readonly quotesFrom: number | null;
  /** For a sub-agent's turn, the links by which its parent can refer to it. */
  readonly answers: readonly string[];
}

/** An attempt to load a skill as a transcript shows it, before it has a canonical name and a revision. */
export interface ParsedAttempt {
  readonly id: string;
  /** The name that was typed or called. */
  readonly called: string;
  readonly args: string;
  readonly route: AttemptRoute;
  readonly at: number;
  readonly session: string;
  readonly project: string | null;
  readonly version: string | null;
  readonly turn: string;
  /** Whether its turn starts with a request. A copy of a session may begin in mid-turn. */
  readonly hasRequest: boolean;
  readonly promptId: string | null;
  status: AttemptStatus;
  folder: string | null;
  /** The skill's text as the run received it. */
  body: string | null;
  readonly isExcerpt?: LoadedSkill['isExcerpt'];
  /** A second load in a session shows no text. This is the id of the attempt that did. */
  repeats: string | null;
  /** The skill that the agent credited the next reply to. */
  attributed: string | null;
  model: string | null;
  /** The link to the sub-agent that runs a forked skill. */
  fork: string | null;
  error: string | null;
}

/** A skill's text as one run received it. */
export interface LoadedSkill extends LoadedBody {
  /** The body may lack the text's end, or hold other output too. It can match a revision, and never makes one. */
  readonly isExcerpt?: boolean;
  readonly args: string;
  readonly session: string;
}

/** A run's text, in the form that is compared, with the arguments that were put into it. It is stored as JSON. */
export interface Expansion {
  readonly text: string;
  readonly args: string;
}

/** An agent may fill in placeholders as it loads a skill. These work back from a run's text to the file's: the template. */
export interface SkillTemplates {
  /** Returns a test of whether a template could have produced this run. */
  createMatcher(run: LoadedSkill): (template: string) => boolean;
  expandsTo(template: string, sample: Expansion): boolean;
  /** How many characters of a template are not placeholders. */
  fixedLength(template: string): number;
  /** The likeliest template for a run that matches none, given samples of the skill's other runs. */
  infer(run: LoadedSkill, samples: readonly Expansion[]): { template: string; sample: Expansion };
}

export interface RecordInspection {
  /** What the parser would not understand, in words that quote none of the conversation. */
  readonly unknownShape: string | null;
  readonly load: LoadEvidence | null;
}

/** Evidence that a skill was loaded, apart from the call or command that the parser counts. */
export interface LoadEvidence {
  readonly skill: string;
  readonly folder: string | null;
  readonly at: number;
  readonly session: string | null;
  readonly project: string | null;
}
