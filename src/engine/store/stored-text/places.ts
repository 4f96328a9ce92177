// The one list of the places that can hold a user's text. Whatever redacts or erases that text starts from here.

import type { Tables } from '../schema/tables.ts';

/**
 * - `history`: quotes runs or trials. It is redacted, and it expires.
 * - `skill`: a copy of a skill's text. It is redacted, and kept while its skill or project is.
 * - `verbatim`: has to stay exactly as it was given, to be run or put back. It is never redacted.
 * - `names`: only paths, and names of projects, skills and sessions.
 */
export type TextKind = 'history' | 'skill' | 'verbatim' | 'names';

/** `packed` is compressed JSON. With `field`, only that field of the JSON is redacted, and the rest is verbatim. */
export interface TextColumn {
  readonly format: 'plain' | 'json' | 'packed';
  readonly field?: string;
}

export interface TablePlace<Column extends string = string> {
  readonly holds: TextKind;
  /** The columns with free text. */
  readonly text?: Readonly<Partial<Record<Column, TextColumn>>>;
  /** The columns by which a row can be found: its time, its run's id, its skill, and paths at or below a project. */
  readonly at?: Column;
  readonly run?: Column;
  readonly skill?: Column;
  readonly paths?: readonly Column[];
  /** Its rows are worked out again when they are missing, so they may be deleted at any time. */
  readonly isCache?: true;
}

const [PLAIN, JSON_TEXT, PACKED] = [{ format: 'plain' }, { format: 'json' }, { format: 'packed' }] as const;

/** A table that is missing here does not compile. Null is for one that has only ids, digests and numbers, or a view. */
export const TABLE_PLACES: { readonly [Name in keyof Tables]: TablePlace<keyof Tables[Name] & string> | null } = {
  turns: { holds: 'history', text: { content: PACKED }, at: 'at', paths: ['project'] },
  attempts: {
    holds: 'history',
    text: { args: PLAIN, error: PLAIN },
    at: 'at',
    run: 'id',
    skill: 'skill',
    paths: ['project', 'folder'],
  },
  requests: {
    holds: 'history',
    text: { text: PLAIN, commands: PLAIN, unknown_skills: PLAIN },
    at: 'at',
    paths: ['project'],
  },
  forks: { holds: 'history', text: { loaded: PACKED } },
  run_summaries: { holds: 'history', text: { summary: PACKED }, run: 'invocation', isCache: true },
  judged_grades: { holds: 'history', text: { quote: PLAIN, reason: PLAIN }, run: 'execution' },
  replies: { holds: 'history', text: { value: JSON_TEXT }, at: 'at', skill: 'skill' },
  trials: { holds: 'history', text: { trial: PACKED }, at: 'at', run: 'id', paths: ['project'] },
  trigger_runs: { holds: 'history', text: { run: JSON_TEXT }, at: 'at' },
  audits: { holds: 'history', text: { error: PLAIN }, at: 'started_at' },
  // Version 0.1.0 cached parsed suites here, and a suite may quote a request.
  meta: { holds: 'history', text: { value: PLAIN } },
  // `material` is verbatim, like a battle's content.
  optimizations: { holds: 'history', text: { summary: { format: 'packed', field: 'learnedFrom' } }, at: 'created_at' },

  // An inferred revision's text comes from runs, and its sample holds one run's arguments.
  revisions: {
    holds: 'skill',
    text: { text: PACKED, body: PACKED, sample: PACKED },
    at: 'first_seen_at',
    skill: 'skill',
  },
  skill_files: { holds: 'skill', text: { fields: JSON_TEXT }, skill: 'skill', paths: ['path'], isCache: true },
  folder_files: { holds: 'skill', text: { content: PACKED } },

  // A skill's files before and after an edit. They quote no run, and are kept for as long as the edit can be undone.
  fixes: { holds: 'verbatim', text: { rewrites: PACKED }, paths: ['file'] },
  battles: {
    holds: 'verbatim',
    text: { summary: PACKED, content: PACKED },
    at: 'created_at',
    skill: 'skill',
    paths: ['project'],
  },

  // A transcript's path spells its project's, with dashes for the separators.
  sources: { holds: 'names', paths: ['path'] },
  source_states: { holds: 'names', paths: ['path'] },
  unclaimed: { holds: 'names', paths: ['path'] },
  sessions: { holds: 'names', at: 'last_at', paths: ['project'] },
  hook_lines: { holds: 'names', at: 'at', run: 'id', skill: 'skill', paths: ['project'] },
  indirect_uses: { holds: 'names', at: 'at', skill: 'skill', paths: ['project', 'folder'] },
  session_listings: { holds: 'names', at: 'at', paths: ['project'] },
  skill_lists: { holds: 'names' },
  offers: { holds: 'names', skill: 'skill' },
  graded_assertions: { holds: 'names', skill: 'skill' },
  outcomes: { holds: 'names', run: 'invocation', skill: 'skill' },
  assessments: { holds: 'names', at: 'at', skill: 'skill', paths: ['copy'] },
  declines: { holds: 'names', skill: 'skill', paths: ['project', 'copy', 'suite_file'] },
  folder_versions: { holds: 'names', at: 'since', skill: 'skill', paths: ['owner'] },
  folder_file_uses: { holds: 'names', skill: 'skill', paths: ['owner'] },
  checkouts: { holds: 'names', paths: ['root'] },
  clones: { holds: 'names' },
  skill_moves: { holds: 'names', paths: ['project'] },
  team_places: { holds: 'names' },
  open_findings: { holds: 'names', skill: 'skill', paths: ['path'] },
  dismissals: { holds: 'names', skill: 'skill', paths: ['path'] },

  forgotten: null,
  invocations: null,
  links: null,
  listings: null,
  sightings: null,
  spending: null,
  team_receipts: null,
  text_samples: null,
  user_grades: null,
};

export interface FilePlace {
  /** Matches a file's path from the state folder, with forward slashes. The first place that matches counts. */
  readonly path: RegExp;
  readonly holds: TextKind | null;
}

/** A copy of the database from before a migration. Its tables are listed above. */
export const DATABASE_BACKUP = /^history\.db\.format-\d+\.bak$/;

/** Everything in the state folder, apart from the database itself. */
export const FILE_PLACES: readonly FilePlace[] = [
  { path: DATABASE_BACKUP, holds: 'history' },
  { path: /^optimizations\/.*\.diff$/, holds: 'verbatim' },
  // `battles/tasks` has the tasks that were drafted from runs.
  { path: /^(audits|battles|optimizations)\//, holds: 'history' },
  { path: /^audit-notice\.json$/, holds: 'history' },
  { path: /^(assertions|backups|picks|replaced)\/|^config\.yaml$/, holds: 'verbatim' },
  { path: /^(logs|running|schedule)\/|^(retired|settings-before)\.json$/, holds: 'names' },
  { path: /^hooks\/|\.lock$|^\.gitignore$/, holds: null },
];

export function isRedacted(holds: TextKind | null | undefined): boolean {
  return holds === 'history' || holds === 'skill';
}
