import { formatCommand } from '../base/strings.ts';
import { type FindingKind, SEVERITIES, type Severity } from './finding-kinds.ts';

export const MAX_EVIDENCE_LINES = 3;

/** Something that the user should know or decide. The feature that knows about it creates it, and audits collect it. */
export interface Finding {
  readonly kind: FindingKind;
  readonly message: string;
  /** Its own title, in place of its kind's, for when it is a decision by itself. The message may start with it. */
  readonly title?: string;
  /** The command to run next. Where there is none, an audit suggests assessing the skill. */
  readonly action: string | null;
  readonly evidence?: readonly string[];
  /** Absent when it is about no skill, and inside an assessment, which names the skill itself. */
  readonly skill?: string;
  /** The skill's file, which tells skills of the same name apart. */
  readonly path?: string;
  /** With the kind, skill and path, this decides whether the next audit sees the same finding or a new one. */
  readonly identity?: string;
  /** For ranking. The default is the skill's uses in the last 30 days. */
  readonly uses?: number;
  /** How the user asks for the job, for a skill's description. */
  readonly phrases?: readonly string[];
  /** How many runs or lines show it, and when the latest such run was. It has got worse when either rises. */
  readonly count?: number;
  readonly lastSeenAt?: number;
  /** The runs that it counts, so that a report which shows them all need not repeat it. */
  readonly executions?: readonly string[];
  /** The lines of a diff that explains it. */
  readonly diff?: readonly string[];
  /** For something that can be switched off: what to give to `retire`. */
  readonly retire?: { readonly target: string; readonly isPlugin: boolean };
  /** Breaks ties in ranking: more tokens come first. */
  readonly listingTokens?: number;
  /** What an audit shows differently, since it has no assessment beside the finding. Null leaves it out of audits. */
  readonly inAudit?: Partial<Finding> | null;
}

/** A command for one skill, safe for a name that starts with a dash. */
export function skillCommand(verb: string, name: string, ...flags: readonly string[]): string {
  return name.startsWith('-') ? formatCommand(verb, ...flags, '--', name) : formatCommand(verb, name, ...flags);
}

interface HasSeverity {
  readonly severity: Severity;
}

export function bySeverity(a: HasSeverity, b: HasSeverity): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export function needsDecision({ severity }: HasSeverity): boolean {
  return severity !== 'note';
}
