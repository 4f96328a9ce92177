import fs from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { packSkill } from '../../../../src/features/author/pack/pack.ts';
import { newHome } from '../../../support/home.ts';

const TOKEN = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;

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
