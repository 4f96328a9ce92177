import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ASKS, BODY, DESCRIPTION, newRequestLibrary, UPGRADE } from './request-library.ts';

describe('a skill is missed', () => {
  test('when prompts for its job led to its command', async () => {
    const library = newRequestLibrary();
    library.ask(ASKS, UPGRADE);
    expect(await library.missed()).toMatchObject([{ name: 'migrate', prompts: 3, commands: ['alembic upgrade head'] }]);
  });

  test('with the phrases that its description lacks', async () => {
    const library = newRequestLibrary();
    library.ask([...ASKS, 'schema migrations, please', 'do the schema migrations'], UPGRADE);
    expect(await library.missed()).toMatchObject([{ phrases: ['pending migrations'] }]);
  });

  test('when a prompt is a phrase that its description quotes', async () => {
    const library = newRequestLibrary({ description: 'Use when the user says "plan the schema".', body: 'Think.' });
    fs.utimesSync(`${library.skill.folder}/SKILL.md`, 1000, 1000);
    library.ask(['plan the schema', 'can you plan our schema?']);
    expect(await library.missed()).toMatchObject([{ prompts: 2, commands: [] }]);
  });

  test.each([
    [
      'Japanese',
      'データベースの移行を実行する。',
      ['本番の移行を実行して', '本番の移行をお願いします'],
      ['ログインが遅いのはなぜ', 'メニューを並べ替えて'],
      '本番の移行',
    ],
    [
      'Spanish',
      'Aplica las migraciones de la base.',
      ['aplica las migraciones pendientes', 'hay migraciones pendientes en la base'],
      ['ordena las filas de la tabla', 'explica la caché', 'quita las fotos de la portada'],
      'migraciones pendientes',
    ],
    [
      'Korean',
      '데이터베이스 스키마를 변경합니다.',
      ['운영 스키마 변경해줘', '운영 스키마 변경 부탁해'],
      ['로그인이 왜 느려', '메뉴를 정렬해줘'],
      '운영 스키마',
    ],
  ])('in %s', async (_language, description, asks, otherWork, phrase) => {
    const library = newRequestLibrary({ description, otherWork });
    library.ask(asks, UPGRADE);
    expect(await library.missed()).toMatchObject([{ prompts: 2, phrases: [phrase] }]);
  });

  test('when it is named after the command that was run', async () => {
    const library = newRequestLibrary();
    library.home.skill('rebase', { body: 'Keep the history straight.' });
    for (const text of ['rebase this', 'please rebase'])
      library.session({ rebase: 'Tidies.' }).prompt(text).bash('git rebase main').reply('Done.').save();
    expect(await library.missed()).toMatchObject([{ name: 'rebase', prompts: 2 }]);
  });

  test('when its script is run from PowerShell', async () => {
    const library = newRequestLibrary({ body: 'Run `pwsh scripts/Update-Db.ps1`.' });
    for (const text of ASKS)
      library
        .session()
        .prompt(text)
        .tool('PowerShell', { command: '& .\\scripts\\Update-Db.ps1 -Force' })
        .reply('Done.')
        .save();
    expect(await library.missed()).toMatchObject([{ prompts: 3, commands: ['Update-Db.ps1'] }]);
  });

  test('and prompts from sessions that did not list it are counted apart', async () => {
    const library = newRequestLibrary();
    library.ask(ASKS, UPGRADE);
    library.session({ other: 'Other.' }).prompt('apply the migrations').bash(UPGRADE).reply('Done.').save();
    expect(await library.missed()).toMatchObject([{ prompts: 3, notOffered: 1 }]);
  });
});

describe('a skill is not missed', () => {
  test('on the evidence of one session', async () => {
    const library = newRequestLibrary();
    library.ask(ASKS.slice(0, 1), UPGRADE);
    expect(await library.missed()).toEqual([]);
  });

  test('when its command was a step in another job', async () => {
    const library = newRequestLibrary();
    library.ask(['add a coupon table', 'make the signup work', 'seed a demo shop'], UPGRADE);
    expect(await library.missed()).toEqual([]);
  });

  test('when only one of its git steps was asked for', async () => {
    const library = newRequestLibrary({
      description: 'Will tag and push a release.',
      body: 'Run `git tag v1`, then `git push`.',
    });
    library.ask(['push it', 'push please'], 'git push');
    expect(await library.missed()).toEqual([]);
  });

  test('when the user gave the command', async () => {
    const library = newRequestLibrary();
    library.ask(['migrations: alembic upgrade head', 'just run alembic upgrade head for the migrations'], UPGRADE);
    expect(await library.missed()).toEqual([]);
  });

  test('when the prompts only talked about its subject', async () => {
    const library = newRequestLibrary();
    library.ask(ASKS);
    expect(await library.missed()).toEqual([]);
  });

  test('in a session that had loaded it', async () => {
    const library = newRequestLibrary();
    for (const text of ASKS)
      library.session().typed(library.skill).reply('Ready.').prompt(text).bash(UPGRADE).reply('Done.').save();
    expect(await library.missed()).toEqual([]);
  });

  test('when another skill did the job', async () => {
    const library = newRequestLibrary();
    const other = library.home.skill('deploy');
    for (const text of ASKS) library.session().prompt(text).called(other).bash(UPGRADE).reply('Done.').save();
    expect(await library.missed()).toEqual([]);
  });

  test('once it has been removed', async () => {
    const library = newRequestLibrary({ body: `Applies migrations to staging when they are pending. ${BODY}` });
    library.session().typed(library.skill).bash(UPGRADE).reply('Done.').save();
    library.ask(ASKS, UPGRADE);
    fs.rmSync(`${library.skill.folder}`, { recursive: true });
    expect(await library.missed()).toEqual([]);
  });

  test('once its description quotes the phrase', async () => {
    const library = newRequestLibrary();
    library.ask(ASKS, UPGRADE);
    library.home.skill('migrate', { description: `${DESCRIPTION} Also for "pending migrations".`, body: BODY });
    fs.utimesSync(`${library.skill.folder}/SKILL.md`, new Date(), new Date());
    expect(await library.missed()).toEqual([]);
  });
});
