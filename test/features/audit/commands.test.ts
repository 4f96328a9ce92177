// Each finding's command is run as the report writes it. Then the finding is gone, or the next step is on the screen.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  hookScriptPath,
  installHooks,
  RECORDER_HOOKS,
  RECORDER_SCRIPT,
} from '../../../src/agents/claude/hooks/install.ts';
import { parseFrontmatter } from '../../../src/agents/claude/skills/frontmatter.ts';
import { type AuditedKind, FINDING_KINDS } from '../../../src/core/domain/finding-kinds.ts';
import { applyOptimization } from '../../../src/features/optimize/apply.ts';
import { daysAgo } from '../../support/home.ts';
import { scriptedRunner } from '../battle/support.ts';
import { BROKEN, breaks, fenced } from '../diagnose/problem-library.ts';
import { ASKS, newRequestLibrary, UPGRADE } from '../missed/request-library.ts';
import { newOptimizerHome } from '../optimize/support.ts';
import { deny, newCabinet, newLibrary, ROUNDS, type TriageRow } from './support.ts';

type Library = ReturnType<typeof newLibrary>;

const SUITE = { assertions: [ROUNDS] };
const WORKLOG = 'Yesterday: !`$\u007bCLAUDE_SKILL_DIR}/worklog.sh`';

const RELATIVE = 'Yesterday: !`./scripts/worklog.sh`';

const covered = new Set<string>();

/** Notes the kinds whose command a test runs, and returns its title. */
function covering(kinds: readonly AuditedKind[], title: string) {
  for (const kind of kinds) covered.add(kind);
  return title;
}

test('every kind of finding that an audit reports has a test here', () => {
  const audited = Object.entries(FINDING_KINDS).flatMap(([kind, details]) => (details ? kind : []));
  expect(audited.filter((kind) => !covered.has(kind))).toEqual([]);
});

/** Six poor runs, an applied optimization, and then these runs. */
async function optimizeBefore(runs: string) {
  const at = daysAgo(11);
  const { home, skill, workspace, optimize } = await newOptimizerHome({}, () => at);
  const library = newLibrary(home);
  library.ran(skill, '+-----', { at: daysAgo(12) });
  applyOptimization(workspace, await optimize());
  library.ran({ ...skill, body: parseFrontmatter(home.read(skill.file)).body }, runs);
  return library;
}

function offer({ home, skill }: Library, listing: Record<string, string | null>) {
  const busy = skill('busy');
  for (const day of [40, 20, 1])
    home
      .session({ at: daysAgo(day) })
      .listing(listing)
      .typed(busy)
      .reply('Done.')
      .save();
}

function failToLoad({ home, skill }: Library, body: string) {
  const error = `Shell command failed for pattern "${/!`.+`/.exec(body)?.[0]}": No such file or directory`;
  home.session().prompt('What did I do?').failedCall('standup', error).reply('It did not load.').save();
  return skill('standup', undefined, { body });
}

async function follow(library: Library, kind: AuditedKind) {
  const finding = (await library.audit()).findings.find((each) => each.kind === kind);
  expect(finding, kind).toBeDefined();
  return (await library.follow(finding!.action)).output;
}

