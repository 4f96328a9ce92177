import fs from 'node:fs';
import path from 'node:path';
import type { Paths } from '../../core/system/paths.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import type { LintDiagnostic, LintReport } from './diagnostics.ts';
import { lintInstalled } from './lint-installed.ts';
import { lintPaths } from './lint-paths.ts';

/** Lints the given paths, skill names and plugins, or every installed skill when none is given. */
export async function lintRequestedSkills(
  paths: Paths,
  places: readonly string[],
  pluginDirs: readonly string[],
  warn: (message: string) => void,
): Promise<LintReport> {
  const isAll = places.length + pluginDirs.length === 0;
  const needsCatalog = isAll || places.some((place) => !fs.existsSync(path.resolve(paths.cwd, place)));
  const { skills, problems } = needsCatalog
    ? await listSkills({ paths, store: null, now: Date.now }, [paths.cwd])
    : { skills: [], problems: [] };
  if (!isAll) return lintPaths(paths, { places, pluginDirs, installed: skills }, warn);
  const report = await lintInstalled(paths, skills);
  const strays = report.skills.filter(({ scope }) => scope === null).map((stray) => path.dirname(stray.path));
  for (const problem of problems) if (!strays.some((folder) => problem.includes(folder))) warn(problem);
  return report;
}

export function filterByRules({ skills, library }: LintReport, rules: readonly string[]): LintReport {
  const isWanted = ({ rule }: LintDiagnostic): boolean => rules.includes(rule);
  return {
    skills: skills.map((skill) => ({ ...skill, findings: skill.findings.filter(isWanted) })),
    library: library.filter(isWanted),
  };
}
