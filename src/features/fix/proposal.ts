import type { KnownDecline } from '../../core/domain/decline.ts';
import type { FileRewrite } from '../../core/domain/file-change.ts';
import type { MissedUses } from '../../core/domain/missed-job.ts';
import type { Problem } from '../../core/domain/problem.ts';
import type { SkillDraft } from '../optimize/edits.ts';

/** Where a change comes from. All but `model` are worked out from the runs alone. */
export type FixMethod = 'rename' | 'moved-file' | 'restore' | 'phrases' | 'model';

/** One step of a proposal. */
export interface FixChange {
  readonly method: FixMethod;
  /** What it does, in a sentence. */
  readonly summary: string;
  /** Empty for phrases, which come from `missed`. */
  readonly problems: readonly Problem[];
  readonly missed?: MissedUses;
  readonly before: SkillDraft;
  readonly after: SkillDraft;
}

export interface UnfixedProblem {
  readonly problem: Problem;
  readonly reason: string;
}

/** The skill that is to be fixed. */
export interface FixSubject {
  readonly name: string;
  /** What a suggested command calls it. See `IndexedSkill.chosenAs`. */
  readonly chosenAs: string;
  /** Its own file, with links followed. Null when it is not installed. */
  readonly file: string | null;
  /** Where its other files are. */
  readonly folder: string | null;
  /** Why it is not the user's to edit, as the end of a sentence that starts with its name, and what to do instead. */
  readonly readOnly: { readonly cause: string; readonly advice: string } | null;
  /** Its text, and the files that its open problems lie in. */
  readonly draft: SkillDraft;
}

export interface FixProposal {
  readonly subject: FixSubject;
  /** Each starts from the text that the one before it left. */
  readonly changes: readonly FixChange[];
  readonly unfixed: readonly UnfixedProblem[];
  /** Problems whose text has been edited, and that wait for runs. */
  readonly waiting: readonly Problem[];
  readonly trouble: { readonly runs: number; readonly of: number };
  /** Whether its suite has a confirmed task for `test` to run. */
  readonly canTest: boolean;
  /** A decline is no problem that `fix` can edit, but it must not call such a skill fine. */
  readonly decline: KnownDecline | null;
}

export function latestDraft({ subject, changes }: Pick<FixProposal, 'subject' | 'changes'>): SkillDraft {
  return changes.at(-1)?.after ?? subject.draft;
}

/** The files that differ between two drafts, by their paths from the skill's folder. */
export function compareDrafts(ownFile: string, before: SkillDraft, after: SkillDraft): FileRewrite[] {
  return [
    { file: ownFile, before: before.text, after: after.text },
    ...Object.entries(after.files).map(([file, text]) => ({ file, before: before.files[file] ?? null, after: text })),
  ].filter((rewrite) => rewrite.before !== rewrite.after);
}
