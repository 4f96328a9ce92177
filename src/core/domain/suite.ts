import { digest } from '../base/digest.ts';
import { isRecord } from '../base/json.ts';
import type { RunSpan } from './execution.ts';
import type { IncidentKind } from './incident.ts';
import { SUMMARY_VERSION } from './summary-version.ts';

export const SKILL_CATEGORIES = ['encoded-preference', 'capability-uplift'] as const;
export type SkillCategory = (typeof SKILL_CATEGORIES)[number];

export const ASSERTION_KINDS = ['behavioral', 'quality', 'coverage', 'boundary'] as const;
export type AssertionKind = (typeof ASSERTION_KINDS)[number];

export const DEFAULT_EXPECT = 0.95;

export interface ToolCheck {
  readonly tool: string;
  readonly input?: string;
  /** Looks for `input` in this one of the call's values, such as `file_path`, and not in all. */
  readonly field?: string;
  /** Only calls whose output matches. */
  readonly output?: string;
  /** Only calls that failed, or only those that did not. */
  readonly failed?: boolean;
  readonly min?: number;
  readonly max?: number;
}

/** Needs a trial's folder, so only a task may hold one. */
export type FolderCheck = { readonly file: string; readonly matches?: string } | { readonly run: string };

/** In the shape that it has in a suite's file, so that it can be written back as it is. */
export type Check =
  | ToolCheck
  | FolderCheck
  | { readonly says: string }
  | { readonly order: readonly Check[] }
  | { readonly sequence: readonly Check[] }
  | { readonly incident: IncidentKind }
  | { readonly not: Check }
  | { readonly all: readonly Check[] }
  | { readonly any: readonly Check[] }
  | { readonly ended: 'completed' | 'interrupted' | 'error' | 'unfinished' }
  | { readonly errors: { readonly max: number } }
  | { readonly tokens: { readonly max: number } };

export interface Assertion {
  readonly id: string;
  readonly kind: AssertionKind;
  readonly text: string;
  readonly critical: boolean;
  readonly weight: number;
  /** How often it should hold, for the alarm. */
  readonly expect: number;
  /** An execution for which this does not hold is not applicable. */
  readonly when: Check | null;
  /** Null when the judge grades it. */
  readonly check: Check | null;
}

/** The options of a pressure scenario, and the letter of the right one. */
export interface ForcedChoice {
  readonly options: readonly string[];
  readonly right: string;
}

export interface Task {
  readonly id: string;
  readonly prompt: string;
  /** Facts for the judge. */
  readonly truth: readonly string[];
  /** A person has confirmed the prompt and the truth. */
  readonly confirmed: boolean;
  /** The task's own assertions, in addition to the suite's. */
  readonly assertions: readonly Assertion[];
  /** Starts of the shell commands that a trial may run, such as `npm test`. */
  readonly commands: readonly string[];
  /** A shell command that prepares the trial's folder, after `files` are copied and before the model starts. */
  readonly setup?: string;
  /** Files and folders that are copied by name into the trial's folder. Absolute once the suite's file is loaded. */
  readonly files?: readonly string[];
  /** The user's later messages. Each is sent when the model has finished with the one before. */
  readonly followUps?: readonly string[];
  /** The commit that a trial starts from, or null for the project's HEAD. */
  readonly commit: string | null;
  /** Set for a forced choice. The prompt and the assertions already hold it. */
  readonly choice?: ForcedChoice;
  /** The optimiser holds out the same share of each category. */
  readonly category?: string;
}

export interface TriggerPrompts {
  readonly should: readonly string[];
  readonly shouldNot: readonly string[];
}

/** What a person expects of a skill. */
export interface Suite {
  readonly category: SkillCategory | null;
  /** How many user turns one execution spans. */
  readonly turns: RunSpan;
  readonly assertions: readonly Assertion[];
  readonly tasks: readonly Task[];
  readonly triggers: TriggerPrompts;
}

/** Named by a flag, in the skill's folder, in our state folder, shipped for that skill, or shipped for any skill. */
export type SuiteOrigin = 'flag' | 'skill' | 'state' | 'starter' | 'general';

export interface FoundSuite {
  readonly suite: Suite;
  readonly origin: SuiteOrigin;
  readonly file: string;
}

/** An assertion with the defaults filled in. */
export function newAssertion(given: Pick<Assertion, 'id' | 'text'> & Partial<Assertion>): Assertion {
  return { kind: 'behavioral', critical: false, weight: 1, expect: DEFAULT_EXPECT, when: null, check: null, ...given };
}

/** The check and every check inside it, in the order that they are written. */
export function flattenChecks(check: Check | null): Check[] {
  if (check === null) return [];
  if ('not' in check) return [check, ...flattenChecks(check.not)];
  const inner = Object.values(check).find((value): value is readonly Check[] => Array.isArray(value)) ?? [];
  return [check, ...inner.flatMap(flattenChecks)];
}

export function checksIncidents({ when, check }: Pick<Assertion, 'when' | 'check'>): boolean {
  return [when, check].flatMap(flattenChecks).some((part) => 'incident' in part);
}

export function isFolderCheck(check: Check): check is FolderCheck {
  return 'file' in check || 'run' in check;
}

/** Raise it when checks come to mean something else, so that stored grades are computed again. */
const CHECK_RULES = '1';

/** Changes when the assertion would be graded differently. Its id, kind, weight and thresholds play no part. */
export function assertionFingerprint({ when, check, text }: Assertion): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  const rules = checksIncidents({ when, check }) ? `${CHECK_RULES} ${SUMMARY_VERSION}` : CHECK_RULES;
  return digest(rules, JSON.stringify([when, check ?? text], sorted));
}
