import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { newHome } from '../support/home.ts';

const REASON = `${'We tag only after the review, '.repeat(12)}as agreed.`;
const REFUSAL = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${REASON}`;
const unwrap = (text: string) => text.replace(/\s+/g, ' ');

function homeWithTrouble() {
  const home = newHome();
  const tag = home.skill('tag', { body: 'Run `git tag --newest`.' });
  home
    .session()
    .typed(tag, 'first')
    .failedBash('git tag --newest', "error: unknown option '--newest'")
    .reply('No.')
    .save();
  home
    .session()
    .typed(tag, 'second')
    .tool('Bash', { command: 'git tag v2' }, REFUSAL, { failed: true })
    .reply('Ok.')
    .save();
  home.session().typed(tag, 'third').bash('git tag').reply('Done.').save();
  return home;
}

test("history gives each run's outcome and request, and --trouble only the bad ones", async () => {
  const home = homeWithTrouble();
  const byRequest = (await home.json('history')).toSorted((a: any, b: any) => a.request.localeCompare(b.request));
  expect(byRequest).toMatchObject([
    { request: '/tag first', agent: 'claude', incidents: ['command-failed'], trouble: true },
    { request: '/tag second', incidents: ['rejected'], trouble: true },
    { request: '/tag third', incidents: [], trouble: false },
  ]);
  expect((await home.ok('history')).stdout).toMatch(/! command-failed +\/tag first/);
  expect(await home.json('history', '--trouble', '--limit', '1')).toMatchObject([{ trouble: true }]);
  const troubled = unwrap((await home.ok('history', '--trouble')).stdout);
  expect(troubled).toContain(REASON);
  expect(troubled).toContain('2 of 3 stored runs had trouble.');
  expect(await home.json('history', '--until', '2001-01-01')).toEqual([]);
});

test("show marks an incident at its step, and never cuts the user's reason", async () => {
  const home = homeWithTrouble();
  const history = await home.json('history');
  const show = async (kind: string) =>
    unwrap((await home.ok('show', history.find(({ incidents }: any) => incidents[0] === kind).id)).stdout);
  expect(await show('rejected')).toContain(`> Bash git tag v2 User refused: ${REASON} ! rejected`);
  expect(await show('command-failed')).toMatch(
    /'--newest' ! command-failed: .* In the skill: Run `git tag --newest`\./,
  );
});

test("a suite's incident check is graded from the text that the run had", async () => {
  const home = homeWithTrouble();
  const suite = path.join(home.project, 'suite.yaml');
  fs.writeFileSync(
    suite,
    'assertions:\n  - { id: works, text: Its commands work, check: { not: { incident: command-failed } } }\n',
  );
  const { assertions } = await home.json('assess', 'tag', '--assertions', suite, '--no-log');
  expect(assertions).toMatchObject([{ met: 2, unmet: 1, errors: 0 }]);
});
