import type { Severity } from '../../core/domain/finding-kinds.ts';
import type { SkillScope } from '../../core/domain/skill.ts';

const BENCHMARK_MEANINGS = {
  'desc-present': 'The description is missing, or over 1,024 characters',
  'desc-triggers': 'The description has no "Use when", "before", "after" or "for"',
  'desc-3rd-person': 'The description speaks as "I" or to "you"',
  'name-kebab': 'The name is missing, or not lower-case words joined by hyphens',
  'name-length': 'The name is missing, or over 64 characters',
  'name-reserved': 'The name holds "anthropic" or "claude"',
  'name-matches-dir': "The name is missing, or not the folder's",
  'body-length': 'The file has over 500 lines',
  'has-examples': 'The body has no fenced code block',
  'refs-resolve': "A path under the plugin's root does not exist",
} as const;

/** A skill's score is the number of these that it passes. */
export const BENCHMARK_RULES = Object.keys(BENCHMARK_MEANINGS) as readonly LintRule[];
export const MAX_LINT_SCORE = BENCHMARK_RULES.length;

/** Every rule, with what it means when it fails. */
export const LINT_RULES = {
  ...BENCHMARK_MEANINGS,
  'not-loaded': 'Claude Code never loads the file',
  encoding: 'The file is not saved as UTF-8',
  empty: 'The file has no instructions',
  'frontmatter-missing': 'The file has no frontmatter',
  'frontmatter-ignored': 'Claude Code does not see the frontmatter',
  'frontmatter-cut': 'A --- inside the frontmatter ends it early',
  'yaml-invalid': 'The frontmatter is not valid YAML',
  'value-cut': 'Claude Code reads only the start of a value',
  'value-type': 'A key has a value that Claude Code does not understand',
  'key-duplicate': 'A key is given twice',
  'key-misspelt': "A key is nearly one of Claude Code's",
  'key-unknown': 'Claude Code ignores a key',
  unreachable: 'Neither you nor the model can start it',
  shadowed: 'Another copy of the name loads in its place',
  secret: 'A file holds what looks like a real secret',
  'inline-script': 'An inline command needs a script that may be missing',
  'links-resolve': 'A relative link leads nowhere',
  'suite-invalid': 'The assertions file has a mistake',
  'angle-brackets': 'The name or description holds < or >',
  'desc-boundary': 'The description does not say when not to use it',
  'desc-procedure': 'The description lists steps',
  'extra-docs': 'The folder holds a README or a changelog',
  'refs-depth': 'A reference can be reached only through another',
  headings: 'A long body has no headings',
  todo: 'A TODO was left in',
  'home-path': "A path leads into one person's home folder",
  'script-empty': 'A script is empty',
  overlap: 'Two descriptions claim the same job',
  'listing-budget': 'The skill listing is over its budget',
} as const;

export type LintRule = keyof typeof LINT_RULES;

export interface LintDiagnostic {
  readonly rule: LintRule;
  /** An error breaks or changes loading, a warning is a likely mistake, and a note is style. */
  readonly severity: Severity;
  /** From 1. What concerns a whole file is on line 1. */
  readonly line: number;
  readonly message: string;
  readonly fix: string;
  /** Set when the line is in a file other than the skill's own. */
  readonly file?: string;
}

export interface LintedSkill {
  readonly skill: string;
  readonly path: string;
  /** Null for one that was given by its path, or that Claude Code does not load. */
  readonly scope: SkillScope | null;
  /** Null for a legacy command, which the benchmark rules do not cover. */
  readonly score: number | null;
  /** Worst first. */
  readonly findings: readonly LintDiagnostic[];
}

/** A finding about several skills. Its file and line are the best place to start fixing it. */
export interface LibraryDiagnostic extends LintDiagnostic {
  readonly file: string;
  readonly skills: readonly { readonly skill: string; readonly path: string; readonly line: number }[];
}

export interface LintReport {
  readonly skills: readonly LintedSkill[];
  readonly library: readonly LibraryDiagnostic[];
}

export function diagnostic(
  severity: Severity,
  rule: LintRule,
  line: number,
  message: string,
  fix: string,
): LintDiagnostic {
  return { rule, severity, line, message, fix };
}

export function computeLintScore(findings: readonly LintDiagnostic[]): number {
  return BENCHMARK_RULES.filter((id) => !findings.some(({ rule }) => rule === id)).length;
}

export function findSkillsBelowScore({ skills }: LintReport, least: number): LintedSkill[] {
  return skills.filter(({ score }) => score !== null && score < least);
}

export function allDiagnostics({ skills, library }: LintReport): LintDiagnostic[] {
  return [...skills.flatMap(({ findings }) => findings), ...library];
}