describe('the next step is shown for', () => {
  const cases: [AuditedKind, (library: Library) => unknown, RegExp][] = [
    ['fails-to-load', (library) => failToLoad(library, WORKLOG), /worklog\.sh does not exist.*Add the file.*1 error/],
    [
      'fails-to-load',
      (library) => failToLoad(library, 'Yesterday: !`worklog`'),
      /Fix the problem, then type \/standup/,
    ],
    ['fails-to-load', (library) => failToLoad(library, RELATIVE), /needs \.\/scripts\/worklog\.sh.*Fix: Add it there/],
    [
      'secret',
      ({ skill }) => skill('leaky', undefined, { body: `Use ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6'}` }),
      /line 6.*Revoke it/,
    ],
    [
      'lint-warning',
      ({ skill }) => skill('linked', undefined, { body: 'See [it](./gone.md).' }),
      /Add the file, or correct the path/,
    ],
    ['broken-suite', ({ skill, ran }) => ran(skill('typo', 'assertions: 3'), '+'), /assertions\.yaml/],
    [
      'critical-unmet',
      ({ skill, ran }) => ran(skill('plan', { assertions: [{ ...ROUNDS, critical: true }] }), '++++-'),
      /Looks fine/,
    ],
    ['failing', ({ skill, ran }) => ran(skill('plan', SUITE), '---'), /skill-health show \w{8}/],
    ['suspected-decline', ({ skill, ran }) => ran(skill('plan', SUITE), '++++-'), /skill-health show \w{8}/],
    ['failing-from-start', ({ skill, ran }) => ran(skill('plan', SUITE), '------'), /set "confirmed: true"/],
    [
      'unjudged',
      ({ skill, ran }) => ran(skill('plan', { assertions: [{ id: 'clear', text: 'Is clear' }] }), '+++'),
      /judge/,
    ],
    [
      'interrupted',
      ({ home, skill }) => [1, 2].map(() => home.session().typed(skill('plan')).say('First,').interrupt().save()),
      /First,.*interrupt/i,
    ],
    [
      'problem',
      ({ home }) => {
        const session = home.session().typed(home.skill('jobs', { body: fenced(BROKEN) }));
        breaks(session);
        session.reply('Summed up.').save();
      },
      /Run the command by hand, and correct it in the text/,
    ],
    [
      'description-dropped',
      (library) => offer(library, { [library.skill('bare').name]: null }),
      /shorten long descriptions or raise skillListingBudgetFraction/,
    ],
    [
      'listing-over-budget',
      ({ home }) =>
        Array.from({ length: 45 }, (_, index) =>
          home.skill(`long-${index}`, { description: `Use when ${`w${index} `.repeat(300)}` }),
        ),
      /skillListingBudgetFraction/,
    ],
    [
      'corrected',
      ({ home, skill }) =>
        home
          .session()
          .typed(skill('plan'))
          .reply('Planned.')
          .prompt("No, that's wrong. Undo it.")
          .reply('Undone.')
          .save(),
      /that's wrong/,
    ],
    [
      'overlap',
      ({ skill, ran }) =>
        ['review-python', 'python-review'].map((name) =>
          ran(skill(name, undefined, { description: 'Use when reviewing Python pull requests for bugs' }), '+'),
        ),
      /task/,
    ],
    [
      'not-assessed',
      ({ skill }) => skill('cabinet-huge', undefined, { body: 'x'.repeat(9_000_000) }),
      /SKILL\.md.*over the limit.*shorten it/,
    ],
    [
      'log-unwritten',
      ({ skill, ran }) => {
        const plan = skill('plan', SUITE);
        fs.mkdirSync(`${plan.folder}/ASSESSMENTS.md`);
        ran(plan, '+++');
      },
      /The log has no entry.*ASSESSMENTS\.md.*move the folder/,
    ],
    ['too-new', ({ skill, ran }) => [skill('fresh'), ran(skill('plan'), '+')], /Leave it for now/],
    ['bad-schedule', ({ home }) => home.write(home.paths.config, { audit: { cron: 'often' } }), /Write minute, hour/],
    ['unreadable', ({ home }) => home.write(home.paths.telemetry, 'not json\n'), /1 (unreadable )?line/],
    [
      'hooks-silent',
      ({ home, skill, ran }) => {
        ran(skill('plan'), '++++');
        installHooks(home.paths, RECORDER_HOOKS);
        fs.utimesSync(hookScriptPath(home.paths, RECORDER_SCRIPT), new Date(daysAgo(20)), new Date(daysAgo(20)));
      },
      /FAIL hook-reports.*restart Claude Code/,
    ],
  ];
  test.each(cases)(
    covering(
      cases.map(([kind]) => kind),
      '%s',
    ),
    async (kind, arrange, nextStep) => {
      const library = newLibrary();
      arrange(library);
      expect(await follow(library, kind)).toMatch(nextStep);
    },
  );

  const cabinetCases = [
    ['miscalibrated', /rejected or archived/],
    ['duplicate-findings', /duplicate/i],
    ['never-activated', /no run of it/i],
  ] as const;
  test.each(cabinetCases)(
    covering(
      cabinetCases.map(([kind]) => kind),
      '%s',
    ),
    async (kind, nextStep) => {
      const library = newCabinet();
      const rejected = ['Slow login query', 'Flaky clock test', 'Unused import'].map(
        (title): TriageRow => ['qa', title, 'a.ts', 'rejected'],
      );
      library.database([...rejected, ['security', 'Slow login query', 'a.ts', 'fixed']]).close();
      expect(await follow(library, kind)).toMatch(nextStep);
    },
  );

  test.each([
    ['gain-unproven', '+++'],
    ['gain-borne-out', '++++++++++'],
  ] as const)(covering(['gain-unproven', 'gain-borne-out'], '%s'), async (kind, runs) => {
    expect(await follow(await optimizeBefore(runs), kind)).toMatch(/\+Say how you round.*To take it back: .* --undo/);
  });
});

