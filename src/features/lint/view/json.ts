import type { LintResult } from '../../../core/domain/results.ts';
import type { LintDiagnostic, LintedSkill, LintReport } from '../diagnostics.ts';

/** An overlap is repeated under both of its skills, for scripts that read `skills` alone. */
function listOverlaps(skill: LintedSkill, { library }: LintReport): LintDiagnostic[] {
  return library.flatMap(({ skills, file: _file, ...found }) => {
    const own = found.rule === 'overlap' && skills.find(({ path }) => path === skill.path);
    return own ? { ...found, line: own.line } : [];
  });
}

export function lintJson(report: LintReport): LintResult {
  const skills = report.skills.map((skill) => {
    const findings = [...skill.findings, ...listOverlaps(skill, report)];
    return { ...skill, findings: findings.map((found) => ({ ...found, file: found.file ?? skill.path })) };
  });
  return { skills, library: report.library };
}
