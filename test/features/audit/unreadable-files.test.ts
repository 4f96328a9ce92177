import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { newLibrary, ROUNDS } from './support.ts';

const SUITE = { assertions: [ROUNDS] };

test('a named pipe in place of a suite, a log or a triage history is a finding, and does not hang the audit', async () => {
  const { home, skill, ran } = newLibrary();
  const [piped, logged] = [skill('piped'), skill('logged', SUITE)];
  for (const each of [piped, logged, skill('cabinet-qa')]) ran(each, '+++');
  fs.mkdirSync(`${home.project}/reviews/2026-01-05`, { recursive: true });
  execFileSync('mkfifo', [
    `${piped.folder}/assertions.yaml`,
    `${logged.folder}/ASSESSMENTS.md`,
    `${home.project}/pib.db`,
    `${home.project}/reviews/2026-01-05/triage.json`,
  ]);
  const { findings, assessments } = await home.json('audit');
  expect(
    findings.map(({ kind, message }: any) => `${kind} ${/[\w.]+(?= is a pipe|: it is not)/.exec(message)}`),
  ).toEqual(
    expect.arrayContaining([
      'broken-suite assertions.yaml',
      'log-unwritten ASSESSMENTS.md',
      'unreadable pib.db',
      'unreadable triage.json',
    ]),
  );
  expect(assessments.find((each: any) => each.skill === 'logged')).toMatchObject({ health: 'healthy' });
});

test('a suite may still come from the shell through a pipe', async () => {
  const { home, skill, ran } = newLibrary();
  ran(skill('plan'), '+++');
  const script = 'echo "$1" | node "$2" plan --assertions /dev/stdin --json';
  const { stdout } = await home.spawn('sh', ['-c', script, 'sh', JSON.stringify(SUITE), packageFile('dist/assess.js')]);
  expect(JSON.parse(stdout).assertions).toMatchObject([{ id: 'rounds', verdict: 'pass' }]);
});

test('a cabinet member whose file cannot be read stops nothing else', async () => {
  const { skill, ran, audit } = newLibrary();
  skill('cabinet-huge', undefined, { body: 'x'.repeat(9_000_000) });
  ran(skill('plan', SUITE), '+++');
  const { told, of } = await audit();
  expect([told.includes('not-assessed cabinet-huge'), of('plan').health]).toEqual([true, 'healthy']);
});

test("an unused skill's broken suite is found in the state folder, however its file is spelt", async () => {
  const { home, skill, audit } = newLibrary();
  skill('plan');
  home.write(`${home.paths.state}/assertions/Plan.yml`, 'assertions: [');
  expect((await audit()).told).toContain('broken-suite plan');
});
