/** Takes a database from format 1 to format 2. */
export const FORMAT_2 = `
-- The version of the reader that stored each turn, so that a later one reads the transcript again
alter table turns add column reader integer not null default 1;

-- Projects and the skill behind each use
create table clones (id text primary key, mark text not null, first_commit text, address text) without rowid;
create table checkouts (root text primary key, clone text not null) without rowid;
create table skill_moves (former text primary key, later text not null, project text) without rowid;
create table text_samples (revision text primary key, hashes text not null) without rowid;
create index attempts_of_agents on attempts (skill) where route = 'agent';

-- Uses that are not invocations
create table indirect_uses (
  id text primary key, kind text not null, skill text not null, folder text, project text,
  session text not null, at integer not null
) without rowid;

-- Versions of a skill's folder
create table folder_versions (
  skill text not null, owner text not null, id text not null, since integer not null, held_at integer not null,
  mark text not null, files blob not null
);
create index folder_versions_by_skill on folder_versions (skill, owner);
create table folder_files (digest text primary key, content blob not null);
create table folder_file_uses (
  skill text not null, owner text not null, digest text not null, replaced_at integer, primary key (skill, owner, digest)
) without rowid;

-- Format 1 counted an outage against the skill, and a run that stopped in mid-work as completed. Both are graded again.
delete from outcomes where ended = 'error';
-- Checks are graded again, which is free: those of unfinished runs, and those that missed a PowerShell call.
update outcomes set checked_stamp = -1;

-- Format 1 cached parsed suites, and a suite may quote a request.
delete from meta where key = 'suites';

-- Second looks
create table second_looks (invocation text primary key, key text not null, answered integer not null, incidents blob);

-- What each trial cost, for estimates
alter table trials add column cost text;

-- Run summaries. Those of one skill are read together, so they are stored together.
create table run_summaries (
  skill text not null, invocation text not null unique, stamp integer not null, version text not null,
  summary text not null, primary key (skill, invocation)
) without rowid;
create index attempts_by_session on attempts (session, at);

-- Requests, and the skills that were on offer for them
create table requests (
  id text primary key, session text not null, project text, at integer not null, text text not null,
  commands text not null, unknown_skills text not null
);
create index requests_by_time on requests (at);
create table skill_lists (id text primary key, names text not null);
create table session_listings (
  session text not null, list text not null, project text, at integer not null, primary key (session, list)
) without rowid;

-- Edits that fix has applied
create table fixes (
  id integer primary key, at integer not null, skill text not null, file text not null, problems text not null,
  rewrites blob not null, tested text
);

-- The agent behind each use. Format 1 knew only Claude Code.
alter table attempts add column agent text not null default 'claude';
alter table sessions add column agent text not null default 'claude';
drop index attempts_by_skill;
create index attempts_by_skill on attempts (
  status, skill, folder, project, revision, agent, model, client_version, at, route, id, stamp, turn, session
);
drop view invocations;
create view invocations as
  select id, skill, route, at, session, project, folder, revision, model, client_version,
         turn is not null as captured, stamp, agent
  from attempts where status = 'loaded' and route <> 'agent'
  union all
  select id, skill, route, at, session, project, null, null, null, null, 0, stamp, 'claude' from hook_lines where joined = 0;
alter table offers rename to format_1_offers;
create table offers (
  skill text not null, described integer not null, bare integer not null, last_described_at integer,
  last_bare_at integer, agent text not null, primary key (skill, agent)
) without rowid;
insert into offers select *, 'claude' from format_1_offers;
drop table format_1_offers;

-- Audits' findings, and those that the user has dismissed
alter table open_findings add column kind text;
alter table open_findings add column skill text;
alter table open_findings add column path text;
alter table open_findings add column count integer not null default 0;
alter table open_findings add column last_seen_at integer not null default 0;
alter table open_findings add column worse_at integer;
create table dismissals (
  key text primary key, kind text, skill text, path text, count integer not null, last_seen_at integer not null,
  dismissed_at integer not null
) without rowid;
`;
