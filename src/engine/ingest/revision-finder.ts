import type { LoadedSkill, SkillTemplates } from '../../agents/transcript-format.ts';
import { revisionId } from '../../core/domain/revision.ts';
import { mergeRevision } from '../store/attempts.ts';
import { listRevisions, revisionsVersion, type StoredRevision, saveRevision } from '../store/revisions.ts';
import type { Store } from '../store/store.ts';

/** A skill that is gone from disk and ran inline commands gives a new text each run. Only the latest are compared. */
const MAX_COMPARED = 24;

type NamedLoad = LoadedSkill & { readonly skill: string; readonly at: number };

/** Finds the revision of a skill that a run used, whatever its arguments were. */
export class RevisionFinder {
  private readonly known = new Map<string, StoredRevision[]>();
  private version = '';
  private stamp = 0;

  constructor(
    private readonly store: Store,
    private readonly templates: SkillTemplates,
  ) {}

  /** Call `find` inside this, and this inside `store.write`. Revisions stay cached unless their table changed. */
  inBatch<T>(stamp: number, work: () => T): T {
    if (this.version !== revisionsVersion(this.store)) this.known.clear();
    this.stamp = stamp;
    const result = work();
    this.version = revisionsVersion(this.store);
    return result;
  }

  find(loaded: NamedLoad): string | null {
    const { createMatcher, fixedLength } = this.templates;
    const matches = createMatcher(loaded);
    const revisions = this.loadRevisions(loaded.skill);
    // Prefer a revision that was seen on disk, and then the one that explains more of the run's text.
    const [best] = revisions
      .filter(({ body }) => matches(body))
      .sort((a, b) => Number(a.inferred) - Number(b.inferred) || fixedLength(b.body) - fixedLength(a.body));
    return best?.id ?? (loaded.isExcerpt ? null : this.infer(loaded, revisions));
  }

  private loadRevisions(skill: string): StoredRevision[] {
    if (!this.known.has(skill)) {
      this.known.set(skill, listRevisions(this.store, skill, MAX_COMPARED));
      // The file behind an inferred revision may have been installed since.
      for (const revision of this.known.get(skill) ?? []) if (!revision.inferred) this.mergeInferredInto(revision);
    }
    return this.known.get(skill) ?? [];
  }

  private infer(loaded: NamedLoad, revisions: readonly StoredRevision[]): string {
    const { skill, at } = loaded;
    const samples = revisions.flatMap(({ sample }) => sample ?? []);
    const { template: body, sample } = this.templates.infer(loaded, samples);
    const revision = { skill, id: revisionId(body), text: body, body, sample, inferred: true, firstSeenAt: at };
    saveRevision(this.store, revision);
    this.known.set(skill, [
      ...revisions.filter(({ inferred }) => !inferred),
      ...revisions.filter(({ inferred }) => inferred).slice(-MAX_COMPARED),
      revision,
    ]);
    this.mergeInferredInto(revision);
    return revision.id;
  }

  private mergeInferredInto({ skill, id, body }: StoredRevision): void {
    const revisions = this.known.get(skill) ?? [];
    const absorbed = revisions.filter(
      (other) => other.id !== id && other.sample && this.templates.expandsTo(body, other.sample),
    );
    for (const other of absorbed) mergeRevision(this.store, skill, other.id, id, this.stamp);
    const remaining = revisions.filter((other) => !absorbed.includes(other));
    this.known.set(skill, remaining);
  }
}
