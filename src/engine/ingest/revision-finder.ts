import {
  bodyOfRun,
  commonTemplate,
  type Expansion,
  expandsTo,
  expansionOf,
  fixedLength,
  guessTemplate,
} from '../../agents/claude/skill-template.ts';
import { revisionId } from '../../core/domain/revision.ts';
import { mergeRevision } from '../store/attempts.ts';
import { listRevisions, revisionsVersion, type StoredRevision, saveRevision } from '../store/revisions.ts';
import type { Store } from '../store/store.ts';

/** A skill that is gone from disk and ran inline commands gives a new text each run. Only the latest are compared. */
const MAX_COMPARED = 24;

export interface LoadedText {
  readonly skill: string;
  readonly body: string;
  readonly args: string;
  readonly folder: string | null;
  readonly session: string;
  readonly at: number;
}

/** Tells which revision a run's text is, whatever its arguments were. */
export class RevisionFinder {
  private readonly known = new Map<string, StoredRevision[]>();

  private version = '';
  private stamp = 0;

  constructor(private readonly store: Store) {}

  /** Call `find` inside this, and this inside `store.write`. What was read before is kept unless the table changed. */
  during<T>(stamp: number, work: () => T): T {
    if (this.version !== revisionsVersion(this.store)) this.known.clear();
    this.stamp = stamp;
    const result = work();
    this.version = revisionsVersion(this.store);
    return result;
  }

  find(loaded: LoadedText): string {
    const run = expansionOf(loaded.body, loaded.args);
    const revisions = this.revisionsOf(loaded.skill);
    // What looks appended may be the skill's own line, "ARGUMENTS: $ARGUMENTS".
    const uncut = (): Expansion => ({ text: bodyOfRun(loaded.body, loaded.args), args: loaded.args });
    const [fitting] = revisions
      .filter(
        ({ body }) => expandsTo(body, run) || (run.appended && /\nARGUMENTS: /.test(body) && expandsTo(body, uncut())),
      )
      .sort((a, b) => Number(a.inferred) - Number(b.inferred) || fixedLength(b.body) - fixedLength(a.body));
    return fitting?.id ?? this.infer(loaded, run.appended ? { text: run.text, args: '' } : run, revisions);
  }

  private revisionsOf(skill: string): StoredRevision[] {
    if (!this.known.has(skill)) {
      this.known.set(skill, listRevisions(this.store, skill, MAX_COMPARED));
      // The file behind an inferred revision may have been installed since.
      for (const revision of this.known.get(skill) ?? []) if (!revision.inferred) this.absorbInto(revision);
    }
    return this.known.get(skill) ?? [];
  }

  private infer(
    { skill, folder, session, at }: LoadedText,
    run: Expansion,
    revisions: readonly StoredRevision[],
  ): string {
    const shared = revisions.map(
      ({ sample }) => sample && (commonTemplate(run, sample) ?? commonTemplate(sample, run)),
    );
    let body = shared.find((template) => template !== null) ?? guessTemplate(run);
    if (folder !== null) body = body.replaceAll(folder, () => `\${CLAUDE_SKILL_DIR}`);
    if (session.length >= 32) body = body.replaceAll(session, () => `\${CLAUDE_SESSION_ID}`);

    const sample = { text: run.text, args: run.args };
    const revision = { skill, id: revisionId(body), text: body, body, sample, inferred: true, firstSeenAt: at };
    saveRevision(this.store, revision);
    this.known.set(skill, [
      ...revisions.filter(({ inferred }) => !inferred),
      ...revisions.filter(({ inferred }) => inferred).slice(-MAX_COMPARED),
      revision,
    ]);
    this.absorbInto(revision);
    return revision.id;
  }

  private absorbInto({ skill, id, body }: StoredRevision): void {
    const revisions = this.known.get(skill) ?? [];
    const absorbed = revisions.filter((other) => other.id !== id && other.sample && expandsTo(body, other.sample));
    for (const other of absorbed) mergeRevision(this.store, skill, other.id, id, this.stamp);
    this.known.set(
      skill,
      revisions.filter((other) => !absorbed.includes(other)),
    );
  }
}
