import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import { daysAgo, type Home, newHome } from '../support/home.ts';

const start = (home: Home, ...args: string[]) =>
  home.spawn(process.execPath, [packageFile('scripts/start.mjs'), ...args]);

describe('npm start', () => {
  test('shows the demo, labelled as made up, when there is no history', async () => {
    const { code, stdout } = await start(newHome());
    expect(code).toBe(0);
    expect(stdout).toMatch(/no use of a skill yet[\s\S]*made up[\s\S]*DEAD/);
  });

  test('gives the overview and assesses its first skill, with no model call and no change to settings or skills', async () => {
    const home = newHome();
    const [plan, rare] = [home.skill('plan'), home.skill('rare')];
    home.write(`${plan.folder}/assertions.yaml`, { assertions: [{ id: 'clear', text: 'The plan is clear' }] });
    for (const day of [2, 3, 4])
      home
        .session({ at: daysAgo(day) })
        .typed(plan)
        .reply('Planned.')
        .save();
    home.session().typed(rare).reply('Done.').save();
    const called = path.join(home.tmp, 'called');
    home.write(home.paths.config, { judge: { command: `touch '${called}'` }, budget: { weeklyUsd: 10 } });

    const { code, stdout } = await start(home);
    expect(code).toBe(0);
    expect(stdout).toMatch(/ACTIVE[\s\S]*No open problems[\s\S]*The plan is clear[\s\S]*Report: .*\.html/);
    expect(stdout).not.toContain('made up');
    expect(fs.readdirSync(plan.folder).sort()).toEqual(['SKILL.md', 'assertions.yaml']);
    expect([called, home.paths.settings].filter(fs.existsSync)).toEqual([]);
  });

  test('hands its arguments and their exit code on', async () => {
    expect(await start(newHome(), 'no-such-command')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no-such-command'),
    });
  });
});

test('the build carries the licence of each bundled package, and of no build tool', () => {
  const notices = fs.readFileSync(packageFile('dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  expect(notices).toMatch(/^commander [\d.]+ \(MIT\)\n\n[\s\S]{0,200}Permission is hereby granted/m);
  expect(notices).not.toMatch(/^(vitest|esbuild) /m);
});
