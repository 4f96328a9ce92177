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
  /** Its time. Retention erases the `history` rows from before its cutoff. */
  readonly at?: Column;
  /** The id of its run or trial, and of its turn. A `history` row is erased with either, and any row with their project. */
  readonly run?: Column;
  readonly turn?: Column;
  /** Its skill's name. The row goes with a project if no other place has that skill. */
  readonly skill?: Column;
  /** The row goes with a project if one of these is at or below its folder. */
  readonly paths?: readonly Column[];
  /** For `history` with no `run` or `turn`. With `runs of its skill`, erasing any of those erases the row. */
  readonly quotes?: 'runs of its skill' | 'no run';
  /** The row still counts for something, so only its text is emptied, unless its project goes. */
  readonly keepsRow?: true;
  /** A row that several others share. It goes once its `key` is in no row of that table's column. */
  readonly sharedBy?: { readonly key: Column; readonly table: keyof Tables; readonly column: string };
  /** These columns cannot find its rows, so the erasing code names the table, and it has a test of its own. */
  readonly hasOwnRule?: true;
  /** Its rows are worked out again when they are missing, so they may be deleted at any time. */
  readonly isCache?: true;
}

const [PLAIN, JSON_TEXT, PACKED] = [{ format: 'plain' }, { format: 'json' }, { format: 'packed' }] as const;

/** A table that is missing here does not compile. Null is for one that has only ids, digests and numbers, or a view. */
export const TABLE_PLACES: { readonly [Name in keyof Tables]: TablePlace<keyof Tables[Name] & string> | null } = {
  turns: { holds: 'history', text: { content: PACKED }, at: 'at', turn: 'id', paths: ['project'] },
  attempts: {
    holds: 'history',
    text: { args: PLAIN, error: PLAIN },
    at: 'at',
    run: 'id',
    paths: ['project'],
    keepsRow: true,
  },
  requests: {
    holds: 'history',
    text: { text: PLAIN, commands: PLAIN, unknown_skills: PLAIN },
    at: 'at',
    turn: 'id',
    paths: ['project'],
  },
  forks: { holds: 'history', text: { loaded: PACKED }, turn: 'turn' },
  run_summaries: { holds: 'history', text: { summary: JSON_TEXT }, run: 'invocation', isCache: true },
  second_looks: { holds: 'history', text: { incidents: PACKED }, run: 'invocation' },
  judged_grades: { holds: 'history', text: { quote: PLAIN, reason: PLAIN }, run: 'execution' },
  replies: { holds: 'history', text: { value: JSON_TEXT }, at: 'at', skill: 'skill', quotes: 'runs of its skill' },
  trials: { holds: 'history', text: { trial: PACKED }, at: 'at', run: 'id', paths: ['project'] },
  trigger_runs: { holds: 'history', text: { run: JSON_TEXT }, at: 'at', quotes: 'no run' },
  audits: { holds: 'history', text: { error: PLAIN }, at: 'started_at', quotes: 'no run', keepsRow: true },
  // Version 0.1.0 cached parsed suites here, and a suite may quote a request.
  meta: { holds: 'history', text: { value: PLAIN }, hasOwnRule: true },
  // `material` is verbatim, like a battle's content.
  optimizations: { holds: 'history', text: { summary: { format: 'packed', field: 'learnedFrom' } }, hasOwnRule: true },

  // An inferred revision's text comes from runs, and its sample holds one run's arguments.
  revisions: {
    holds: 'skill',
    text: { text: PACKED, body: PACKED, sample: PACKED },
    at: 'first_seen_at',
    skill: 'skill',
  },
  skill_files: { holds: 'skill', text: { fields: JSON_TEXT }, skill: 'skill', paths: ['path'], isCache: true },
  folder_files: {
    holds: 'skill',
    text: { content: PACKED },
    sharedBy: { key: 'digest', table: 'folder_file_uses', column: 'digest' },
  },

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
  sources: { holds: 'names', hasOwnRule: true },
  source_states: { holds: 'names', text: { state: JSON_TEXT }, hasOwnRule: true },
  unclaimed: { holds: 'names', hasOwnRule: true },
  sessions: { holds: 'names', at: 'last_at', paths: ['project'] },
  hook_lines: { holds: 'names', at: 'at', paths: ['project'] },
  indirect_uses: { holds: 'names', at: 'at', paths: ['project'] },
  session_listings: { holds: 'names', at: 'at', paths: ['project'] },
  skill_lists: { holds: 'names', sharedBy: { key: 'id', table: 'session_listings', column: 'list' } },
  offers: { holds: 'names', skill: 'skill' },
  graded_assertions: { holds: 'names', skill: 'skill' },
  outcomes: { holds: 'names', run: 'invocation', skill: 'skill' },
  assessments: { holds: 'names', at: 'at', skill: 'skill', paths: ['copy'] },
  declines: { holds: 'names', skill: 'skill', paths: ['project', 'copy', 'suite_file'] },
  folder_versions: { holds: 'names', at: 'since', skill: 'skill', paths: ['owner'] },
  folder_file_uses: { holds: 'names', skill: 'skill', paths: ['owner'] },
  checkouts: { holds: 'names', paths: ['root'] },
  clones: { holds: 'names', sharedBy: { key: 'id', table: 'checkouts', column: 'clone' } },
  skill_moves: { holds: 'names', text: { former: PLAIN, later: PLAIN }, paths: ['project'] },
  team_places: { holds: 'names', hasOwnRule: true },
  sightings: { holds: 'names', run: 'attempt' },
  user_grades: { holds: 'names', run: 'execution' },
  text_samples: { holds: 'names', sharedBy: { key: 'revision', table: 'revisions', column: 'id' } },
  open_findings: { holds: 'names', skill: 'skill', paths: ['path'] },
  dismissals: { holds: 'names', skill: 'skill', paths: ['path'] },

  forgotten: null,
  invocations: null,
  links: null,
  listings: null,
  spending: null,
  team_receipts: null,
};

