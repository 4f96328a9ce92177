import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { daysAgo, newHome } from '../../support/home.ts';
import { BROKEN, breaks, FIXED, fenced, newProblemLibrary, refusesEdit, works } from './problem-library.ts';

const SUITE = { assertions: [{ id: 'sums-up', text: 'Sums up', check: { says: '^Summed' } }] };

describe("one skill's report", () => {
  test('gives problems, trouble, cost and verdicts in that order', async () => {
    const library = await newProblemLibrary();
    library.ran(3, breaks);
    expect(await library.screen()).toMatch(
      /Problems: 1 open[\s\S]*SKILL\.md:\d+: kubectl get jobs --oldest-first[\s\S]*unknown flag[\s\S]*To do:[\s\S]*Trouble: in 3 of 3 runs[\s\S]*Cost:[\s\S]*PASS:/,
    );
  });

  test('never says healthy without a suite, on the screen or in the log', async () => {
    const library = await newProblemLibrary(fenced(FIXED));
    library.ran(3, works);
    await library.assess();
    library.edit(`Be brief.\n${fenced(FIXED)}`);
    library.ran(3, works);
    const { health, log } = await library.assess();
    expect(health).toBe('healthy');
    expect((await library.screen()) + library.home.read(log ?? '')).not.toMatch(/healthy/i);
  });

  test('says that problems are open where a suite says healthy', async () => {
    const library = await newProblemLibrary();
    library.home.write(library.file.replace('SKILL.md', 'assertions.yaml'), SUITE);
    library.ran(3, breaks);
    expect(await library.screen()).toContain('Health: Healthy on its suite, but with 1 open problem.');
  });

  test('gives a passing check one line, without its pattern', async () => {
    const library = await newProblemLibrary(fenced(FIXED));
    library.home.write(library.file.replace('SKILL.md', 'assertions.yaml'), SUITE);
    library.ran(3, works);
    expect(await library.screen()).toContain('\nPASS: Sums up (3/3)\n\n');
  });

  test("keeps control characters in the user's words off the screen", async () => {
    const library = await newProblemLibrary();
    library.ran(2, refusesEdit('Not \u001b[2J that file'));
    expect(await library.screen()).toContain('you said: "Not \ufffd[2J that file"');
  });
});

describe('assess with no skill', () => {
  test('leads with the skill that has a problem, though another ran more', async () => {
    const library = await newProblemLibrary();
    library.ran(1, breaks);
    const busy = library.home.skill('busy');
    for (const day of [2, 3])
      library.home
        .session({ at: daysAgo(day) })
        .typed(busy)
        .reply('Done.')
        .save();
    const { stdout } = await library.home.ok('assess');
    expect(stdout).toMatch(
      /^1 open problem, and trouble in 1 of 3 runs of 2 skills\n\n1\. jobs: [\s\S]*busy[\s\S]*Next: skill-health assess jobs\n$/,
    );
  });

  test('gives an empty list with no history', async () => {
    expect(await newHome().json('assess')).toEqual({ skills: [] });
  });

  test('refuses a gate that it could not apply', async () => {
    expect(await newHome().run('assess', '--strict')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--strict needs a skill'),
    });
  });
});

describe('an audit', () => {
  test('ranks an open problem above housekeeping, and calls no skill without a suite healthy', async () => {
    const library = await newProblemLibrary();
    library.ran(3, breaks);
    const { home } = library;
    home
      .session({ at: daysAgo(50) })
      .typed(home.skill('old'))
      .reply('Done.')
      .save();
    const fine = home.skill('fine');
    for (const day of [2, 3, 4])
      home
        .session({ at: daysAgo(day) })
        .typed(fine)
        .reply('Done.')
        .save();
    const { findings, reports } = await home.json('audit');
    expect(findings.slice(0, 2)).toMatchObject([
      { kind: 'problem', skill: 'jobs', evidence: [expect.stringContaining(BROKEN), expect.anything()] },
      { kind: 'stale' },
    ]);
    expect(home.read(reports.html) + home.read(reports.markdown)).not.toMatch(/healthy/i);
  });

  test('leaves out a problem whose line has been edited', async () => {
    const library = await newProblemLibrary();
    library.ran(3, breaks);
    library.edit(fenced(FIXED));
    const { findings } = await library.home.json('audit');
    expect(findings.filter(({ kind }: { kind: string }) => kind === 'problem')).toEqual([]);
  });
});

test('a skill that has been removed is not told that its description fails to trigger', async () => {
  const library = await newProblemLibrary(fenced(FIXED));
  library.ran(1, works);
  expect(await library.screen()).toContain('description does not trigger');
  fs.rmSync(library.file);
  expect((await library.home.ok('assess', 'jobs')).stdout).toMatch(/which\s+may\s+be\s+why/);
});

test('an interruption that is listed as trouble is not repeated as a finding', async () => {
  const library = await newProblemLibrary();
  const skill = library.home.skill('jobs');
  const stopped = () => library.home.session().typed(skill).bash('kubectl delete job nightly').interrupt();
  stopped().prompt("No, don't delete that job").reply('Sorry.').save();
  expect(await library.screen()).toMatch(/you stopped the run/);
  expect(await library.screen()).not.toContain('You interrupted');
  stopped().save();
  expect(await library.screen()).toContain('You interrupted 2 of its 2');
});
