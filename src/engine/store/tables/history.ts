import type { AttemptRoute, Status } from '../../../core/domain/attempt.ts';
import type { Route } from '../../../core/domain/invocation.ts';

export interface HistoryTables {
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
  sessions: { id: string; project: string | null; first_at: number; last_at: number };
  /** Attempts found in transcripts. */
  attempts: {
    id: string;
    skill: string;
    /** The name as it was typed or called. */
    called: string;
    route: AttemptRoute;
    status: Status;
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
    /** Of copies in several files, the lowest speaks for the attempt. */
    precedence: string;
    stamp: number;
  };
  /** Each session and prompt that an attempt was seen under: a forked session repeats it under new ones. */
  sightings: { attempt: string; session: string; prompt: string };
  /** Lines from the hooks. `joined` is 0 until another record stands for the same attempt: 1 by an id, 2 by the time. */
  hook_lines: {
    id: string;
    skill: string;
    route: Route;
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
  };
  /** The sub-agents that stored turns started (`wanted` is 1), and the links that stored sub-agents answer to. */
  links: { link: string; wanted: number; turn: string };
  /** The skill that each forked sub-agent opened with. */
  forks: { link: string; turn: string; loaded: Buffer };
  listings: { id: string };
  offers: {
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
    route: Route;
    at: number;
    session: string | null;
    project: string | null;
    folder: string | null;
    revision: string | null;
    model: string | null;
    client_version: string | null;
    captured: number;
    stamp: number;
  };
}

export const HISTORY_TABLES = `
create table meta (key text primary key, value text not null) without rowid;
create table sources (
  path text primary key, mark integer not null, offset integer not null, fingerprint text not null,
  unreadable integer not null
);
create index sources_by_mark on sources (mark);
create table source_states (path text primary key, state text not null, seen blob not null);
create table unclaimed (link text not null, path text not null, primary key (path, link)) without rowid;
create table sessions (id text primary key, project text, first_at integer not null, last_at integer not null) without rowid;
create table attempts (
  id text primary key, skill text not null, called text not null, route text not null, status text not null,
  at integer not null, session text not null, project text, folder text, revision text, model text,
  client_version text, turn text, fork text, args text, error text, precedence text not null, stamp integer not null
);
create index attempts_by_skill on attempts (
  status, skill, folder, project, revision, model, client_version, at, route, id, stamp, turn
);
create index attempts_by_time on attempts (at);
create index attempts_by_stamp on attempts (stamp);
create index attempts_by_turn on attempts (turn) where turn is not null;
create index attempts_by_fork on attempts (fork) where fork is not null and revision is null;
create table sightings (
  session text not null, attempt text not null, prompt text not null, primary key (attempt, session, prompt)
) without rowid;
create index sightings_by_prompt on sightings (prompt) where prompt <> '';
create table hook_lines (
  id text primary key, skill text not null, route text not null, at integer not null, session text, project text,
  prompt text, exact integer not null, joined integer not null, stamp integer not null
);
create index hook_lines_by_joined on hook_lines (joined, exact, at);
create index hook_lines_by_stamp on hook_lines (stamp);
create table turns (
  id text primary key, previous text, project text, at integer not null, weight integer not null,
  precedence text not null, content blob not null
);
create index turns_by_previous on turns (previous, at, id) where previous is not null;
create index turns_by_time on turns (at);
create table links (
  link text not null, wanted integer not null, turn text not null, primary key (link, wanted, turn)
) without rowid;
create index links_by_turn on links (turn);
create table forks (link text primary key, turn text not null, loaded blob not null);
create table listings (id text primary key) without rowid;
create table offers (
  skill text primary key, described integer not null, bare integer not null, last_described_at integer,
  last_bare_at integer
) without rowid;
create table revisions (
  skill text not null, id text not null, first_seen_at integer not null, sample blob, text blob not null,
  body blob not null, primary key (skill, id)
);
create table forgotten (id text primary key, until integer not null) without rowid;
create view invocations as
  select id, skill, route, at, session, project, folder, revision, model, client_version,
         turn is not null as captured, stamp
  from attempts where status = 'loaded' and route <> 'agent'
  union all
  select id, skill, route, at, session, project, null, null, null, null, 0, stamp from hook_lines where joined = 0;
`;
