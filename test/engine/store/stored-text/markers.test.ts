// Plants a marker in every place that can hold a user's text, erases, and looks for what is left.

import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../../../src/core/base/time.ts';
import { catchUp } from '../../../../src/engine/ingest/catch-up.ts';
import { compressJson } from '../../../../src/engine/store/compress-json.ts';
import { listInvocations } from '../../../../src/engine/store/invocations.ts';
import { writeMeta } from '../../../../src/engine/store/meta.ts';
import { flagAllSources } from '../../../../src/engine/store/sources.ts';
import { type NamedPlace, PLACES_WITH_TEXT } from '../../../../src/engine/store/stored-text/erase-rows.ts';
import { findFilePlace, TABLE_PLACES } from '../../../../src/engine/store/stored-text/places.ts';
import type { Workspace } from '../../../../src/engine/store/workspace.ts';
import { runAudit } from '../../../../src/features/audit/audit.ts';
import { forget } from '../../../../src/features/history/forget.ts';
import { daysAgo, newHome } from '../../../support/home.ts';
import { columnsOf, findMarker, plant } from './support.ts';

const MARKER = 'MARKER';
const LIST = 'src/engine/store/stored-text/places.ts';
const advise = (columns: string) =>
  `Text escaped erasure. For a table, give its line in TABLE_PLACES (${LIST}) ${columns}. For a file, give its line in FILE_PLACES holds: 'history', and have it name the run's id and the project's folder.`;
const ADVICE = {
  run: advise(
    "`run` or `turn`; or `skill` and quotes: 'runs of its skill'; or quotes: 'no run'. List each column of free text in `text`",
  ),
  project: advise('`paths`, `run`, `turn`, `skill` or `sharedBy`'),
  retention: advise("holds: 'history', and `at`, `run` or `turn`"),
};

const expire = (workspace: Workspace) =>
  catchUp({ ...workspace, config: { ...workspace.config, retention: { executionDays: 5 } } });

async function readAgain(workspace: Workspace) {
  flagAllSources(workspace.store);
  await catchUp(workspace);
}

describe('a row in each table', () => {
  // Adding a table to this list takes a rule in the erasing code, and a test of that rule.
  test('only known tables have a rule of their own', () => {
    const own = PLACES_WITH_TEXT.filter(({ hasOwnRule }) => hasOwnRule).map(({ table }) => table);
    expect(own.sort()).toEqual(['meta', 'optimizations', 'source_states', 'sources', 'team_places', 'unclaimed']);
  });

  test('a table that is said to hold no text has no column that is named like text', async () => {
    const { store } = await newHome().workspace();
    const named = Object.entries(TABLE_PLACES).flatMap(([table, place]) =>
      columnsOf(store, place || table === 'invocations' ? '' : table).flatMap(({ name, type }) =>
        type === 'BLOB' || /project|path|folder|file|skill|text|quote|reason|note|name/.test(name)
          ? `${table}.${name}`
          : [],
      ),
    );
    expect(named, `Replace the table's null in TABLE_PLACES (${LIST}) by what it holds.`).toEqual([]);
  });

  /** One run in a project of its own, and a marked row that belongs to it in every way that the list knows. */
  async function plantRow(place: NamedPlace) {
    const home = newHome();
    const workspace = await home.workspace();
    const { store } = workspace;
    const project = path.join(home.dir, 'client');
    const skill = home.skill('bill', { root: `${project}/.claude/skills` });
    home
      .session({ cwd: project, at: daysAgo(10) })
      .typed(skill)
      .reply('Billed.')
      .save();
    await catchUp(workspace);
    const run = store.statement<{ id: string; turn: string; at: number }>('select id, turn, at from attempts').get()!;

    const values: Record<string, unknown> = {};
    if (!place.text)
      for (const { name, type } of columnsOf(store, place.table)) if (type === 'TEXT') values[name] = MARKER;
    for (const [name, column] of Object.entries(place.text ?? {}))
      values[name] = { plain: MARKER, json: `"${MARKER}"`, packed: compressJson({ request: MARKER }) }[column!.format];
    for (const column of place.paths ?? []) values[column] = place.text ? project : path.join(project, MARKER);
    const links = [
      [place.at, run.at],
      [place.run, run.id],
      [place.turn, run.turn],
      [place.skill, 'bill'],
    ] as const;
    for (const [column, value] of links) if (column) values[column] = value;
    store.statement('pragma foreign_keys = off').run();
    if (place.table === 'attempts') store.statement('update attempts set args = @args, error = @error').run(values);
    else {
      store.statement(`delete from ${place.table}`).run();
      plant(store, place.table, values);
    }
    return { home, workspace, project, id: run.id, planted: findMarker(home, MARKER) };
  }

  const generic = PLACES_WITH_TEXT.filter(({ hasOwnRule }) => !hasOwnRule);
  const history = generic.filter(({ holds }) => holds === 'history');

  test.each(history.filter(({ quotes }) => quotes !== 'no run'))('goes with its run: $table', async (place) => {
    const { home, workspace, id, planted } = await plantRow(place);
    forget(workspace, { kind: 'execution', id });
    expect([planted.length > 0, findMarker(home, MARKER)], ADVICE.run).toEqual([true, []]);
  });

  test.each(history)('expires: $table', async (place) => {
    const { home, workspace, planted } = await plantRow(place);
    await expire(workspace);
    expect([planted.length > 0, findMarker(home, MARKER)], ADVICE.retention).toEqual([true, []]);
  });

  test.each(generic.filter(({ quotes }) => quotes !== 'no run'))('goes with its project: $table', async (place) => {
    const { home, workspace, project } = await plantRow(place);
    const count = () => workspace.store.statement<number>(`select count(*) from ${place.table}`).pluck().get();
    const before = count();
    forget(workspace, { kind: 'project', folder: project, always: false });
    expect([before, count(), findMarker(home, MARKER)], ADVICE.project).toEqual([1, 0, []]);
  });
});

