import path from 'node:path';
import {
  autoMemoryFolder,
  instructionFiles,
  listAutoMemoryFiles,
  readMemories,
} from '../../agents/claude/memory-files.ts';
import { getOrCreate } from '../../core/base/maps.ts';
import { findCorrectingNotes, type MemoryNote } from '../../core/domain/correction.ts';
import type { GradedRun } from '../../core/domain/graded-run.ts';
import { redactAll } from '../../core/redact/redact.ts';
import type { Paths } from '../../core/system/paths.ts';
import { toMainCheckoutPath } from '../../core/system/real-folders.ts';
import type { AssessmentTarget } from './target.ts';

interface MemoryCache {
  /** The user's CLAUDE.md and every project's auto-memory. */
  readonly general: readonly MemoryNote[];
  readonly byProject: Map<string, readonly MemoryNote[]>;
}

/** Cached by the skill index, which all targets of an audit share, so each file is read once. */
const memoryCaches = new WeakMap<AssessmentTarget['index'], MemoryCache>();

function getMemoryCache(paths: Paths, { index }: AssessmentTarget): MemoryCache {
  return getOrCreate(memoryCaches, index, () => ({
    general: [path.join(paths.claude, 'CLAUDE.md'), ...listAutoMemoryFiles(paths)].flatMap(readMemories),
    byProject: new Map(),
  }));
}

/** Notes in memory files that correct the skill, redacted. Only the first in each file is returned. */
export async function findMemoryCorrections(
  paths: Paths,
  target: AssessmentTarget,
  runs: Iterable<GradedRun>,
): Promise<Omit<MemoryNote, 'folded'>[]> {
  const { name, skill, index } = target;
  const { general, byProject } = getMemoryCache(paths, target);
  const owner = skill?.scope === 'project' ? skill.owner : null;
  const projects = new Set([owner ?? paths.cwd]);
  for (const { project } of runs) if (project !== null) projects.add(project);
  const local = [...projects].flatMap((project) => {
    const memories = byProject.get(project) ?? instructionFiles(project).flatMap(readMemories);
    byProject.set(project, memories);
    return memories;
  });
  const found = findCorrectingNotes([name, ...(skill?.aliases ?? [])], [...general, ...local]);
  if (found.length === 0) return [];

  // A project's memory refers to the copy of the skill that loads in that project.
  const foldersOf = (some: Iterable<string>): Set<string> =>
    new Set([...some].map((project) => autoMemoryFolder(paths, toMainCheckoutPath(project))));
  const namesakes = index.installed.filter((other) => other.name === name && other.scope === 'project');
  const [own, others] = [foldersOf(projects), foldersOf(namesakes.map((other) => other.owner))];
  const isOwn = ({ file }: MemoryNote): boolean => {
    const folder = path.dirname(file);
    if (path.basename(folder) !== 'memory') return true;
    return owner === null ? !others.has(folder) : own.has(folder);
  };
  const firsts = found.filter(
    (memory, index) => isOwn(memory) && found.findIndex(({ file }) => file === memory.file) === index,
  );
  const texts = await redactAll(firsts.map(({ text }) => text));
  return firsts.map(({ file, line, feedback }, index) => ({ file, line, feedback, text: texts[index] ?? '' }));
}
