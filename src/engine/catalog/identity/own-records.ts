import type { Invocation } from '../../../core/domain/invocation.ts';
import { listInvocations } from '../../store/invocations.ts';
import type { Store } from '../../store/store.ts';
import type { IndexedSkill, SkillUse } from './types.ts';

/** Those of the records that are this skill's. `recordedAs` fetches the records that were made under one name. */
export function listOwnRecords<T extends Omit<SkillUse, 'skill'>>(
  { key, names, index }: IndexedSkill,
  recordedAs: (name: string) => T[],
): T[] {
  return names.flatMap((skill) => {
    const answers = new Map<string, boolean>();
    let last: (Omit<SkillUse, 'skill'> & { readonly isOwn: boolean }) | undefined;
    return recordedAs(skill).filter(({ folder, project, revision }) => {
      // Like records usually arrive together, so reuse the last answer: building 100,000 keys is slow.
      if (last?.folder === folder && last.project === project && last.revision === revision) return last.isOwn;
      const place = `${folder}\0${project}\0${revision}`;
      const isOwn = answers.get(place) ?? index.identify({ skill, folder, project, revision }).key === key;
      answers.set(place, isOwn);
      last = { folder, project, revision, isOwn };
      return isOwn;
    });
  });
}

/** Newest first, under any name that it has had. */
export function listOwnInvocations(store: Store, target: IndexedSkill): Invocation[] {
  const found = listOwnRecords(target, (skill) => listInvocations(store, { skill }));
  return found.sort((a, b) => b.at - a.at || (a.id < b.id ? -1 : 1));
}