test('every place that the source names in the state folder is listed', () => {
  const sources = fs.readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const names = sources.flatMap((source) => {
    const code = fs.readFileSync(path.join('src', source), 'utf8');
    return [...code.matchAll(/path\.join\((?:[\w.]+\.)?state, (?:['`]([^'`]+)['`]|([A-Z_]+)\b)/g)].map(
      ([, literal, constant]) =>
        literal ?? new RegExp(`${constant} = '([^']+)'`).exec(code)?.[1] ?? `${constant} in ${source}`,
    );
  });
  expect(names).toEqual(expect.arrayContaining(['audits', 'retired.json']));
  expect(
    names.filter((name) => name !== 'history.db' && !findFilePlace(name) && !findFilePlace(`${name}/`)),
    `Add a line to FILE_PLACES (${LIST}). With holds: 'history' the file is redacted, and forget deletes it.`,
  ).toEqual([]);
});

describe('a history that was imported, audited and backed up', () => {
  /** A skill in decline, whose failing runs have the marker wherever a run can, in a project with a telling name. */
  async function newMarkedHistory() {
    const home = newHome();
    const project = path.join(home.dir, 'merger-plans');
    const skill = home.skill('deploy', { root: `${project}/.claude/skills` });
    const assertions = [{ id: 'tests', text: 'Runs the tests', check: { tool: 'Bash', input: 'npm test' } }];
    home.write(`${skill.folder}/assertions.yaml`, { assertions });
    await home.spawn('git', ['init', '-q', project]);
    const session = (days: number) => home.session({ cwd: project, at: daysAgo(days) });
    for (let day = 40; day > 26; day--) session(day).typed(skill).bash('npm test').reply('Done.').save();
    for (let day = 20; day > 12; day--) {
      const run = session(day).typed(skill, `${MARKER} ship number ${day}`).bash(`ls ${MARKER}`, MARKER);
      run.delegate('helper', MARKER, (agent) => agent.reply(MARKER)).reply(`${MARKER} is out.`);
      run.prompt(`no, you forgot ${MARKER}`).reply(MARKER).save();
    }
    const gone = {
      name: 'ticket',
      folder: `${project}/.claude/skills/ticket`,
      body: `Fix $ARGUMENTS. Diff: +${MARKER}S`,
    };
    session(11).typed(gone, MARKER).reply('Fixed.').save();
    const forked = session(10).prompt(`/review ${MARKER}`);
    forked.subAgent('forked').user(`Review ${MARKER}.`, { isMeta: true }).reply(MARKER).save();
    forked.save();
    home.write(`${home.paths.transcripts}/${project.replace(/[^a-z\d]/gi, '-')}/empty.jsonl`, '');

    const workspace = await home.workspace();
    await catchUp(workspace);
    await runAudit(workspace, { due: true });
    writeMeta(workspace.store, 'suites', MARKER);
    workspace.store.statement('vacuum into ?').run(`${home.paths.database}.format-1.bak`);
    expect(findMarker(home, MARKER)).toEqual(
      expect.arrayContaining([
        'turns.content',
        'revisions.body',
        'backup turns.content',
        expect.stringMatching(/^battles\/tasks/),
      ]),
    );
    return { home, workspace, project };
  }

  test('keeps nothing of the runs that are forgotten, even when their transcripts are read again', async () => {
    const { home, workspace } = await newMarkedHistory();
    for (const { id } of listInvocations(workspace.store, { since: daysAgo(21) }))
      forget(workspace, { kind: 'execution', id });
    await readAgain(workspace);
    expect(findMarker(home, MARKER), ADVICE.run).toEqual([]);
  });

  test('keeps neither the text nor the name of a project that is forgotten', async () => {
    const { home, workspace, project } = await newMarkedHistory();
    forget(workspace, { kind: 'project', folder: project, always: true });
    const left = [findMarker(home, MARKER), findMarker(home, 'merger-plans')];
    home
      .session({ cwd: project, at: Date.now() + DAY })
      .prompt(MARKER)
      .reply(MARKER)
      .save();
    await readAgain(workspace);
    expect([...left, findMarker(home, MARKER), findMarker(home, 'merger-plans')].flat(), ADVICE.project).toEqual([]);
  });

  test('keeps expired text only in the reports of audits', async () => {
    const { home, workspace } = await newMarkedHistory();
    await expire(workspace);
    expect(
      findMarker(home, MARKER).filter((place) => !place.startsWith('audits/')),
      ADVICE.retention,
    ).toEqual([]);
  });
});
