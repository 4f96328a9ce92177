/** Creates the tables of format 1. It is released, so it never changes. */
export const FORMAT_1 = `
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
create table skill_files (
  path text not null, skill text not null, mark text not null, fields text not null, primary key (path, skill)
) without rowid;
create table judged_grades (
  key text primary key,
  execution text not null,
  outcome text not null,
  quote text,
  reason text not null
);
create index judged_grades_by_execution on judged_grades (execution);

create table spending (
  id integer primary key,
  at integer not null,
  usd real not null,
  unattended integer not null
);
create index spending_by_time on spending (unattended, at);
create table graded_assertions (
  skill text not null, fingerprint text not null, position integer not null, ids text not null, judged integer not null,
  primary key (skill, fingerprint)
) without rowid;
create table outcomes (
  skill text not null, invocation text not null, checked_stamp integer not null, ended text not null,
  marks text not null, stamp integer not null, input_tokens integer not null, output_tokens integer not null,
  primary key (skill, invocation)
) without rowid;
create index outcomes_by_stamp on outcomes (stamp);
create table assessments (
  skill text not null, copy text not null, id text not null, at integer not null, revision text, suite_id text not null,
  sampled integer not null, pass integer not null, partial integer not null, fail integer not null,
  untestable integer not null, pass_rate integer, health text not null, alarm text not null, unique (skill, copy, id)
);
create table trials (
  id text primary key,
  key text not null,
  at integer not null,
  project text,
  trial blob not null
);
create index trials_by_key on trials (key, at);
create table trigger_runs (key text primary key, at integer not null, run text not null);
create table user_grades (
  execution text not null,
  assertion text not null,
  outcome text not null,
  primary key (execution, assertion)
);
create table battles (
  id text primary key,
  created_at integer not null,
  skill text,
  project text,
  pid integer,
  summary blob not null,
  content blob not null
);
create index battles_by_skill on battles (skill, created_at);
create table declines (
  battle text primary key references battles (id) on delete cascade,
  skill text not null, copy text not null, revision text not null, last_healthy text,
  project text, suite_file text not null, contenders text not null, failed_until integer not null,
  standing integer not null, mark text not null
);
create index declines_by_skill on declines (skill, copy);
create unique index one_standing_decline on declines (skill, copy) where standing = 1;
create table audits (id integer primary key, started_at integer not null, ended_at integer, error text);
create table open_findings (key text primary key, since integer not null) without rowid;
create table replies (key text primary key, skill text not null, at integer not null, value text not null);
create index replies_by_skill on replies (skill);
create table optimizations (
  id text primary key,
  created_at integer not null,
  applied_at integer,
  summary blob not null,
  material blob not null
);
create table team_receipts (id text primary key, stamp integer not null) without rowid;
create table team_places (folder text primary key, place text not null) without rowid;
`;
