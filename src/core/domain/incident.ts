/** What each kind of incident means, in the words that reports use. */
export const INCIDENT_KINDS = {
  rejected: 'the user refused a call',
  corrected: 'the user corrected the work',
  interrupted: 'the user stopped the run',
  'command-failed': "a command from the skill's text failed",
  missing: 'something that the skill names was not found',
  denied: 'a call was blocked',
  overflow: 'a file or the conversation was too large',
  skipped: 'a skill that it requires was never loaded',
  'repeated-failure': 'one tool failed again and again',
  misfit: 'the skill did not fit the request',
  redone: 'output that the text cuts short was fetched again',
  'step-skipped': "a step of the skill's text was left out",
  'false-claim': 'it claimed something that its steps do not bear out',
  other: 'something else went wrong',
} as const;

export type IncidentKind = keyof typeof INCIDENT_KINDS;

const JUDGE_ONLY_KINDS: readonly string[] = ['step-skipped', 'false-claim', 'other'] satisfies IncidentKind[];

/** The kinds that rules find, and so the only ones that a check can ask for. */
export const RULE_KINDS = (Object.keys(INCIDENT_KINDS) as IncidentKind[]).filter(
  (kind) => !JUDGE_ONLY_KINDS.includes(kind),
);

/** The part of a skill that led to an incident. */
export interface IncidentSource {
  /** A path from the skill's folder, with forward slashes. Null for the skill's own text. */
  readonly file: string | null;
  /** One line of that text, trimmed, as the run's revision has it. Null when the whole file is meant, as a script is. */
  readonly line: string | null;
}

/** Who or what a judge can blame, in the words that reports use. */
export const FAULTS = {
  text: "the skill's text is at fault",
  model: 'the model is at fault',
  environment: 'the environment is at fault',
  'change-of-mind': 'a change of mind',
} as const;

export type Fault = keyof typeof FAULTS;

/** What a judge made of an incident, on a second look at the run. */
export interface JudgeOpinion {
  readonly fault: Fault;
  /** What went wrong, in a sentence. */
  readonly summary: string;
  /** The change to the skill's text that would prevent it. */
  readonly advice: string | null;
  /** Whether the incident's `source` is the judge's choice. */
  readonly gaveLine: boolean;
}

/** One thing that happened in one run. */
export interface Incident {
  readonly kind: IncidentKind;
  /** An index into the execution's steps. One past the last step stands for the user's next message. */
  readonly step: number;
  /** The user's own words, whole, if `byUser`. Otherwise the line of output or of the reply that shows it. May be empty. */
  readonly quote: string;
  readonly byUser: boolean;
  /** The command, path or name that it is about. */
  readonly subject: string | null;
  /** Whether the skill's owner would want to be told. Esc with nothing to show why is an incident, but no trouble. */
  readonly trouble: boolean;
  /** Equal for the same cause in any run of the skill. It is a key to group by, and not for display. */
  readonly cause: string;
  /** Whether this one run proves the cause, as an agent that does not exist does. */
  readonly certain: boolean;
  readonly source: IncidentSource | null;
  /** The command that failed is not in the text: the model made it up from the one in `source`. */
  readonly guessed?: true;
  /** A name like the missing one that does exist, or the text's own command for what the model guessed. */
  readonly suggestion?: string;
  /** False when it happened in a skill that this one loaded, whose own run has it too. */
  readonly own: boolean;
  /** Only a judge found it, or found it to be trouble. */
  readonly judged?: true;
  readonly opinion?: JudgeOpinion;
}

export function hasTrouble(incidents: readonly Incident[]): boolean {
  return incidents.some(({ trouble }) => trouble);
}

/** Each kind once, in the order of the run. */
export function listIncidentKinds(incidents: readonly Incident[]): IncidentKind[] {
  return [...new Set(incidents.map(({ kind }) => kind))];
}

/** "Judged: the model is at fault. It pushed before the tests ran." */
export function describeOpinion({ fault, summary }: JudgeOpinion): string {
  return `Judged: ${FAULTS[fault]}. ${summary}`;
}
