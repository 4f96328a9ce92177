import pg from 'pg';
import { describe, expect, test, vi } from 'vitest';
import { listGradesAfter } from '../../../src/engine/store/outcomes.ts';
import { listInvocationChanges } from '../../../src/engine/store/team.ts';
import { previewPush } from '../../../src/features/team/push.ts';
import { daysAgo, newHome } from '../../support/home.ts';
import { hasPostgres, runSql } from '../../support/postgres.ts';
import { newLibrary, ROUNDS } from '../assess/support.ts';
import { copyOfMachine, countsOn, newMachine, withPostgres } from './support.ts';

test('finding what changed reads no table from end to end', async () => {
  const { store } = await newHome().workspace();
  const plans: string[] = [];
  const explain = (sql: string, values: unknown) => {
    plans.push(
      ...store
        .statement<any>(`explain query plan ${sql}`)
        .all(values)
        .map(({ detail }) => detail),
    );
    return [];
  };
  const spy: any = {
    statement: (sql: string) => ({ all: (values: unknown) => explain(sql, values) }),
    all: (built: any) => explain(built.compile().sql, built.compile().parameters),
  };
  listInvocationChanges(spy, 5);
  listGradesAfter(spy, 5);
  expect(plans.filter((step) => /by_stamp \(stamp>\?\)/.test(step))).toHaveLength(4);
  expect(plans.filter((step) => /^SCAN (attempts|hook_lines|outcomes)/.test(step))).toEqual([]);
});

