import { command, counted } from '../../core/base/wording.ts';
import { type Finding, MAX_EVIDENCE_LINES } from '../../core/domain/finding.ts';
import type { FindingKind } from '../../core/domain/finding-kinds.ts';
import type { LibraryFinding, LintedSkill, LintFinding, LintReport } from '../lint/lint.ts';

const MAX_OVERLAPS = 10;

type UsesAt = (path: string) => number;

/** Null for style, and for what the usage findings say already. */
function kindOf({ rule, severity }: LintFinding): FindingKind | null {
  if (rule === 'suite-invalid') return 'broken-suite';
  if (severity === 'note' || rule === 'shadowed') return null;
  if (rule === 'secret') return 'secret';
  return severity === 'error' ? 'fails-to-load' : 'lint-warning';
}

function aboutSkill({ skill, path, scope, findings }: LintedSkill, uses: number): Finding[] {
  return [...new Set(findings.flatMap((finding) => kindOf(finding) ?? []))].flatMap((kind) => {
    // A plugin's files are not the user's to mend, so only what breaks a skill in use is worth telling.
    if (scope === 'plugin' && (kind !== 'fails-to-load' || uses === 0)) return [];
    const alike = findings.filter((finding) => kindOf(finding) === kind);
    const { message, fix } = alike[0] as LintFinding;
    const more = alike.length > 1 ? ` Lint has ${counted(alike.length - 1, 'more finding')} like it.` : '';
    return {
      ...{ kind, skill, path },
      message: `${message} ${fix}${more}`,
      action: command('lint', path),
      evidence: alike.slice(0, MAX_EVIDENCE_LINES).map(({ file = path, line, rule }) => `${file}:${line} (${rule})`),
    };
  });
}

function aboutLibrary({ rule, severity, message, fix, skills }: LibraryFinding, usesAt: UsesAt): Finding[] {
  const [first, second] = skills;
  if (severity === 'note' || !first) return [];
  const evidence = skills.map(({ path, line }) => `${path}:${line}`);
  if (rule !== 'overlap' || !second) {
    const action = command('usage', '--all-projects');
    return [{ kind: 'listing-over-budget', message: `${message} ${fix}`, action, evidence }];
  }
  const uses = usesAt(first.path) + usesAt(second.path);
  const action = command('battle', first.skill, second.skill);
  return [
    { kind: 'overlap', skill: first.skill, path: first.path, uses, message, action, evidence, identity: second.path },
  ];
}

/** Pairs grow with the square of a library: each skill is in one at most, the closest, and the list is cut short. */
function withFewOverlaps(library: readonly LibraryFinding[], usesAt: UsesAt): LibraryFinding[] {
  const paired = new Set<string>();
  return library.filter(({ rule, skills }) => {
    if (rule !== 'overlap') return true;
    const files = skills.map(({ path }) => path);
    const matters = files.some((file) => usesAt(file) > 0) && !files.some((file) => paired.has(file));
    if (!matters || paired.size >= 2 * MAX_OVERLAPS) return false;
    for (const file of files) paired.add(file);
    return true;
  });
}

export function lintFindings({ skills, library }: LintReport, usesAt: UsesAt): Finding[] {
  return [
    ...skills.flatMap((linted) => aboutSkill(linted, usesAt(linted.path))),
    ...withFewOverlaps(library, usesAt).flatMap((finding) => aboutLibrary(finding, usesAt)),
  ];
}
