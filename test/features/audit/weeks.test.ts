import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../../src/core/base/time.ts';
import { dismissFindings, undoDismissals } from '../../../src/features/audit/dismiss.ts';
import { daysAgo } from '../../support/home.ts';
import { BROKEN, breaks, FIXED, fenced, type Work, works } from '../diagnose/problem-library.ts';
import { ASKS, newRequestLibrary, UPGRADE } from '../missed/request-library.ts';
import { newLibrary, ROUNDS } from './support.ts';

/** The skill `jobs` has a command that failed in three runs. `day` counts from today. */
function troubledLibrary(options: { cwd?: string } = {}) {
  const library = newLibrary();
  const { home } = library;
  let skill = home.skill('jobs', { body: fenced(BROKEN) });
  const ranOn = (day: number, times: number, work: Work) => {
    for (let run = 0; run < times; run++) {
      const session = home.session({ at: daysAgo(-day) + run * 60_000, ...options }).typed(skill);
      work(session);
      session.reply('Summed up.').save();
    }
  };
  ranOn(-1, 3, breaks);
  const mend = () => {
    skill = home.skill('jobs', { body: fenced(FIXED) });
  };
  return { ...library, ranOn, mend, folder: skill.folder };
}

describe('from week to week', () => {
  test('a second audit on the same day still shows a problem in full', async () => {
    const { audit } = troubledLibrary();
    await audit();
    expect((await audit()).screen()).toContain('unknown flag');
  });

  test('a problem that is no worse folds to one line, and --all unfolds it', async () => {
    const { audit } = troubledLibrary();
    await audit();
    const { screen, told } = await audit({ inDays: 7 });
    expect(screen()).toMatch(/Nothing new to decide[\s\S]*1 older finding, about jobs/);
    expect([screen().includes('unknown flag'), screen(true).includes('unknown flag')]).toEqual([false, true]);
    expect(told).toEqual(['problem jobs']);
  });

  test('a problem that happens again unfolds as worse', async () => {
    const { audit, ranOn } = troubledLibrary();
    await audit();
    ranOn(3, 1, breaks);
    expect((await audit({ inDays: 7 })).screen()).toMatch(/1 worse[\s\S]*Decide: jobs: .*\[worse\]/);
  });

  test('an error never folds', async () => {
    const { audit, skill, ran } = newLibrary();
    ran(skill('typo', 'assertions: 3'), '+');
    await audit();
    expect((await audit({ inDays: 7 })).screen()).toContain('1. Fix: typo');
  });

  test('an edit is followed until it has worked, and then dropped', async () => {
    const { audit, ranOn, mend } = troubledLibrary();
    await audit();
    mend();
    expect((await audit({ inDays: 7 })).screen()).toContain('jobs: Edited, and not yet known to be fixed');
    ranOn(10, 3, works);
    expect((await audit({ inDays: 14 })).screen()).toContain('jobs: An edit fixed this');
    ranOn(17, 1, works);
    expect((await audit({ inDays: 21 })).progress).toEqual([]);
  });

  test('the money is that of the runs since the last audit', async () => {
    const { audit, ranOn } = troubledLibrary();
    await audit();
    ranOn(3, 2, works);
    expect((await audit({ inDays: 7 })).screen()).toMatch(
      /2 runs since [\d-]+ cost \$[\d.]+ at list price\. None had trouble/,
    );
  });

  test('a problem comes before the money, and that before what to switch off, in every format', async () => {
    const { home, audit, skill, ran } = troubledLibrary();
    ran(skill('old'), '+', { at: daysAgo(50) });
    const { screen, reports } = await audit();
    for (const text of [screen(), home.read(reports.markdown), home.read(reports.html)])
      expect(text).toMatch(/jobs: The[\s\S]*Where the money went[\s\S]*Switch off 1 skill/);
  });
});

describe('a skill that is not installed', () => {
  test('has its problems reported when it ran on another machine', async () => {
    const { audit, folder } = troubledLibrary({ cwd: '/nowhere/shop' });
    fs.rmSync(folder, { recursive: true });
    expect((await audit()).told).toEqual(['problem jobs']);
  });

  test('needs no decision when it was removed', async () => {
    const { audit, folder } = troubledLibrary();
    fs.rmSync(folder, { recursive: true });
    expect((await audit()).told).toEqual([]);
  });
});

describe('when the history stopped two months ago', () => {
  function silentLibrary() {
    const library = newLibrary();
    library.ran(library.skill('plan'), '+++', { at: daysAgo(60) });
    return library;
  }

  test('that is said first, and nothing is advised to go', async () => {
    const { screen, told } = await silentLibrary().audit();
    expect(screen()).toMatch(/^No session has been recorded since/);
    expect(told).toEqual([]);
  });

  test('the row and its chart are not empty', async () => {
    const { inPeriod, uses } = (await silentLibrary().audit()).skills[0]!.activity;
    expect([inPeriod, uses.at(-1)]).toEqual([3, 3]);
  });
});