describe.skipIf(!hasPostgres)('with PostgreSQL, a push', () => {
  const postgres = withPostgres();

  test('sends only what is new, and everything to a server that is new, emptied or restored', async () => {
    const [url, other] = [await postgres.newDatabase(), await postgres.newDatabase()];
    const machine = await newMachine(url);
    machine.ran('plan', 2);
    expect(await machine.push()).toMatchObject({ added: 2, createdTables: true });
    expect(await machine.push()).toMatchObject({ records: [], createdTables: false });
    await runSql(postgres.url('postgres'), `create database backup template ${url.split('/').at(-1)}`);
    machine.ran('plan');
    expect((await machine.push(other)).added).toBe(3);
    expect((await machine.push()).added).toBe(1);
    expect((await machine.push(postgres.url('backup'))).added).toBe(1);
    for (const emptying of [
      'truncate skill_health.records',
      'delete from skill_health.records',
      'drop schema skill_health cascade',
    ]) {
      await runSql(url, emptying);
      expect((await machine.push()).added).toBe(3);
      expect(await countsOn(url)).toEqual({ plan: 3 });
    }
  });

  test('is safe from many machines at once to an empty database, even when they share a history', async () => {
    const url = await postgres.newDatabase();
    const first = await newMachine(url);
    first.ran('plan', 300);
    await first.usage();
    const machines = [first, await copyOfMachine(url, first), await copyOfMachine(url, first)];
    for (let more = 0; more < 5; more++) machines.push(await newMachine(url));
    for (const machine of machines) machine.ran('ship', 10);
    for (const machine of machines) await machine.usage();
    const pushes = await Promise.all([...machines, first].map((machine) => machine.push()));
    expect(pushes.filter(({ createdTables }) => createdTables)).toHaveLength(1);
    expect(pushes.reduce((sum, { added }) => sum + added, 0)).toBe(380);
    expect(await countsOn(url)).toEqual({ plan: 300, ship: 80 });
    expect(await first.used()).toEqual(['plan 300 on 1', 'ship 80 on 6']);
  });

  test('counts once a hook line that its transcript replaces, and not at all one that failed', async () => {
    const url = await postgres.newDatabase();
    const machine = await newMachine(url);
    const [plan, ship] = [machine.home.skill('plan'), machine.home.skill('ship')];
    const session = machine.home
      .session({ at: daysAgo(2) })
      .typed(plan)
      .reply('Planned.');
    machine.hook({ skill: 'plan', session_id: session.id, prompt_id: session.promptId });
    session.prompt('Again').called(plan).reply('Planned.');
    machine.hook({ skill: 'plan', source: 'tool', tool_use_id: session.lastToolId });
    session.prompt('Ship').tool('Skill', { skill: ship.name }, 'Shell command failed', { failed: true }).reply('No.');
    machine.hook({ skill: 'ship', source: 'tool', tool_use_id: session.lastToolId });
    await machine.push();
    expect(await countsOn(url)).toEqual({ plan: 2, ship: 1 });

    session.save();
    expect(await machine.used()).toEqual(['plan 2 on 1']);
    expect(await machine.push()).toMatchObject({ added: 1, updated: 1, withdrawn: 2 });
    expect(await countsOn(url)).toEqual({ plan: 2 });
  });

  test('from a copy that saw only the hook line does not count it beside the transcript', async () => {
    const url = await postgres.newDatabase();
    const machine = await newMachine(url);
    const plan = machine.home.skill('plan');
    const session = machine.home.session().typed(plan).reply('Planned.');
    machine.hook({ skill: 'plan', session_id: session.id, prompt_id: session.promptId });
    await machine.usage();
    const copy = await copyOfMachine(url, machine);
    copy.home.skill('plan');
    session.save();
    await machine.push();
    copy.ran('ship');
    expect((await copy.push()).added).toBe(1);
    expect(await countsOn(url)).toEqual({ plan: 1, ship: 1 });
  });

  test('replaces a grade that changed, and keeps it when an ungraded copy is pushed', async () => {
    const url = await postgres.newDatabase();
    const library = await newLibrary();
    const machine = await newMachine(url, library.home, library.workspace);
    const grades = () => runSql(url, 'select outcome, count(*)::int from skill_health.grades group by 1 order by 1');
    library.ran('++-');
    await machine.usage();
    const copy = await copyOfMachine(url, machine);
    await machine.push();
    await library.assess();
    expect(await machine.push()).toMatchObject({ added: 0, updated: 3 });
    expect(await grades()).toEqual([
      { outcome: 'met', count: 2 },
      { outcome: 'unmet', count: 1 },
    ]);

    library.home.write(`${library.home.paths.state}/assertions/round.yaml`, {
      assertions: [{ ...ROUNDS, check: { says: 'fine' } }],
    });
    await library.assess();
    await machine.push();
    await copy.push();
    expect(await grades()).toEqual([
      { outcome: 'met', count: 1 },
      { outcome: 'unmet', count: 2 },
    ]);
    expect(await countsOn(url)).toEqual({ round: 3 });
  });

  test('that is killed between its rows and its receipt is finished by the next', async () => {
    const url = await postgres.newDatabase();
    const machine = await newMachine(url);
    await machine.push();
    machine.ran('plan', 2500);
    const blocker = new pg.Client(url);
    await blocker.connect();
    await blocker.query('begin; lock table skill_health.pushes in share mode');
    const running = machine.home.run('team', 'push');
    const waiting = () => runSql(url, 'select from pg_locks where not granted');
    await vi.waitUntil(async () => (await waiting()).length > 0, { timeout: 120_000, interval: 200 });
    running.child.kill('SIGKILL');
    await running;
    await blocker.end();
    machine.ran('plan');
    expect((await machine.push()).added).toBe(1);
    expect(await countsOn(url)).toEqual({ plan: 2501 });
  });

  test('sends no text, path, session, secret or name of the user, and a dry run shows just those rows', async () => {
    const url = await postgres.newDatabase();
    const library = await newLibrary([ROUNDS, { ...ROUNDS, id: 'reads /srv/payroll', check: { says: 'x' } }]);
    const { home } = library;
    const token = `ghp_${'Ab3d'.repeat(9)}`;
    home.env.USER = 'quillon';
    home.git('init', '-q');
    home.git('remote', 'add', 'origin', `https://quillon:${token}@git.example.com/payroll/shop.git`);
    const machine = await newMachine(url, home);
    const model = 'arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-opus-4-1-v1:0';
    const session = library.session({ model }).typed(library.skill, 'PRIVATE-WORDS').reply('ROUNDED, privately.');
    session.typed(home.skill('deploy', { root: `${home.project}/.claude/skills` })).reply('Done.');
    session.typed(home.skill('quillon-notes')).reply('Done.').save();
    for (const skill of ['hunter2', 'clear', token]) machine.hook({ skill });
    await library.assess();

    const preview = await previewPush(machine.workspace);
    expect(postgres.dump(url)).not.toContain('skill_health');
    expect(await machine.push()).toMatchObject({
      added: 3,
      heldBack: 3,
      records: preview.records,
      skills: preview.skills,
    });
    const dump = postgres.dump(url);
    const secrets = ['PRIVATE', 'privately', 'quillon', 'payroll', 'shop', 'hunter2', 'example.com', '123456789012'];
    for (const secret of [...secrets, token, home.root, session.id]) expect(dump).not.toContain(secret);
    for (const sent of ['{rounds}', 'deploy', 'claude-opus-4-1']) expect(dump).toContain(sent);

    const colleague = await newMachine(url);
    colleague.home.skill('quillon-notes');
    expect(await colleague.used()).toEqual(['quillon-notes 1 on 1']);
  });
});
