import type { Generated } from 'kysely';
import type { RunEnding } from '../../../core/domain/execution.ts';
import type { DecidedOutcome, GradeOutcome } from '../../../core/domain/grade.ts';
import type { AttemptRoute, AttemptStatus, InvocationRoute } from '../../../core/domain/invocation.ts';
import type { Alarm, Health } from '../../../core/domain/verdict.ts';

interface FindingRow {
  key: string;
  kind: string | null;
  skill: string | null;
  path: string | null;
  count: number;
  last_seen_at: number;
}

/** The rows of every table, in the newest database format. */
export interface Tables {
  /** Small facts by name. */
  meta: { key: string; value: string };
  /** How far each transcript and telemetry file has been read. */
  sources: {
    path: string;
    /** Size and time when it was read: a file with the same mark has nothing new. */
    mark: number;
    offset: number;
    /** Of the bytes at the start and before the offset, to notice a replaced file. */
    fingerprint: string;
    unreadable: number;
  };
  /** The reader's state at a source's offset, apart from `sources` to keep the scan of that table quick. */
  source_states: { path: string; state: string; seen: Buffer };
  /** Sub-agents' files whose steps were not stored, by each link with which an execution could still claim them. */
  unclaimed: { link: string; path: string };
  sessions: { id: string; project: string | null; first_at: number; last_at: number; agent: string };
  /** Attempts found in transcripts. */
  attempts: {
    id: string;
    skill: string;
    /** The name as it was typed or called. */
    called: string;
    agent: string;
    route: AttemptRoute;
    status: AttemptStatus;
    at: number;
    session: string;
    project: string | null;
    folder: string | null;
    revision: string | null;
    model: string | null;
    client_version: string | null;
    /** The turn in which its execution starts. Null once that is erased. */
    turn: string | null;
    /** The link of the sub-agent that holds a forked skill's text. */
    fork: string | null;
    /** A forked skill's arguments, kept until that text is found. */
    args: string | null;
    error: string | null;
    /** Of copies in several files, the one with the lowest value is stored. */
    precedence: string;
    stamp: number;
  };
  /** Each session and prompt that an attempt was seen under: a forked session repeats it under new ones. */
  sightings: { attempt: string; session: string; prompt: string };
  /** Lines from the hooks. `joined` is 0 until it is found to duplicate another record: 1 by an id, 2 by the time. */
  hook_lines: {
    id: string;
    skill: string;
    route: InvocationRoute;
    at: number;
    session: string | null;
    project: string | null;
    prompt: string | null;
    /** 1 when the line carries an id to join by. */
    exact: number;
    joined: number;
    stamp: number;
  };
  /** What happened between two prompts, or in one sub-agent. Executions that overlap share their turns. */
  turns: {
    id: string;
    previous: string | null;
    project: string | null;
    at: number;
    weight: number;
    precedence: string;
    content: Buffer;
    /** The version of the reader that stored it. */
    reader: number;
  };
  /** The sub-agents that stored turns started (`wanted` is 1), and the links that lead to stored sub-agents. */
  links: { link: string; wanted: number; turn: string };
  /** The skill that each forked sub-agent opened with. */
  forks: { link: string; turn: string; loaded: Buffer };
  /** Signs that a skill was used without being invoked, such as a read of its file. */
  indirect_uses: {
    id: string;
    kind: string;
    skill: string;
    folder: string | null;
    project: string | null;
    session: string;
    at: number;
  };
  requests: {
    id: string;
    session: string;
    project: string | null;
    at: number;
    text: string;
    /** Both have one name a line. */
    commands: string;
    unknown_skills: string;
  };
  skill_lists: { id: string; names: string };
  session_listings: { session: string; list: string; project: string | null; at: number };
  listings: { id: string };
  offers: {
    agent: string;
    skill: string;
    described: number;
    bare: number;
    last_described_at: number | null;
    last_bare_at: number | null;
  };
  /** `sample` is the run that an inferred revision was worked out from, and null for one seen on disk. */
  revisions: { skill: string; id: string; text: Buffer; body: Buffer; sample: Buffer | null; first_seen_at: number };
  /** Digests of the turns and projects that the user erased, up to a time, so that reading a transcript again does not bring it back. */
  forgotten: { id: string; until: number };
  /** A view: loaded attempts, and hook lines that no transcript has joined. */
  invocations: {
    id: string;
    skill: string;
    route: InvocationRoute;
    at: number;
    session: string | null;
    project: string | null;
    folder: string | null;
    revision: string | null;
    model: string | null;
    client_version: string | null;
    captured: number;
    agent: string;
    stamp: number;
  };
  /** What was parsed from each skill's file, as JSON. It holds for as long as the file's `mark` is the same. */
  skill_files: { path: string; skill: string; mark: string; fields: string };
  /** Grades that were paid for. `key` is a digest of the judge, the assertion and the execution's content. */
  judged_grades: { key: string; execution: string; outcome: GradeOutcome; quote: string | null; reason: string };
  /** One row per model call. `usd` is the estimate until the call ends, and stays so if the process dies first. */
  spending: { id: Generated<number>; at: number; usd: number; unattended: 0 | 1 };
  /** Every assertion that a skill's executions were graded on, its place in their `outcomes.marks`, and its ids as JSON. */
  graded_assertions: { skill: string; fingerprint: string; position: number; ids: string; judged: number };
  /** All the outcomes of one execution, a letter each. */
  outcomes: {
    skill: string;
    invocation: string;
    /** The invocation's stamp when it was checked. */
    checked_stamp: number;
    ended: RunEnding;
    marks: string;
    /** Grows whenever the row changes. */
    stamp: number;
    input_tokens: number;
    output_tokens: number;
  };
  /** Each stretch of time in which a skill's folder stayed the same. `files` is a packed list of `VersionFile`. */
  folder_versions: {
    skill: string;
    owner: string;
    id: string;
    since: number;
    held_at: number;
    mark: string;
    files: Buffer;
  };
  /** Redacted copies of skills' files, each stored once. */
  folder_files: { digest: string; content: Buffer };
  /** Which skills have had each copy. One that no skill needs is deleted. */
  folder_file_uses: { skill: string; owner: string; digest: string; replaced_at: number | null };
  /** A packed `RunSummary`, which quotes the run. It holds while the invocation's stamp and the code's version are the same. */
  run_summaries: { skill: string; invocation: string; stamp: number; version: string; summary: string };
  /** What a judge last found in a run, packed. `key` is a digest of the judge and the run as it was last asked about. */
  second_looks: { invocation: string; key: string; answered: number; incidents: Buffer | null };
  /** Rows are added and never changed. */
  assessments: {
    skill: string;
    copy: string;
    id: string;
    at: number;
    revision: string | null;
    suite_id: string;
    sampled: number;
    pass: number;
    partial: number;
    fail: number;
    untestable: number;
    pass_rate: number | null;
    health: Health;
    alarm: Alarm;
  };
  /** Finished trials. `key` is a digest of all its inputs, `trial` the packed, redacted result, and `cost` a `TrialCost` as JSON. */
  trials: { id: string; key: string; at: number; project: string | null; trial: Buffer; cost: string | null };
  /** Finished trigger tests. `key` is a digest of all its inputs, and `run` is its outcome as JSON. No prompt is kept. */
  trigger_runs: { key: string; at: number; run: string };
  /** Grades that the user gave. `assertion` is a digest of its wording, so a reworded assertion starts with none. */
  user_grades: { execution: string; assertion: string; outcome: DecidedOutcome };
  battles: {
    id: string;
    created_at: number;
    /** The skill whose decline queued it. */
    skill: string | null;
    project: string | null;
    /** The process that is running it. */
    pid: number | null;
    /** Packed: its `BattleSummary`, and apart from that the contenders and tasks, which may be large. */
    summary: Buffer;
    content: Buffer;
  };
  /** A battle that a decline queued. `standing` is 1 for the battle of a skill's current decline. */
  declines: {
    battle: string;
    skill: string;
    copy: string;
    revision: string;
    last_healthy: string | null;
    project: string | null;
    suite_file: string;
    /** Their names, as JSON. */
    contenders: string;
    failed_until: number;
    standing: number;
    mark: string;
  };
  /** Ids give the order, since the clock can be set back. A row with no end is running, or was killed. */
  audits: { id: number | null; started_at: number; ended_at: number | null; error: string | null };
  /** What the last finished audit found. Rows from format 1 have only `key` and `since`. */
  open_findings: FindingRow & { since: number; worse_at: number | null };
  /** Findings that the user has hidden, with the evidence that they had seen. */
  dismissals: FindingRow & { dismissed_at: number };
  /** Replies that were paid for, as JSON. `key` is a digest of the model and the request. They may quote the skill's history. */
  replies: { key: string; skill: string; at: number; value: string };
  /** See `AppliedFix`. `problems` is JSON, and `rewrites` is packed. */
  fixes: {
    id: number | null;
    at: number;
    skill: string;
    file: string;
    problems: string;
    rewrites: Buffer;
    tested: string | null;
  };
  optimizations: {
    id: string;
    created_at: number;
    /** Null unless its text is in the skill's file, as far as we know. */
    applied_at: number | null;
    /** Packed: the `Optimization`, and apart from that its inputs, which may be large. */
    summary: Buffer;
    material: Buffer;
  };
  /** A git repository on disk. Its id survives a rename, and git is asked again when `mark` changes. */
  clones: { id: string; mark: string; first_commit: string | null; address: string | null };
  /** The top folder of a clone or of one of its worktrees. It outlasts the folder. */
  checkouts: { root: string; clone: string };
  /** A skill that was moved or renamed, by its keys before and after. `project` owned it before. */
  skill_moves: { former: string; later: string; project: string | null };
  /** Hashes of some of a revision's word pairs, as JSON, for comparing texts. */
  text_samples: { revision: string; hashes: string };
  /** The last push to each server. A server that holds the receipt has every change up to the stamp. */
  team_receipts: { id: string; stamp: number };
  /** By a digest of its path, the repository that a folder was last seen in, as JSON. It outlasts the folder. */
  team_places: { folder: string; place: string };
}
