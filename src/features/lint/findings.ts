import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { type Finding, MAX_EVIDENCE_LINES } from '../../core/domain/finding.ts';
import type { FindingKind } from '../../core/domain/finding-kinds.ts';
import { isOwnScope } from '../../core/domain/skill.ts';
import type { LibraryDiagnostic, LintDiagnostic, LintedSkill, LintReport } from './diagnostics.ts';

const MAX_OVERLAPS = 10;

type RecentUses = (path: string) => number;

/** Null for matters of style, and for what the usage findings already report. */
function toFindingKind({ rule, severity }: LintDiagnostic, hasFailed: boolean): FindingKind | null {
  if (rule === 'inline-script' && hasFailed) return 'fails-to-load';
  if (rule === 'suite-invalid') return 'broken-suite';
  if (severity === 'note' || rule === 'shadowed') return null;
  if (rule === 'secret') return 'secret';
  return severity === 'error' ? 'fails-to-load' : 'lint-warning';
}

function skillFindings({ skill, path, scope, findings }: LintedSkill, uses: number, hasFailed: boolean): Finding[] {
  return [...new Set(findings.flatMap((finding) => toFindingKind(finding, hasFailed) ?? []))].flatMap((kind) => {
    // The user cannot fix a plugin's, managed or synced files, so report only what breaks a skill that is in use.
    if (scope !== null && !isOwnScope(scope) && (kind !== 'fails-to-load' || uses === 0)) return [];
    const alike = findings.filter((finding) => toFindingKind(finding, hasFailed) === kind);
    const { message, fix } = alike[0] as LintDiagnostic;
    const more = alike.length > 1 ? ` Lint has ${pluralize(alike.length - 1, 'more finding')} like it.` : '';
    return {
      ...{ kind, skill, path, count: alike.length },
      message: `${message} ${fix}${more}`,
      action: formatCommand('lint', path),
      evidence: alike.slice(0, MAX_EVIDENCE_LINES).map(({ file = path, line, rule }) => `${file}:${line} (${rule})`),
    };
  });
}

function libraryFindings(found: LibraryDiagnostic, recentUses: RecentUses): Finding[] {
  const { rule, severity, message, fix, skills } = found;
  const [first, second] = skills;
  if (severity === 'note' || !first) return [];
  const evidence = skills.map(({ path, line }) => `${path}:${line}`);
  if (rule !== 'overlap' || !second) {
    const action = formatCommand('lint');
    return [{ kind: 'listing-over-budget', message: `${message} ${fix}`, action, evidence }];
  }
  const uses = recentUses(first.path) + recentUses(second.path);
  const action = formatCommand('battle', first.skill, second.skill);
  const { skill, path } = first;
  return [{ kind: 'overlap', skill, path, uses, message, action, evidence, identity: second.skill }];
}

/** The number of pairs grows quadratically, so keep only the closest pair for each skill, up to a limit. */
function limitOverlaps(library: readonly LibraryDiagnostic[], recentUses: RecentUses): LibraryDiagnostic[] {
  const paired = new Set<string>();
  return library.filter(({ rule, skills }) => {
    if (rule !== 'overlap') return true;
    const files = skills.map(({ path }) => path);
    const matters = files.some((file) => recentUses(file) > 0) && !files.some((file) => paired.has(file));
    if (!matters || paired.size >= 2 * MAX_OVERLAPS) return false;
    for (const file of files) paired.add(file);
    return true;
  });
}

/** `failing` has the paths of the skills that have failed to load in the history. */
export function lintFindings(
  { skills, library }: LintReport,
  recentUses: RecentUses,
  failing: ReadonlySet<string>,
): Finding[] {
  return [
    ...skills.flatMap((linted) => skillFindings(linted, recentUses(linted.path), failing.has(linted.path))),
    ...limitOverlaps(library, recentUses).flatMap((finding) => libraryFindings(finding, recentUses)),
  ];
}
