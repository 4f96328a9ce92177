import { describe, expect, test } from 'vitest';
import { listInvocations } from '../../../src/engine/store/invocations.ts';
import { listRequests } from '../../../src/engine/store/requests.ts';
import { forget } from '../../../src/features/history/forget.ts';
import { newRequestLibrary } from './request-library.ts';

function newLibrary() {
  const library = newRequestLibrary({ otherWork: [] });
  return { ...library, stored: async () => listRequests((await library.sync()).store, 100) };
}

describe('a stored request', () => {
  test.each([
    ['git -C ../shop commit -m "Fix; rm it" && git push origin main | tail -1', ['git commit', 'git push']],
    ['gh api "repos/acme/shop/issues/7/labels?page=2" --jq length', ['gh api labels']],
    ["psql shop_db <<'SQL'\nselect name\nSQL", ['psql shop_db']],
    [`git commit -m "Start\n${'long words\n'.repeat(50)}"`, ['git commit']],
    ['cat a.txt | grep b; git log -3', []],
  ])('names the commands of %j', async (line, commands) => {
    const library = newLibrary();
    library.session().prompt('go').bash(line).reply('Done.').save();
    expect(await library.stored()).toMatchObject([{ commands }]);
  });

  test.each([
    ['only the opening of a long prompt', 'word '.repeat(100), 'word '.repeat(40)],
    ['no pasted code', 'fix this\n```\nprivate code\n```', 'fix this'],
    ['no secret', 'log in with DB_PASS=tr0ub4dor&3', 'log in with DB_PASS=[REDACTED]'],
  ])('has %s', async (_what, prompt, text) => {
    const library = newLibrary();
    library.ask([prompt]);
    expect(await library.stored()).toMatchObject([{ text }]);
  });

  test('gains the commands that its turn runs after an import', async () => {
    const library = newLibrary();
    const session = library.session().prompt('release').bash('git tag v2').save();
    await library.sync();
    session.bash('git push').reply('Done.').save();
    expect(await library.stored()).toMatchObject([{ commands: ['git tag', 'git push'] }]);
  });
});

describe('no request is stored', () => {
  test('of a turn that only talked', async () => {
    const library = newLibrary();
    library.session().prompt('what is a monad?').reply('A burrito.').save();
    expect(await library.stored()).toEqual([]);
  });

  test('past the retention period', async () => {
    const library = newLibrary();
    library.ask(['old']);
    await library.sync();
    library.home.write(library.home.paths.config, { retention: { executionDays: 5 } });
    expect(await library.stored()).toEqual([]);
  });

  test('of a forgotten project, even when its transcript grows', async () => {
    const library = newLibrary();
    const session = library.session().prompt('private').bash('ls').reply('Done.').save();
    forget(await library.sync(), { kind: 'project', folder: library.home.paths.cwd, always: true });
    session.prompt('more').bash('ls').reply('Done.').save();
    expect(await library.stored()).toEqual([]);
  });

  test('of a forgotten run, even when its transcript grows', async () => {
    const library = newLibrary();
    const session = library.session().typed(library.skill, 'private').bash('ls').reply('Done.').save();
    const workspace = await library.sync();
    forget(workspace, { kind: 'execution', id: listInvocations(workspace.store, {})[0]?.id ?? '' });
    session.prompt('thanks').reply('Welcome.').save();
    expect(await library.stored()).toEqual([]);
  });
});

describe('keepRequests', () => {
  test('erases what was kept, and keeps no more, when it is turned off', async () => {
    const library = newLibrary();
    library.ask(['before']);
    await library.sync();
    library.home.write(library.home.paths.config, { keepRequests: false });
    library.ask(['after']);
    expect(await library.stored()).toEqual([]);
  });

  test('has the transcripts read again when it is turned back on', async () => {
    const library = newLibrary();
    library.home.write(library.home.paths.config, { keepRequests: false });
    library.ask(['while off']);
    await library.sync();
    library.home.write(library.home.paths.config, { keepRequests: true });
    expect(await library.stored()).toMatchObject([{ text: 'while off' }]);
  });
});
