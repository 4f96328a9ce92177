import { digest } from '../../core/base/digest.ts';
import { getOrCreate } from '../../core/base/maps.ts';
import type { StoredOutcome } from '../../core/domain/graded-run.ts';
import type { SharedRecord, SharedSkill } from '../../core/domain/team.ts';
import { loadSkillIndex } from '../../engine/catalog/identity/load-skill-index.ts';
import { listGradesAfter, type StoredGrade } from '../../engine/store/outcomes.ts';
import type { Store } from '../../engine/store/store.ts';
import { type InvocationChange, listInvocationChanges, machineId } from '../../engine/store/team.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { createSkillIdentifier, findInvokedCopy } from './skill-identity.ts';

/** This machine's version of one invocation. */
export interface LocalRecord {
  readonly record: Omit<SharedRecord, 'version'>;
  /** A hook logged it, so a copy of this history that lacks the transcript would count it. */
  readonly hooked: boolean;
}

export interface LocalChanges {
  readonly localRecords: readonly LocalRecord[];
  readonly skills: readonly SharedSkill[];
  readonly heldBack: number;
}

const UNGRADED = { met: null, unmet: null, not_applicable: null };
const UNCOUNTED = { skill: null, at: null, route: null, revision: null, model: null, ...UNGRADED };

/** By invocation. A run that was graded under two names has the later grades. */
function groupGradesAfter(store: Store, stamp: number): Map<string, StoredGrade[]> {
  const grades = new Map<string, StoredGrade[]>();
  for (const grade of listGradesAfter(store, stamp)) {
    const earlier = grades.get(grade.invocation);
    if (earlier?.[0]?.skill === grade.skill) earlier.push(grade);
    else grades.set(grade.invocation, [grade]);
  }
  return grades;
}

/** When a transcript's attempt and a hook line share an id, the attempt is used. */
function dedupeById(changes: readonly InvocationChange[]): InvocationChange[] {
  const byId = new Map<string, InvocationChange>();
  for (const change of changes) if (change.source === 'transcript' || !byId.has(change.id)) byId.set(change.id, change);
  return [...byId.values()];
}

/** All that changed after a stamp, in the form in which it may leave this machine. Nothing else builds a record. */
export async function collectLocalChanges(workspace: Workspace, afterStamp: number): Promise<LocalChanges> {
  const { store, paths } = workspace;
  const changes = listInvocationChanges(store, afterStamp);
  if (changes.length === 0) return { localRecords: [], skills: [], heldBack: 0 };
  const grades = groupGradesAfter(store, afterStamp);
  const hooked = new Set(changes.flatMap(({ id, source }) => (source === 'hook' ? id : [])));
  const index = await loadSkillIndex(workspace);
  const isShareable = await (await import('./shareable-names.ts')).loadShareableNameCheck(paths);
  const identify = createSkillIdentifier(workspace);
  const machine = machineId(store);

  const skills = new Map<string, SharedSkill | null>();
  const toSharedSkill = (use: InvocationChange): SharedSkill | null => {
    const where = [use.skill, use.folder, use.project, use.revision, use.source].join('\0');
    return getOrCreate(skills, where, () => {
      const copy = findInvokedCopy(index, use);
      const facts = copy && { name: isShareable(copy.name) ? copy.name : null, ...identify(copy) };
      return facts && { id: digest(JSON.stringify(facts)), ...facts };
    });
  };
  // A cloud's name for a model can hold an account number or a project.
  const toSharedModel = ({ model }: InvocationChange): string | null => {
    const name = model && (/claude-[a-z\d.-]+/.exec(model)?.[0] ?? model);
    return name && isShareable(name) ? name : null;
  };
  const toSharedOutcomes = (graded: readonly StoredGrade[]): Pick<SharedRecord, keyof typeof UNGRADED> => {
    const having = (wanted: StoredOutcome): string[] =>
      graded
        .filter(({ outcome }) => outcome === wanted)
        .map(({ assertion }) => (isShareable(assertion) ? assertion : `#${digest(assertion)}`))
        .sort();
    return { met: having('met'), unmet: having('unmet'), not_applicable: having('not-applicable') };
  };

  const latest = dedupeById(changes);
  const localRecords = latest.flatMap((change): LocalRecord | [] => {
    const { id, stamp, source, route, revision } = change;
    const own = { id, machine, stamp, source };
    if (!change.counts) return { record: { ...own, ...UNCOUNTED }, hooked: hooked.has(id) };
    const skill = toSharedSkill(change);
    if (skill === null) return [];
    const graded = grades.get(id);
    const facts = { skill: skill.id, at: new Date(change.at), route, revision, model: toSharedModel(change) };
    return { record: { ...own, ...facts, ...(graded ? toSharedOutcomes(graded) : UNGRADED) }, hooked: hooked.has(id) };
  });
  const distinct = new Map([...skills.values()].flatMap((skill) => (skill ? [[skill.id, skill] as const] : [])));
  return { localRecords, skills: [...distinct.values()], heldBack: latest.length - localRecords.length };
}
