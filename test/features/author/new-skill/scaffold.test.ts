import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { packageFile } from '../../../../src/core/system/package-file.ts';
import { loadSuite } from '../../../../src/engine/catalog/suite-file.ts';
import { scaffoldSkill } from '../../../../src/features/author/new-skill/scaffold.ts';
import { SHAPE_NAMES } from '../../../../src/features/author/new-skill/shapes.ts';
import { lintFolder } from '../../../../src/features/lint/lint-skill.ts';
import { newHome } from '../../../support/home.ts';

describe('new', () => {
  it.each(SHAPE_NAMES)('makes a %s skill with nothing for lint to say, and a suite of every kind', async (shape) => {
    const folder = `${newHome().dir}/ship-it`;
    await scaffoldSkill(newHome().paths, folder, { name: 'ship-it', shape });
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
      await expect(scaffoldSkill(newHome().paths, folder, { name, description, shape: 'loop' })).rejects.toThrow(
        'was not made',
      );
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