test('--since and --until choose what the rows count', async () => {
  const { home, ranOn } = troubledLibrary();
  ranOn(-20, 2, works);
  const row = async (...flags: string[]) => (await home.json('audit', ...flags)).skills[0];
  expect(await row('--since', '5d')).toMatchObject({ uses: 3, trouble: { runs: 3, of: 3 } });
  expect(await row('--until', '5d')).toMatchObject({ uses: 2, trouble: { runs: 0, of: 2 } });
});

test('a skill that was first offered this week is too new, and one that was offered before its file was copied is dead', async () => {
  const { home, skill, audit } = newLibrary();
  const [plan, fresh] = [skill('plan'), skill('fresh')];
  skill('copied');
  const offered = { plan: 'Plans', copied: 'Copies' };
  home
    .session({ at: daysAgo(40) })
    .listing(offered)
    .typed(plan)
    .reply('Done.')
    .save();
  fs.utimesSync(fresh.file, new Date(), new Date());
  home
    .session({ at: Date.now() + DAY })
    .listing({ ...offered, fresh: 'Is new' })
    .typed(plan)
    .reply('Done.')
    .save();
  const { rows } = await audit({ inDays: 2 });
  expect(rows.map(({ name, status }) => `${name} ${status}`)).toEqual(['plan active', 'copied dead', 'fresh too new']);
});

describe('dismiss', () => {
  async function dismissed<Library extends ReturnType<typeof newLibrary>>(library: Library) {
    const { key } = (await library.audit()).findings[0]!;
    const workspace = await library.home.workspace();
    dismissFindings(workspace, [key.slice(0, 8)]);
    return { ...library, workspace, key };
  }

  test('hides a problem through later good runs', async () => {
    const { audit, ranOn } = await dismissed(troubledLibrary());
    ranOn(-0.5, 1, (session) => session.say('Nothing to look at.'));
    expect(await audit()).toMatchObject({ findings: [], resolved: [], dismissed: [{ kind: 'problem' }] });
  });

  test('ends when the problem happens again', async () => {
    const { audit, ranOn } = await dismissed(troubledLibrary());
    ranOn(-0.5, 1, breaks);
    expect((await audit()).findings).toMatchObject([{ kind: 'problem', isNew: true, age: 'worse' }]);
    expect((await audit()).told).toEqual(['problem jobs']);
  });

  test('hides a missed skill until its prompts have risen by half', async () => {
    const { home, ask } = newRequestLibrary();
    ask(ASKS, UPGRADE);
    const { audit } = await dismissed(newLibrary(home));
    ask(ASKS.slice(0, 1), UPGRADE);
    expect((await audit()).told).toEqual([]);
    ask(ASKS.slice(1, 2), UPGRADE);
    expect((await audit()).told).toEqual(['missed migrate']);
  });

  test("outlasts a plugin's update", async () => {
    const library = newLibrary();
    const session = library.home.session().typed(library.plugin('1.0.0', fenced(BROKEN))[0]!);
    breaks(session);
    session.reply('Summed up.').save();
    const { audit, plugin } = await dismissed(library);
    plugin('1.1.0', fenced(BROKEN));
    expect(await audit()).toMatchObject({ resolved: [], dismissed: [{ kind: 'problem', skill: 'kit:polish' }] });
  });

  test('does not hide an error that comes back after it was fixed', async () => {
    const library = newLibrary();
    library.ran(library.skill('typo', 'assertions: 3'), '+');
    const { audit, skill } = await dismissed(library);
    skill('typo', { assertions: [ROUNDS] });
    await audit();
    skill('typo', 'assertions: 3');
    expect((await audit()).told).toEqual(['broken-suite typo']);
  });

  test.each(['one key', 'no key'])('is undone with %s', async (given) => {
    const { audit, workspace, key } = await dismissed(troubledLibrary());
    await audit();
    undoDismissals(workspace, given === 'one key' ? [key] : []);
    expect((await audit()).told).toEqual(['problem jobs']);
  });

  test("changes nothing when a key is wrong, and answers a skill's name with its keys", async () => {
    const { home, audit } = troubledLibrary();
    const { key } = (await audit()).findings[0]!;
    expect(await home.run('dismiss', key, 'jobs')).toMatchObject({ code: 2, stderr: expect.stringContaining(key) });
    expect(await home.json('dismiss')).toEqual([]);
  });
});
