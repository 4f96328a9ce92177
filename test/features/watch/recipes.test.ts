import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { newHome } from '../../support/home.ts';

const recipe = (name: string) => fs.readFileSync(packageFile('audits', name), 'utf8');

function homeWithFindings() {
  const home = newHome();
  fs.symlinkSync(packageFile('dist/skill-health.js'), path.join(home.bin, 'skill-health'));
  const skill = home.skill('plan', { root: `${home.project}/.claude/skills` });
  home.write(skill.file, 'TODO');
  home.write(`${skill.folder}/assertions.yaml`, 'assertions: [broken');
  home.session().typed(skill).reply('Planned.').save();
  return (command: string) => home.spawn('/bin/sh', ['-c', command]);
}

test("the crontab's command prints findings once, and then nothing for cron to mail", async () => {
  const run = homeWithFindings();
  const command = /^0 \* \* \* \* (.*)/m.exec(recipe('crontab'))![1]!;
  expect(await run(command)).toMatchObject({ code: 0, stdout: expect.stringContaining('plan') });
  expect(await run(command)).toEqual({ code: 0, stdout: '', stderr: '' });
});

test("the workflow's gates fail on a poor skill", async () => {
  const run = homeWithFindings();
  const { jobs } = parse(recipe('github-actions.yml'));
  for (const job of [jobs.lint, jobs.audit]) expect((await run(job.steps.at(-1).run)).code).toBe(1);
});
