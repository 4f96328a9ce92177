import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageFile } from '../../../../src/core/system/package-file.ts';
import { type Home, newHome } from '../../../support/home.ts';
import { connectClaude, hasClaude } from '../../../support/real-claude.ts';
import { commitAll } from '../support.ts';

const projectSkill = (home: Home, name: string, body: string) =>
  home.skill(name, { body, root: `${home.project}/.claude/skills` });

function writeSuite(home: Home, folder: string, critical: boolean, setup = 'true') {
  const assertion = `{ id: rounds, text: Reports the rounding, critical: ${critical}, check: { says: ROUNDED } }`;
  home.write(
    `${folder}/assertions.yaml`,
    `assertions: [${assertion}]\ntasks: [{ id: one, prompt: Go., confirmed: true, setup: '${setup}' }]\n`,
  );
}

test('a skill with no task exits 2, and says that there is nothing to test', async () => {
  const home = newHome();
  home.skill('rounding');
  const { code, stderr } = await home.run('test', 'rounding', '--strict');
  expect([code, stderr]).toEqual([2, expect.stringContaining('nothing to test')]);
});

describe.skipIf(!hasClaude)('test on the real client', { timeout: 180_000 }, () => {
  test('--strict fails on an unmet critical assertion, and says when there is none to fail on', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    const { folder } = home.skill('rounding');
    const gate = (critical: boolean) => {
      writeSuite(home, folder, critical);
      return home.run('test', 'rounding', '--strict', '--yes');
    };
    expect(await gate(true)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/unmet +Reports the rounding \(critical\)\n +Nothing/),
    });
    expect(await gate(false)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('--strict had nothing to test'),
    });
    expect(model.requests).toHaveLength(1);
  });

  test.each(['test', 'battle'])(
    '%s stops on a setup that fails, with its output and no model call',
    async (command) => {
      const home = newHome();
      const model = await connectClaude(home);
      writeSuite(home, home.skill('rounding').folder, false, 'echo BROKE-$((1 + 1)); exit 3');
      expect(await home.run(command, 'rounding', '--yes')).toMatchObject({
        code: 2,
        stdout: '',
        stderr: expect.stringContaining('BROKE-2'),
      });
      expect(model.requests).toEqual([]);
    },
  );

  test("the workflow's step fails a harmful change, and tests only the skills that changed", async () => {
    const home = newHome();
    const model = await connectClaude(home);
    model.reply = ({ text }) => (text.includes('METHOD-CAREFUL') ? 'ROUNDED' : 'Fine.');
    for (const name of ['rounding', 'untouched'])
      writeSuite(home, projectSkill(home, name, 'METHOD-CAREFUL').folder, false);
    commitAll(home);
    home.git('checkout', '-qb', 'change');
    for (const name of ['rounding', 'untested']) projectSkill(home, name, 'METHOD-SLOPPY');
    home.git('add', '.');
    home.git('commit', '-qm', 'Shorten');
    const program = `#!/bin/sh\nexec node "${packageFile('dist/skill-health.js')}" "$@"\n`;
    fs.chmodSync(home.write(`${home.bin}/skill-health`, program), 0o755);
    const { steps } = parse(fs.readFileSync(packageFile('docs/skill-tests.yml'), 'utf8')).jobs.test;
    const { run } = steps.find(({ name }: any) => name === 'Test the skills that changed');
    const env = { BASE: 'main', GITHUB_STEP_SUMMARY: `${home.dir}/summary.md` };
    const { code, stdout, stderr } = await home.spawn('bash', ['-e', '-c', run], { env });

    expect(code, stdout + stderr).toBe(1);
    const summary = home.read('summary.md');
    expect(summary).toMatch(
      /## Test of rounding\n\n\*\*Worse.*\| Reports the rounding \| 0\/4 \| 4\/4 \|.*untested` changed, but has no tasks/s,
    );
    expect(summary).not.toContain('untouched');
  });
});