describe('the finding goes when', () => {
  test(covering(['gain-not-borne-out'], 'an optimization that did not help is undone'), async () => {
    const library = await optimizeBefore('+---------');
    await follow(library, 'gain-not-borne-out');
    expect((await library.audit()).told).not.toContain('gain-not-borne-out round');
  });

  test(covering(['project-denied'], 'the audit is run where it may read the project'), async () => {
    const library = newLibrary();
    const { home, skill, ran, audit } = library;
    ran(skill('close', undefined, { root: `${home.project}/.claude/skills` }), '+');
    await audit();
    const allow = deny(home.project);
    const { told, findings } = await audit();
    expect(told).toEqual(['project-denied']);
    allow();
    const { code, output } = await library.follow(`${findings[0]!.action} --json`);
    expect([code, output.includes('"skill": "close"'), (await audit()).told]).toEqual([0, true, []]);
  });

  test(
    covering(['missed-activation'], 'the run that left a member out is read, and its mandate narrowed'),
    async () => {
      const library = newLibrary();
      const { home, skill, audit } = library;
      skill('cabinet-qa');
      skill('cabinet-security', undefined, { front: 'standing-mandate: audit\n' });
      const session = home.session({ at: Date.now() + 1000 }).typed(skill('audit'));
      session
        .delegate('cabinet-qa', 'Look', (agent) => agent.reply('Seen.'))
        .reply('Done.')
        .save();
      expect(await follow(library, 'missed-activation')).toMatch(/audit.*cabinet-qa.*Seen\./);
      skill('cabinet-security', undefined, { front: 'standing-mandate: plan\n' });
      expect((await audit()).told).not.toContain('missed-activation cabinet-security');
    },
  );

  test(
    covering(['dead', 'idle-plugin', 'shadowed', 'stale'], 'the one command of the switch-off list is run'),
    async () => {
      const library = newLibrary();
      const { home, skill, ran, audit } = library;
      library.plugin('1.0.0');
      offer(library, { [skill('idle').name]: 'Idles', 'kit:polish': 'Polishes', 'kit:sand': 'Sands' });
      ran(skill('old'), '+', { at: daysAgo(50) });
      skill('busy', undefined, { root: `${home.project}/.claude/skills` });
      const { decisions } = await audit();
      expect(decisions).toMatchObject([
        {
          title: expect.stringMatching(/^Switch off 3 skills and 1 plugin/),
          advice: expect.stringContaining('only go whole'),
        },
      ]);
      expect(decisions[0]!.findings.map(({ kind }) => kind).sort()).toEqual([
        'dead',
        'idle-plugin',
        'shadowed',
        'stale',
      ]);
      expect(await library.follow(decisions[0]!.action!)).toMatchObject({ code: 0 });
      expect((await audit()).told).toEqual([]);
    },
  );

  test("a project's skill is retired that several clones have", async () => {
    const library = newLibrary();
    const { home, skill, audit } = library;
    const busy = skill('busy');
    for (const cwd of ['one', 'two'].map((name) => `${home.dir}/${name}`)) {
      home.git('init', '-q', cwd);
      home.git('-C', cwd, 'remote', 'add', 'origin', 'https://example.com/shop.git');
      skill('idle', undefined, { root: `${cwd}/.claude/skills` });
      home.session({ cwd }).listing({ idle: 'Idles' }).typed(busy).reply('Done.').save();
    }
    const { told, decisions } = await audit();
    expect(told).toEqual(['dead idle']);
    expect(await library.follow(decisions[0]!.action!)).toMatchObject({ code: 0 });
    expect((await audit()).told).toEqual([]);
  });

  test.each([
    ['the script is added to the skill', WORKLOG, '.claude/skills/standup/worklog.sh'],
    ['the script is added to the project', RELATIVE, 'shop/scripts/worklog.sh'],
    ['the inline command is taken out', RELATIVE, '.claude/skills/standup/SKILL.md'],
  ])('a skill failed to load and %s', async (_fix, body, file) => {
    const library = newLibrary();
    failToLoad(library, body);
    expect((await library.audit()).told).toEqual(['fails-to-load standup']);
    library.home.write(file, 'git log');
    expect((await library.audit()).told).not.toContain('fails-to-load standup');
  });

  test(covering(['missed'], "a missed skill's fix is applied"), async () => {
    const { home, ask } = newRequestLibrary();
    ask([...ASKS, 'do the pending migrations'], UPGRADE);
    const library = newLibrary(home);
    await library.follow(/skill-health fix \S+ --apply/.exec(await follow(library, 'missed'))![0]);
    expect((await library.audit()).told).not.toContain('missed migrate');
  });

  test(covering(['repeated-job'], 'a repeated job gets its skill'), async () => {
    const { home, ask } = newRequestLibrary();
    ask(Array(5).fill('deploy'), 'fly deploy');
    const library = newLibrary(home);
    expect(await follow(library, 'repeated-job')).toContain('Add --shape');
    await library.follow('skill-health new deploy --shape workflow');
    expect((await library.audit()).told).not.toContain('repeated-job');
  });
});