export interface FilePlace {
  /** Matches a file's path from the state folder, with forward slashes. The first place that matches counts. */
  readonly path: RegExp;
  readonly holds: TextKind | null;
  /**
   * How it is erased. By default `forget` deletes a `history` file that quotes the run or names the project, and leaves
   * any other. `if named` is for what was made from a run and may echo it in other words. `by task` loses single tasks,
   * under retention too, and `by row` is a database.
   */
  readonly erased?: 'if named' | 'by task' | 'by row';
}

/** A copy of the database from before a migration. Its tables are listed above. */
export const DATABASE_BACKUP = /^history\.db\.format-\d+\.bak$/;

/** Everything in the state folder, apart from the database itself. */
export const FILE_PLACES: readonly FilePlace[] = [
  { path: DATABASE_BACKUP, holds: 'history', erased: 'by row' },
  { path: /^optimizations\/.*\.diff$/, holds: 'verbatim', erased: 'if named' },
  { path: /^battles\/tasks\/.*\.yaml$/, holds: 'history', erased: 'by task' },
  { path: /^(battles|optimizations)\//, holds: 'history', erased: 'if named' },
  { path: /^audits\/|^audit-notice\.json$/, holds: 'history' },
  { path: /^picks\//, holds: 'verbatim', erased: 'if named' },
  // Every `forget` removes these copies, and they expire: see unpacked-copies.ts.
  { path: /^unpacked\//, holds: 'verbatim' },
  { path: /^(assertions|backups|replaced)\/|^config\.yaml$/, holds: 'verbatim' },
  { path: /^(logs|running|schedule)\/|^(retired|settings-before)\.json$/, holds: 'names' },
  { path: /^(hooks|schemas)\/|\.lock$|^\.git(ignore$|\/)/, holds: null },
];

export function isRedacted(holds: TextKind | null | undefined): boolean {
  return holds === 'history' || holds === 'skill';
}

export function findFilePlace(name: string): FilePlace | undefined {
  return FILE_PLACES.find((place) => place.path.test(name));
}
