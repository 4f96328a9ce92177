import { digest } from '../../core/base/digest.ts';
import { toComparablePath } from '../../core/system/recorded-path.ts';
import { type ErasedRunIds, eraseTurns, withSubagentTurns } from './erase.ts';
import { forgottenProjectKey, forgottenSpellingKey, saveForgotten, spellWithDashes } from './forgotten.ts';
import { forgetOptimizations } from './optimizations.ts';
import { dropSources } from './sources.ts';
import type { Store } from './store.ts';
import {
  deleteListed,
  deleteUnsharedRows,
  eraseHistoryOf,
  eraseText,
  LISTED,
  PLACES_WITH_TEXT,
  selectColumn,
} from './stored-text/erase-rows.ts';

/** A transcript's path cuts a longer spelling short. */
const MAX_SPELLING = 200;

function isAtOrBelow(folder: string, place: string): boolean {
  return `${toComparablePath(place)}/`.startsWith(toComparablePath(folder).replace(/\/?$/, '/'));
}

function listPathsUnder(store: Store, table: string, column: string, folder: string): string[] {
  const known = selectColumn(store, `select distinct ${column} from ${table} where ${column} <> ''`);
  return known.filter((place) => isAtOrBelow(folder, place));
}

/** The stored projects that are this folder or lie below it. */
export function listProjectsUnder(store: Store, folder: string): string[] {
  const places = PLACES_WITH_TEXT.filter(({ paths }) => paths?.includes('project'));
  return [...new Set(places.flatMap(({ table }) => listPathsUnder(store, table, 'project', folder)))];
}

/** The turns that ran in these projects, with those of their sub-agents. */
export function listProjectTurns(store: Store, projects: readonly string[]): string[] {
  const places = PLACES_WITH_TEXT.filter(({ turn, paths }) => turn && paths?.includes('project'));
  const turns = [...places, { table: 'attempts', turn: 'turn' }].flatMap(({ table, turn }) =>
    selectColumn(
      store,
      `select ${turn} from ${table} where ${turn} <> '' and project in ${LISTED}`,
      JSON.stringify(projects),
    ),
  );
  return withSubagentTurns(store, turns);
}

/** The names of the skills that lie in the folder, and that no other place has had or run. */
function listSkillsOnlyIn(store: Store, folder: string): string[] {
  const sql = `select skill, path, path from skill_files union select skill, folder, project from attempts
    union select skill, folder, project from indirect_uses union select skill, null, project from hook_lines`;
  const [inside, outside] = [new Set<string>(), new Set<string>()];
  for (const [skill, ...places] of store.statement<[string, string | null, string | null]>(sql).raw().all()) {
    const [own, project] = places.map((place) => (place === null ? null : isAtOrBelow(folder, place)));
    if (own === false || project === false) outside.add(skill);
    else if (own) inside.add(skill);
  }
  return [...inside].filter((skill) => !outside.has(skill));
}

/** Keeps from being read again the rows that `until` does not cover: those with no folder, and those dated after it. */
function saveForgottenIds(store: Store, projects: string, until: number): void {
  // Lines from the older shell hooks name no folder, so their session decides which project they belong to.
  const unplaced = `delete from hook_lines where project is null
    and session in (select id from sessions where project in ${LISTED}) returning id`;
  const later = Object.entries({ attempts: 'at', indirect_uses: 'at', hook_lines: 'at', sessions: 'first_at' }).flatMap(
    ([table, at]) =>
      selectColumn(store, `select id from ${table} where project in ${LISTED} and ${at} > ?`, projects, until),
  );
  for (const id of [...later, ...selectColumn(store, unplaced, projects)]) saveForgotten(store, id, until);
}

function deleteProjectRows(store: Store, folder: string, runs: readonly string[], skills: readonly string[]): void {
  const mention = `*${folder.replace(/[*?[]/g, '[$&]')}[^A-Za-z0-9_-]*`;
  for (const place of PLACES_WITH_TEXT) {
    const { table, paths = [], text = {} } = place;
    for (const column of paths) deleteListed(store, table, column, listPathsUnder(store, table, column, folder));
    deleteListed(store, table, place.run, runs);
    deleteListed(store, table, place.skill, skills);
    // A reply about any skill may quote this project's trials.
    if (place.quotes === 'runs of its skill') store.statement(`delete from ${table}`).run();
    for (const [name, column] of Object.entries(place.holds === 'verbatim' ? {} : text))
      if (column?.format !== 'packed') eraseText(store, place, `${name} || ' ' glob ?`, mention);
  }
}

/** Erases all that is stored of a project up to `until`, its counts too, and keeps it from being read again. */
export function eraseProject(store: Store, folder: string, until: number): ErasedRunIds {
  return store.write(() => {
    const projects = listProjectsUnder(store, folder);
    const listed = JSON.stringify(projects);
    const selectOwn = (what: string, table: string, condition: string = 'true'): string[] =>
      selectColumn(store, `select distinct ${what} from ${table} where project in ${LISTED} and ${condition}`, listed);
    const [loaded, ran] = [selectOwn('id', 'attempts', `status = 'loaded'`), selectOwn('skill', 'attempts')];
    const own = [...selectOwn('id', 'attempts'), ...selectOwn('id', 'trials')];
    const [turns, ownSkills] = [listProjectTurns(store, projects), listSkillsOnlyIn(store, folder)];
    const files = JSON.stringify(listPathsUnder(store, 'skill_files', 'path', folder));
    const had = selectColumn(store, `select skill from skill_files where path in ${LISTED}`, files);

    for (const id of [forgottenProjectKey(folder), forgottenSpellingKey(folder), ...turns])
      saveForgotten(store, id, until);
    saveForgottenIds(store, listed, until);
    const erased = [...new Set([...loaded, ...eraseTurns(store, turns).runs])];
    eraseHistoryOf(store, [], own);
    deleteListed(store, 'outcomes', 'invocation', erased);
    deleteListed(
      store,
      'team_places',
      'folder',
      projects.map((project) => digest(project)),
    );
    deleteProjectRows(store, folder, own, ownSkills);
    forgetOptimizations(store, erased, folder);

    // Texts that only this project ran or had. The catalog stores those of installed skills again when it next sees them.
    const theirs = [...ran, ...had];
    const used = `select 1 from attempts where status = 'loaded' and skill = revisions.skill and revision = revisions.id`;
    store
      .statement(`delete from revisions where skill in ${LISTED} and not exists (${used})`)
      .run(JSON.stringify(theirs));
    deleteListed(store, 'skill_files', 'skill', theirs);
    deleteUnsharedRows(store);

    // Another project's name may start alike. The next import tells them apart, and stores only that one's paths again.
    const spelling = spellWithDashes(folder).slice(0, MAX_SPELLING);
    const sources = selectColumn(store, 'select path from sources');
    dropSources(
      store,
      sources.filter((file) => spellWithDashes(file).includes(spelling)),
    );
    return erased;
  });
}
