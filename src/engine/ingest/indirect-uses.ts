import { digest } from '../../core/base/digest.ts';
import { type HookText, hashLines, type IndirectUseSign } from '../../core/domain/indirect-use.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { isWithin } from '../../core/system/paths.ts';
import { listSkills } from '../catalog/catalog.ts';
import { readInstalledBody } from '../catalog/installed-body.ts';
import { loadForgotten } from '../store/forgotten.ts';
import type { IndirectUseRow } from '../store/indirect-uses.ts';
import type { Workspace } from '../store/workspace.ts';

/** A hook may leave out parts of a skill, and the installed version may be a later one. */
const ENOUGH_OF_BODY = 0.5;

interface HashedSkill {
  readonly skill: Skill;
  readonly lines: readonly number[];
}

/** Tells which skill each sign is about. One serves a whole import, and reads each skill's file once. */
export class IndirectUseResolver {
  private readonly projects = new Set<string | null>();
  private readonly paths = new Set<string>();
  private readonly skillsByLine = new Map<number, HashedSkill[]>();

  constructor(private readonly workspace: Workspace) {}

  async resolve(signs: readonly IndirectUseSign[]): Promise<IndirectUseRow[]> {
    // Listing a project's skills stores their texts, which must not bring back a forgotten project's.
    const forgotten = loadForgotten(this.workspace.store);
    const kept = signs.filter(({ project, at }) => !forgotten.project(project, at));
    await this.addSkillsOf(
      kept.flatMap((sign) => (sign.kind === 'hook' && sign.lines.length > 0 ? [sign.project] : [])),
    );
    return kept.flatMap((sign): IndirectUseRow | IndirectUseRow[] => {
      if (sign.kind !== 'hook') return { ...sign, skill: sign.folder.split(/[/\\]/).at(-1) ?? '' };
      const { kind, session, project, at } = sign;
      return this.findInjected(sign).map(({ name: skill, folder }) => {
        return { id: digest(kind, session, skill), kind, skill, folder, project, session, at };
      });
    });
  }

  private async addSkillsOf(projects: readonly (string | null)[]): Promise<void> {
    const unseen = [...new Set(projects)].filter((project) => !this.projects.has(project));
    if (unseen.length === 0) return;
    for (const project of unseen) this.projects.add(project);
    const { skills } = await listSkills(
      this.workspace,
      unseen.filter((project) => project !== null),
    );
    for (const skill of skills.filter(({ path }) => !this.paths.has(path))) {
      this.paths.add(skill.path);
      const hashed = { skill, lines: hashLines(readInstalledBody(skill)) };
      for (const line of hashed.lines) this.skillsByLine.set(line, [...(this.skillsByLine.get(line) ?? []), hashed]);
    }
  }

  private findInjected({ lines, project }: HookText): Skill[] {
    const shared = new Map<HashedSkill, Set<number>>();
    for (const line of lines) {
      for (const hashed of this.skillsByLine.get(line) ?? [])
        shared.set(hashed, (shared.get(hashed) ?? new Set<number>()).add(line));
    }
    const found = [...shared].filter(
      ([{ skill, lines: own }, common]) =>
        common.size >= own.length * ENOUGH_OF_BODY &&
        (skill.scope !== 'project' || isWithin(skill.owner, project ?? '')),
    );
    // Skills made from one template share most lines. One that explains nothing beyond a fuller match was not given.
    const isExplained = (common: Set<number>): boolean =>
      found.some(([, other]) => other.size > common.size && [...common].every((line) => other.has(line)));
    return found.filter(([, common]) => !isExplained(common)).map(([{ skill }]) => skill);
  }
}
