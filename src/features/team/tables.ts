/** Adds some records to both summaries, or takes them off: `sign` is 1 or -1. One order of keys rules out deadlocks. */
function addToSummaries(signed: string): string {
  return `
  insert into uses as kept
  select skill, machine, sum(sign), min(at), max(at) from (${signed}) signed
  where skill is not null group by 1, 2 order by 1, 2
  on conflict (skill, machine) do update set count = kept.count + excluded.count,
    first_at = least(kept.first_at, excluded.first_at), last_at = greatest(kept.last_at, excluded.last_at);

  insert into passes as kept
  select skill, coalesce(revision, ''), machine, sum(sign), sum(sign * cardinality(met)),
    sum(sign * cardinality(unmet)), max(at) from (${signed}) signed
  where skill is not null and cardinality(met) + cardinality(unmet) > 0 group by 1, 2, 3 order by 1, 2, 3
  on conflict (skill, revision, machine) do update set runs = kept.runs + excluded.runs, met = kept.met + excluded.met,
    unmet = kept.unmet + excluded.unmet, last_at = greatest(kept.last_at, excluded.last_at);`;
}

// The limit keeps it a look-up for each added row, whatever the planner believes about the size of the table.
const SUPERSEDED = `select earlier.*, -1 as sign from added, lateral (
    select * from records where id = added.id and version = added.version - 1 limit 1) earlier
  where added.version > 1`;

const OWN_TIMES = 'select at from invocations where skill = uses.skill and machine = uses.machine order by at';

/**
 * Machines only ever add rows, to `skills`, `records` and `pushes`. A trigger keeps the summaries in the same
 * transaction, with the rights of the tables' owner.
 */
export const SERVER_TABLES = `
create table format (version integer not null);
create table pushes (id uuid primary key, machine uuid not null, at timestamptz not null default now());
create table skills (id text collate "C" primary key, key text not null, name text, history text, remote text, repository text);
create table records (
  id text collate "C" not null, version integer not null, machine uuid not null, stamp double precision not null,
  source text not null, skill text collate "C", at timestamptz, route text, revision text, model text,
  met text[], unmet text[], not_applicable text[],
  primary key (id, version), check ((skill is null) = (at is null)), check ((met is null) = (unmet is null))
);
create index records_by_use on records (machine, skill, at) where skill is not null;

create view invocations as select * from records
  where skill is not null
    and not exists (select from records later where later.id = records.id and later.version > records.version);
create view grades as
  select id as invocation, skill, revision, model, machine, at, assertion, outcome from invocations, lateral (
    select unnest(met), 'met' union all select unnest(unmet), 'unmet'
    union all select unnest(not_applicable), 'not-applicable') graded (assertion, outcome);

create table uses (
  skill text collate "C" not null, machine uuid not null, count integer not null, first_at timestamptz,
  last_at timestamptz, primary key (skill, machine)
) with (fillfactor = 85);
create table passes (
  skill text collate "C" not null, revision text collate "C" not null, machine uuid not null, runs integer not null,
  met integer not null, unmet integer not null, last_at timestamptz not null, primary key (skill, revision, machine)
) with (fillfactor = 85);

create function count_added() returns trigger language plpgsql security definer
set search_path from current set jit = off set enable_seqscan = off as $$
begin
  ${addToSummaries(`select *, 1 as sign from added union all ${SUPERSEDED}`)}

  -- A time cannot be taken off like a count. These rows are locked by now, so no other push comes between.
  update uses set first_at = (${OWN_TIMES} limit 1), last_at = (${OWN_TIMES} desc limit 1)
  from (select distinct skill, machine from (${SUPERSEDED}) superseded) lost
  where uses.skill = lost.skill and uses.machine = lost.machine;
  return null;
end $$;
create trigger count_added after insert on records referencing new table as added
  for each statement execute function count_added();

create function count_again() returns trigger language plpgsql security definer set search_path from current as $$
begin
  lock table records in share row exclusive mode;
  delete from uses;
  delete from passes;
  ${addToSummaries('select *, 1 as sign from invocations')}
  -- Without its receipt, a machine sends everything again.
  delete from pushes where not exists (select from records);
  return null;
end $$;
create trigger count_again after update or delete or truncate on records
  for each statement execute function count_again();

revoke all on function count_added, count_again from public;
`;
