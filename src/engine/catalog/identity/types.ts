import type { InvocationCount } from '../../../core/domain/invocation.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import type { CatalogWorkspace } from '../catalog.ts';
import type { CompareTexts } from './text-similarity.ts';
import type { Place } from './worktree-places.ts';

/** What the history knows of a use. An invocation, a stored run and a count all fit. */
export type SkillUse = Pick<InvocationCount, 'skill' | 'folder' | 'project' | 'revision'>;

/** What a record says about where its skill lived. */
export interface SkillOrigin {
  /** Tells it from every other skill of the same index. A move can change it, so store invocation ids and not this. */
  readonly key: string;
  /** `unknown` is for uses that name no folder: of a command, of most built-in skills, or seen by a hook alone. */
  readonly kind: 'personal' | 'project' | 'plugin' | 'built-in' | 'unknown';
  /** The folder that owns the skill, or for `unknown` the one that its sessions started in, if they share a project. */
  readonly project: string | null;
}

/** One skill through all its names, folders and clones, installed or not. */
export interface SkillIdentity extends SkillOrigin {
  /** Its name today, or its last. */
  readonly name: string;
  /** `name`, then every other that its uses were recorded under. Revisions are stored under these. */
  readonly names: readonly string[];
  /** Null when it is only in the history. Of several clones' copies, the current folder's. */
  readonly skill: Skill | null;
  /** Latest first. */
  readonly uses: readonly InvocationCount[];
}

/** The one answer to "which skill was that?". */
export interface SkillIndex {
  /** One copy of each installed skill. */
  readonly installed: readonly Skill[];
  /** Every skill that has run, the most recently used first. */
  readonly used: readonly SkillIdentity[];
  identify(use: SkillUse): SkillIdentity;
  identifyInstalled(skill: Skill): SkillIdentity;
  /** How many clones and worktrees have a copy of this skill. */
  countCopies(skill: Skill): number;
  /** Skills with this one's name that are gone, and that may have been this one for all that is known. */
  listUnexplained(skill: Skill): readonly SkillIdentity[];
  /** The same for a folder in any clone or worktree of its project. */
  identifyFolder(folder: string): string;
  /** Whether a folder is in a project, in any of its clones or worktrees. */
  isInProject(project: string, folder: string): boolean;
}

/** A skill with the index that it was found in. */
export interface IndexedSkill extends SkillIdentity {
  readonly index: SkillIndex;
  /** The run's id or package's prefix that chose it. A suggested command repeats it, since the name may mean another. */
  readonly chosenAs?: string;
}

/** The uses of one origin. */
export interface OriginUses extends SkillOrigin {
  /** The name of its last use. */
  readonly name: string;
  /** Latest first, and never empty. */
  readonly uses: readonly InvocationCount[];
}

/** The evidence that identities are decided on. */
export interface IdentityEvidence extends CatalogWorkspace {
  readonly placeOf: (folder: string) => Place;
  readonly compareTexts: CompareTexts;
}
