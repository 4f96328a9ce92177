import fs from 'node:fs';
import path from 'node:path';
import { hasBuiltInName } from '../../../agents/claude/skills/built-in.ts';
import { groupBy } from '../../../core/base/maps.ts';
import { memoize } from '../../../core/base/memoize.ts';
import { type InvocationCount, withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { isAccessDenied } from '../../../core/system/real-folders.ts';
import { folderName } from '../../../core/system/recorded-path.ts';
import { findFirstSeenAt } from '../../store/identity.ts';
import { listProjects } from '../../store/invocations.ts';
import { listTexts, NEW_NAME_SIMILARITY, SAME_NAME_SIMILARITY } from './text-similarity.ts';
import type { IdentityEvidence, OriginUses } from './types.ts';

/** Two candidates whose texts fit this nearly as well leave the question open. */
const CLEAR_LEAD = 0.05;

/** An installed skill, with the uses that were recorded where it is now. */
export interface SuccessorCandidate {
  readonly key: string;
  readonly skill: Skill;
  readonly uses: readonly InvocationCount[];
}

const pluginOf = (name: string): string => name.slice(0, Math.max(0, name.indexOf(':')));

/** A skill whose file is still where it ran has not moved. Old versions of a plugin stay in the cache regardless. */
export function isStillOnDisk({ kind, uses }: OriginUses): boolean {
  const folders = new Set(uses.flatMap(({ folder }) => folder ?? []));
  const mayBeThere = (folder: string): boolean =>
    fs.existsSync(path.join(folder, 'SKILL.md')) || isAccessDenied(folder);
  return kind !== 'plugin' && [...folders].some(mayBeThere);
}

/** Uses that Claude Code's own skill of that name accounts for. */
export function looksBuiltIn({ kind, name }: Pick<OriginUses, 'kind' | 'name'>): boolean {
  return kind === 'built-in' || (kind === 'unknown' && hasBuiltInName(name));
}

/** Whether what is known of their places allows that the former skill is this installed one. */
export function mayHaveBecome({ placeOf }: IdentityEvidence, former: OriginUses, skill: Skill): boolean {
  const { name, kind, project } = former;
  const isSameName = withoutPluginPrefix(name) === withoutPluginPrefix(skill.name);
  if (kind === 'built-in') return false;
  if (skill.scope === 'plugin') return name.includes(':') && (isSameName || pluginOf(name) === pluginOf(skill.name));
  if (kind === 'plugin') return false;
  if (skill.scope !== 'project') return isSameName || kind !== 'project';
  if (project === null) return isSameName;
  const [there, here] = [placeOf(project), placeOf(skill.owner)];
  return there.lost || (there.repository ?? there.id) === (here.repository ?? here.id);
}

/** The one candidate whose text, name and history fit, if any does. */
export function chooseByText(
  evidence: IdentityEvidence,
  former: OriginUses,
  candidates: readonly SuccessorCandidate[],
): SuccessorCandidate | undefined {
  const texts = listTexts(former.uses);
  const [latest] = texts;
  if (!latest) return undefined;
  const ids = new Set(texts.map(({ id }) => id));
  const lastAt = former.uses[0]?.lastAt ?? 0;
  // A skill that was there while the former one still ran is its sibling, however alike they are.
  const wasThereToo = ({ name }: Skill): boolean =>
    ((evidence.store && findFirstSeenAt(evidence.store, name)) ?? Infinity) < lastAt;

  const fits = candidates.flatMap((candidate) => {
    const { skill, uses } = candidate;
    if (!mayHaveBecome(evidence, former, skill)) return [];
    const isExact = ids.has(skill.revision) || uses.some(({ revision }) => ids.has(revision ?? ''));
    const similarity = isExact ? 1 : evidence.compareTexts(latest, { skill: skill.name, id: skill.revision });
    if (similarity < SAME_NAME_SIMILARITY) return [];
    const isSameName = [skill.name, ...skill.aliases]
      .map(withoutPluginPrefix)
      .includes(withoutPluginPrefix(former.name));
    if (!isSameName && similarity < NEW_NAME_SIMILARITY) return [];
    if (skill.name !== former.name && (uses.some((use) => use.lastAt < lastAt) || (!isExact && wasThereToo(skill))))
      return [];
    const isSameFolderName = folderName(former.project ?? '/') === folderName(skill.owner || '.');
    return { candidate, score: similarity + Number(isExact) + 4 * Number(isSameName) + 2 * Number(isSameFolderName) };
  });
  const [best, second] = fits.sort((a, b) => b.score - a.score);
  return best && best.score - (second?.score ?? 0) >= CLEAR_LEAD ? best.candidate : undefined;
}

/** For each former skill that evidence ties to one installed skill, that skill. */
export function findSuccessors(
  evidence: IdentityEvidence,
  gone: readonly OriginUses[],
  candidates: readonly SuccessorCandidate[],
): Map<OriginUses, SuccessorCandidate> {
  const { store, placeOf } = evidence;
  const byName = groupBy(candidates, ({ skill }) => withoutPluginPrefix(skill.name));
  const namesakes = ({ name }: OriginUses): SuccessorCandidate[] => byName.get(withoutPluginPrefix(name)) ?? [];
  const startFolders = memoize(() => new Set((store ? listProjects(store) : []).map(({ project }) => project)));

  const byTitle = groupBy(candidates, ({ skill }) => (skill.scope === 'project' ? skill.aliases[0] : undefined));
  /** A renamed folder whose frontmatter still has the former name. */
  const followTitle = ({ name, kind, project }: OriginUses): SuccessorCandidate | undefined =>
    byTitle.get(name)?.find(({ skill }) => kind === 'project' && placeOf(skill.owner).id === placeOf(project ?? '').id);
  /** A lost folder whose skill ran only in sessions elsewhere was no project, but an earlier home folder. */
  const followHome = (former: OriginUses): SuccessorCandidate | undefined => {
    const { kind, project, uses } = former;
    if (kind !== 'project' || project === null || !placeOf(project).lost) return undefined;
    const personal = namesakes(former).find(({ skill }) => skill.scope === 'user');
    const ranThere = uses.some((use) => use.project !== null && project.startsWith(use.project));
    return personal && !ranThere && !startFolders(null).has(project) ? personal : undefined;
  };

  const found = new Map<OriginUses, SuccessorCandidate>();
  const movedTo = new Map<string, string>();
  for (const former of gone) {
    // A built-in skill is not renamed by its user.
    const others = looksBuiltIn(former) ? namesakes(former) : candidates;
    const next = followTitle(former) ?? chooseByText(evidence, former, others) ?? followHome(former);
    if (next) found.set(former, next);
    if (next?.skill.scope === 'project' && former.project !== null && placeOf(former.project).lost)
      movedTo.set(placeOf(former.project).id, placeOf(next.skill.owner).id);
  }
  // Once one skill shows where a project went, its other skills follow by name, however much they were edited.
  for (const former of gone) {
    if (former.project === null || found.has(former) || looksBuiltIn(former)) continue;
    const place = movedTo.get(placeOf(former.project).id);
    const isThere = ({ skill }: SuccessorCandidate): boolean =>
      skill.scope === 'project' && placeOf(skill.owner).id === place;
    const next = place && namesakes(former).find(isThere);
    if (next) found.set(former, next);
  }
  return found;
}
