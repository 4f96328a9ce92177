import path from 'node:path';
import { findProjectFolders } from '../../agents/claude/project-folders.ts';
import { readListingBudget } from '../../agents/claude/skills/listing-budget.ts';
import { pluralize } from '../../core/base/strings.ts';
import { MAIN_AGENT } from '../../core/domain/invocation.ts';
import { isListed, type Skill } from '../../core/domain/skill.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import type { Paths } from '../../core/system/paths.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { findStateSuite } from '../../engine/catalog/find-suite.ts';
import { diagnostic, type LibraryDiagnostic, type LintDiagnostic, type LintReport } from './diagnostics.ts';
import { namesIn } from './files.ts';
import { checkSuiteFile } from './folder-rules.ts';
import { lintTarget } from './lint-skill.ts';
import { checkListingBudget, checkOverlaps, type LintListingEntry } from './listing-rules.ts';
import { lineOfKey } from './parsed-skill.ts';
import { findPluginRoot, findUnloadedSkills, type LintTarget } from './targets.ts';

function toLintTarget(paths: Paths, skill: Skill): LintTarget {
  const known: LintDiagnostic[] = [];
  if (skill.shadowedBy !== null) {
    const message = `Claude Code loads ${skill.shadowedBy} under this name instead.`;
    known.push(diagnostic('warning', 'shadowed', 1, message, 'Rename one, or give its path to `skill-health retire`.'));
  }
  const suite = findStateSuite(paths, skill.name);
  if (suite) known.push(...checkSuiteFile(suite));
  return { ...skill, known, pluginRoot: skill.scope === 'plugin' ? findPluginRoot(skill.path) : null };
}

/** Other agents read this folder, so a skill that is only there is valid, but people expect Claude Code to load it. */
function checkOtherAgentsFolder(paths: Paths, skills: readonly Skill[]): LibraryDiagnostic[] {
  const root = path.join(paths.home, '.agents', 'skills');
  const unseen = namesIn(root)
    .map((skill) => ({ skill, path: path.join(root, skill, 'SKILL.md'), line: 1 }))
    .filter((other) => {
      const real = tryRealPath(other.path);
      return real !== null && !skills.some(({ name, realPath }) => name === other.skill || realPath === real);
    });
  const [first] = unseen;
  if (!first) return [];
  const message = `Claude Code does not read ${root}, which holds ${pluralize(unseen.length, 'skill')} that it lacks.`;
  const fix = `Link the ones that you want into ${path.join(paths.claude, 'skills')}.`;
  return [{ ...diagnostic('note', 'not-loaded', 1, message, fix), file: first.path, skills: unseen }];
}

/** Lints the installed skills that are on, and files in skills folders that Claude Code never loads. */
export async function lintInstalled(paths: Paths, installed: readonly Skill[]): Promise<LintReport> {
  // The rules are about how Claude Code loads and lists a skill.
  const skills = installed.filter(({ agents }) => agents.includes(MAIN_AGENT));
  const redact = await loadRedactor();
  const budget = readListingBudget(paths);
  const entries: LintListingEntry[] = [];
  const linted = skills
    .filter(({ off, embedded }) => !off && !embedded)
    .map((skill) => {
      const { linted, subject } = lintTarget(
        { ...toLintTarget(paths, skill), maxDescription: budget.description },
        redact,
      );
      if (subject && isListed(skill)) {
        const description = skill.nameOnly ? '' : redact(skill.description);
        const project = skill.scope === 'project' ? skill.owner : null;
        entries.push({ ...skill, description, project, line: lineOfKey(subject, 'description') });
      }
      return linted;
    });

  const owners = skills.flatMap(({ scope, owner }) => (scope === 'project' ? owner : []));
  const projects = [...new Set([...findProjectFolders(paths, paths.cwd), ...owners])];
  const strays = [paths.claude, ...projects.map((project) => path.join(project, '.claude'))]
    .flatMap((claude) => findUnloadedSkills(path.join(claude, 'skills'), skills))
    .map((stray) => lintTarget(stray, redact).linted);
  const library = [...checkListingBudget(entries, budget, true), ...checkOverlaps(entries)];
  return { skills: [...linted, ...strays], library: [...library, ...checkOtherAgentsFolder(paths, skills)] };
}
