import fs from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { loadSuite } from '../../../src/engine/catalog/suite-file.ts';
import { packSkill } from '../../../src/features/author/pack.ts';
import { scaffold } from '../../../src/features/author/scaffold.ts';
import { SHAPE_NAMES } from '../../../src/features/author/shapes.ts';
import { lintFolder } from '../../../src/features/lint/lint-skill.ts';
import { newHome } from '../../support/home.ts';

const TOKEN = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;

describe('new', () => {
  it.each(SHAPE_NAMES)('makes a %s skill with nothing for lint to say, and a suite of every kind', async (shape) => {
    const folder = `${newHome().dir}/ship-it`;
    await scaffold(folder, { name: 'ship-it', shape });
    expect(await lintFolder(folder)).toMatchObject({ score: 10, findings: [] });
    expect(new Set(loadSuite(`${folder}/assertions.yaml`).assertions.map(({ kind }) => kind)).size).toBe(4);
  });

  it('needs a shape, keeps a description as text, and never overwrites or hides a skill', async () => {
    const home = newHome();
    expect(await home.run('new', 'ship')).toMatchObject({ code: 2, stderr: expect.stringContaining('router') });
    const { folder } = await home.json(
      'new',
      'ship',
      '--shape',
      'rule',
      '--description',
      'Ships: #1. Use when told "go".',
    );
    const before = home.read(`${folder}/SKILL.md`);
    expect((await lintFolder(folder)).score).toBe(10);
    for (const flags of [[], ['--project']])
      expect((await home.run('new', 'ship', '--shape', 'loop', ...flags)).code).toBe(2);
    expect([home.read(`${folder}/SKILL.md`), fs.readdirSync(home.project)]).toEqual([before, []]);
  });

  it.each([['../up'], ['My Skill'], ['claude-helper'], ['ok', 'Does things.'], ['ok', 'Use when a --- b']])(
    'refuses %s %s, which lint would fault',
    async (name, description = undefined) => {
      const folder = `${newHome().dir}/made`;
      await expect(scaffold(folder, { name, description, shape: 'loop' })).rejects.toThrow('was not made');
      expect(fs.existsSync(folder)).toBe(false);
    },
  );

  it.skipIf(process.platform !== 'linux')('asks for the shape at a terminal', async () => {
    const home = newHome();
    const command = `node '${packageFile('dist/skill-health.js')}' new ship`;
    const talk = `(until grep -q 'Which shape' screen; do sleep 0.1; done; echo 3; until grep -q 'write it later' screen; do sleep 0.1; done; echo) | script -qfec "${command}" screen`;
    expect((await home.spawn('timeout', ['20', 'sh', '-c', talk])).stdout).toContain('a router skill');
  });
});

describe('pack', () => {
  const unpacked = (file: string) => unzipSync(fs.readFileSync(file));

  it('packs the skill in one folder, and says what it left out', async () => {
    const home = newHome();
    const body =
      'Run scripts/go.sh.\n\n## Assessment Log\n\n### 2026-03-22 — Pass rate: 67%\n\n## Notes\n\nSee config.txt.';
    const { folder } = home.skill('ship', { body });
    const hidden = {
      ...{ 'ASSESSMENTS.md': 'log', 'optimization-log.md': 'log', 'scripts/.env.local': 'A=1', '.git/HEAD': 'ref' },
      ...{
        'config.txt': `${'filler\n'.repeat(100_000)}${TOKEN}`,
        'wide.txt': Buffer.from(`\ufeff${TOKEN}`, 'utf16le'),
      },
      ...{ 'assertions.yaml': 'triggers: { should: [Ship] }', 'evals/evals.json': '{}' },
    };
    for (const [file, data] of Object.entries({ ...hidden, 'scripts/go.sh': 'echo go', 'réf.md': 'Hi' }))
      home.write(`${folder}/${file}`, data);
    fs.chmodSync(`${folder}/scripts/go.sh`, 0o755);
    const links = {
      out: home.write('private.txt', 'mine'),
      harmless: 'scripts/.env.local',
      loop: '.',
      gone: 'nowhere',
      'alias.md': 'réf.md',
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, `${folder}/${name}`);

    const { stdout } = await home.ok('pack', 'ship');
    const files = unpacked(`${home.project}/ship.skill`);
    expect(Object.keys(files)).toEqual(['ship/SKILL.md', 'ship/alias.md', 'ship/réf.md', 'ship/scripts/go.sh']);
    expect(strFromU8(files['ship/SKILL.md']!)).toMatch(/^---\nname: ship[\s\S]*go\.sh\.\n\n## Notes\n/);
    for (const name of ['ASSESSMENTS.md', '.env.local', '.git', 'wide.txt', 'out', 'harmless', 'loop', 'gone'])
      expect(stdout).toContain(`${name}: `);
    expect(stdout).toMatch(/config.txt: line 100001 .* SKILL.md names it/);
    expect(stdout).not.toContain(TOKEN);
    expect(home.read(`${folder}/SKILL.md`)).toContain('Pass rate');

    expect((await home.run('pack', folder)).code).toBe(2);
    expect((await home.json('pack', folder, '--force', '--with-suite')).files).toContain('ship/assertions.yaml');
    expect((await home.json('pack', folder, '--output', 'v1.2/')).file).toBe(`${home.project}/v1.2/ship.skill`);
  });

  it.each([
    ['a secret in SKILL.md', { body: `Use ${TOKEN}` }],
    ['angle brackets', { description: 'Use when <b>' }],
    ['broken frontmatter', { front: '"open\n' }],
  ])('refuses a skill with %s', async (_, options) => {
    const home = newHome();
    const packing = packSkill(home.skill('ship', options).folder, {
      output: home.project,
      withSuite: false,
      replace: false,
    });
    await expect(packing).rejects.toThrow('was not packed');
    expect(fs.readdirSync(home.project)).toEqual([]);
  });
});
