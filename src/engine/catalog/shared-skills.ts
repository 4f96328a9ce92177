import { groupBy } from '../../core/base/maps.ts';
import type { Skill } from '../../core/domain/skill.ts';

export function shareAgent(a: Skill, b: Skill): boolean {
  return a.agents.some((agent) => b.agents.includes(agent));
}

/** Each agent keeps its own download of a plugin, so a plugin's skill is known by its name. */
const sourceOf = ({ scope, owner, name, realPath }: Skill): string =>
  scope === 'plugin' ? `${owner} ${name}` : realPath;

/** The first agent's view of the skill stands, as far as that agent loads it. */
function join(first: Skill, other: Skill): Skill {
  const aliases = [...new Set([...first.aliases, other.name, ...other.aliases])].filter((name) => name !== first.name);
  if (other.off && !first.off) return { ...first, aliases };
  if (first.off && !other.off) return { ...other, name: first.name, aliases };
  return { ...first, aliases, agents: [...new Set([...first.agents, ...other.agents])] };
}

/** Makes one skill of a folder that several agents reach. Each of `skills` is one agent's, and they come agent by agent. */
export function joinSharedSkills(skills: readonly Skill[]): readonly Skill[] {
  if (skills.every((skill) => shareAgent(skill, skills[0] as Skill))) return skills;
  return [...groupBy(skills, sourceOf).values()].flatMap((copies) => {
    const joined = copies.filter((copy) => shareAgent(copy, copies[0]));
    for (const other of copies.slice(joined.length)) {
      // Several projects can link to one folder, and then each has its own entry.
      const exact = joined.findIndex(({ owner }) => owner === other.owner);
      const index =
        exact >= 0 ? exact : joined.findIndex(({ scope }) => scope !== 'project' || other.scope !== 'project');
      const first = joined[index];
      if (first) joined[index] = join(first, other);
      else joined.push(other);
    }
    return joined;
  });
}
