import { command, shellWord } from '../../core/base/wording.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { Found } from './finding.ts';

/** An installed skill, as findings speak of it. */
export interface Subject {
  readonly about: Pick<Found, 'skill' | 'path' | 'uses'>;
  /** Commands that reach this copy from any folder. */
  readonly assess: string;
  readonly retire: string;
}

/** `uses` has each skill's recent uses, by its path. */
export function subjectsOf(
  installed: readonly Skill[],
  uses: ReadonlyMap<string | null, number>,
): (path: string | null) => Subject | null {
  const byPath = new Map<string | null, Skill>(installed.map((skill) => [skill.path, skill]));
  const copies = new Map<string, number>();
  for (const { name } of installed) copies.set(name, (copies.get(name) ?? 0) + 1);
  return (path) => {
    const skill = byPath.get(path);
    if (!skill || skill.off) return null;
    const { name, scope, owner } = skill;
    const isAlone = copies.get(name) === 1;
    const named = name.startsWith('-') ? ['--', name] : [name];
    const place = scope === 'project' && !isAlone ? `cd ${shellWord(owner)} && ` : '';
    return {
      about: { skill: name, path, uses: uses.get(path) ?? 0 },
      assess: place + command('assess', ...named),
      retire: command('retire', ...(isAlone ? named : [skill.path])),
    };
  };
}
