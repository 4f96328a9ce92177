import type { HistorySpan, InvocationRoute } from './invocation.ts';
import type { Skill } from './skill.ts';

export interface TeamUse {
  readonly count: number;
  readonly lastAt: number;
  readonly machines: number;
}

/** Everyone's use, with what this machine has not pushed yet. */
export interface TeamUses {
  /** How many machines have pushed, counting this one. */
  readonly machines: number;
  readonly observed: Pick<HistorySpan, 'from' | 'to'>;
  readonly installed: ReadonlyMap<Skill, TeamUse>;
  /** By name, the skills that match none of the installed ones. */
  readonly others: ReadonlyMap<string, TeamUse>;
}

/** The team's grades of one revision of an installed skill. */
export interface TeamPassRate {
  readonly skill: string;
  readonly path: string;
  readonly revision: string | null;
  /** It is the revision that this machine has. */
  readonly installed: boolean;
  readonly runs: number;
  readonly machines: number;
  readonly met: number;
  readonly unmet: number;
  /** Met grades in percent of met and unmet ones. */
  readonly passRate: number;
  readonly lastAt: number;
}

/** What an audit has from the team's server, besides the use. */
export interface TeamAudit {
  /** How many invocations it sent. Null when it could not. */
  readonly pushed: number | null;
  /** Empty unless the team's view was asked for. */
  readonly passRates: readonly TeamPassRate[];
  readonly warning: string | null;
}

/** A skill as the server knows it. Besides the name, it holds digests only. */
export interface SharedSkill {
  /** A digest of all the other fields. */
  readonly id: string;
  /** A digest of the name and, for a project's skill, of its place in the repository. */
  readonly key: string;
  /** Null when the name looks sensitive. */
  readonly name: string | null;
  /** Digests of a repository's first commit, its remote address and the last part of that. All null outside a project. */
  readonly history: string | null;
  readonly remote: string | null;
  readonly repository: string | null;
}

/** One version of what is known of an invocation. The highest version wins. One that does not count has only its id. */
export interface SharedRecord {
  readonly id: string;
  readonly version: number;
  readonly machine: string;
  /** The machine's own counter of changes. */
  readonly stamp: number;
  readonly source: 'hook' | 'transcript';
  /** Null when it does not count: it failed, or it duplicates another record. */
  readonly skill: string | null;
  readonly at: Date | null;
  readonly route: InvocationRoute | null;
  readonly revision: string | null;
  readonly model: string | null;
  /** Assertions by their outcome. Null until it is graded. */
  readonly met: readonly string[] | null;
  readonly unmet: readonly string[] | null;
  readonly not_applicable: readonly string[] | null;
}

export interface PushResult {
  /** Host, port and database. Null for a dry run with no server. */
  readonly server: string | null;
  readonly machine: string;
  readonly dryRun: boolean;
  readonly createdTables: boolean;
  /** Invocations that the server did not count before. */
  readonly added: number;
  /** Those whose grades or other facts changed. */
  readonly updated: number;
  /** Those that it no longer counts. */
  readonly withdrawn: number;
  /** Hook lines that stay here, since they name no installed skill. */
  readonly heldBack: number;
  readonly skills: readonly SharedSkill[];
  readonly records: readonly SharedRecord[];
}