describe('after a lost battle', () => {
  async function lose(runs: string, winning: (text: string | null) => boolean) {
    const library = newLibrary();
    const { home, skill, ran, audit } = library;
    const tasks = [1, 2, 3].map((n) => ({ id: `task-${n}`, prompt: `Round, case ${n}.`, confirmed: true }));
    ran(skill('plan', { ...SUITE, tasks }, { body: 'BEFORE' }), '+++++');
    const edited = skill('plan', undefined, { body: 'AFTER' });
    ran(edited, runs);
    home.write(home.paths.config, { battle: { auto: 'degraded' }, budget: { weeklyUsd: 50 } });
    const runner = scriptedRunner(({ contender }) => (winning(contender.text) ? 'ROUNDED' : 'Fine'));
    const finding = (await audit({ runner })).findings[0]!;
    const { output } = await library.follow(finding.action);
    return { finding, output, text: home.read(edited.file), after: await audit({ runner }) };
  }
  const isEarlier = (text: string | null) => text?.includes('BEFORE') ?? false;

  test(
    covering(['confirmed-decline'], "a confirmed decline's command installs the winner, and is not offered again"),
    async () => {
      const { text, after } = await lose('-----', isEarlier);
      expect(text).toContain('BEFORE');
      expect(after.findings).toMatchObject([
        { message: expect.stringContaining('the alarm clears after'), action: 'skill-health assess plan' },
      ]);
    },
  );

  test(covering(['battle-result'], 'a battle result goes once the winner is installed'), async () => {
    const { finding, after } = await lose('++-', isEarlier);
    expect([finding.kind, after.told]).toEqual(['battle-result', ['suspected-decline plan']]);
  });

  test('a skill that lost to using no skill is retired', async () => {
    expect((await lose('-----', (text) => text === null)).after.told).toEqual([]);
  });
});

test('a note on several skills with likely mistakes offers lint on each', async () => {
  const { skill, audit, follow } = newLibrary();
  for (const name of ['one', 'two']) skill(name, undefined, { body: `See [it](./${name}-gone.md).` });
  const [, command = ''] = /have likely mistakes.*\n +Next: (.*)/.exec((await audit()).screen()) ?? [];
  const { output } = await follow(command);
  expect([output.includes('one-gone.md'), output.includes('two-gone.md')]).toEqual([true, true]);
});
