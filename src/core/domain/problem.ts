import type { CostSummary } from './cost-summary.ts';
import type { IncidentKind, JudgeOpinion } from './incident.ts';
import type { TrialCounts } from './trial.ts';

/** `edited`: the text that caused it has changed since. `gone`: enough later runs went without it. */
export type ProblemStatus = 'open' | 'edited' | 'gone';

/** A line or a file of a skill that causes a problem. */
export interface ProblemPlace {
  /** The installed file's whole path. With `revision`, a path from the skill's folder. */
  readonly file: string;
  /** From 1. Null when the whole file is meant, or the line cannot be found. */
  readonly line: number | null;
  /** The line, trimmed and redacted. */
  readonly text: string | null;
  /** The stored revision that `line` counts in, when no installed file has this text. */
  readonly revision: string | null;
}

/** What one run shows of a problem. */
export interface ProblemEvidence {
  readonly execution: string;
  readonly at: number;
  /** An index into the steps of the whole run. */
  readonly step: number;
  /** The command, path or name that it is about. */
  readonly subject: string | null;
  /** The user's own words if `byUser`, or else the output that shows it. May be empty. */
  readonly quote: string;
  readonly byUser: boolean;
  readonly opinion?: JudgeOpinion;
}

/** An edit that the runs themselves point to. */
export type ProblemFix =
  /** The client knows each `from` as `to`, and by no other name. */
  | { readonly kind: 'rename'; readonly names: readonly { readonly from: string; readonly to: string }[] }
  /** The latest revision that ran without the problem, before an edit brought in its cause. */
  | { readonly kind: 'restore'; readonly revision: string }
  /** A similar command worked later in the same run. It holds that run's arguments, so it is a lead and no sure fix. */
  | { readonly kind: 'command'; readonly failed: string; readonly worked: string; readonly execution: string };

/** What `test` showed of a skill with a fix in it. Its tasks may never reach the problem, so it decides no status. */
export interface FixTest extends TrialCounts {
  readonly at: number;
}

/** One cause, across all the runs of a skill that show it. */
export interface Problem {
  /** The same for as long as the skill's name and the cause are. */
  readonly id: string;
  readonly kind: IncidentKind;
  /** What goes wrong, in a sentence without its full stop. */
  readonly title: string;
  /** The different commands, paths or names that it is about. */
  readonly subjects: readonly string[];
  /** Newest first. */
  readonly executions: readonly string[];
  /** How many runs could have shown it: those that had the text that causes it, or else all. */
  readonly of: number;
  readonly firstAt: number;
  readonly lastAt: number;
  /** Of the first of `places`. */
  readonly file: string | null;
  readonly line: number | null;
  /** Empty when no text is known to cause it. */
  readonly places: readonly ProblemPlace[];
  readonly status: ProblemStatus;
  /** Whether its text has changed since. A problem can also go with no edit. */
  readonly edited: boolean;
  /** When `fix` made an edit for it that the skill still has. An open problem has come back since. */
  readonly fixedAt: number | null;
  /** The latest `test` of that fix, unless the skill has been edited since. */
  readonly fixTest: FixTest | null;
  /** The runs after `lastAt` that went without it. Once the text is edited, only the runs of the edited text. */
  readonly cleanRuns: number;
  /** How many of those make it `gone`. */
  readonly cleanRunsNeeded: number;
  /** Whether one run proves the cause. */
  readonly certain: boolean;
  /** Only a judge found it. `of` and `cleanRuns` then count only the runs that a judge has read. */
  readonly judged?: true;
  /** False when it only wastes work or leaves a step out, which does not make a run troubled. */
  readonly trouble: boolean;
  /** From the latest few runs, newest first. */
  readonly evidence: readonly ProblemEvidence[];
  /** What to do, in a sentence or two. */
  readonly action: string;
  /** The surest first. */
  readonly fixes: readonly ProblemFix[];
}

/** The first trouble in a run that none of the skill's problems accounts for. */
export interface OtherTrouble extends ProblemEvidence {
  readonly kind: IncidentKind;
}

/** What a skill's stored runs show, with no suite and no model. */
export interface Diagnosis {
  /** Open first, then edited, then gone. Within each, the most pressing first. */
  readonly problems: readonly Problem[];
  /** The runs with trouble in the skill's own part, out of all that are stored. */
  readonly trouble: { readonly runs: number; readonly of: number };
  /** The latest few, newest first. */
  readonly otherTrouble: readonly OtherTrouble[];
  /** How many more runs had trouble only in a skill that this one loaded. */
  readonly troubleInLoadedSkills: number;
  /** How many of the stored runs a judge has taken a second look at. */
  readonly secondLooks: number;
  readonly cost: CostSummary;
  /** Such as "since 2026-03-01". Absent when `cost` covers all runs. */
  readonly costPeriod?: string;
}

/** Higher is more pressing. A known line can be fixed at once. A step that runs leave out may not have been missed. */
export function weighProblem({ kind, trouble, places }: Problem): number {
  if (!trouble) return kind === 'redone' ? 2 : 0;
  return places.length > 0 ? 3 : 1;
}

export function listOpenProblems({ problems }: Pick<Diagnosis, 'problems'>): Problem[] {
  return problems.filter(({ status }) => status === 'open');
}
