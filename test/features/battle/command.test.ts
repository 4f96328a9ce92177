import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { readCommandLine } from '../../../src/core/system/pid.ts';
import { type Home, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';
import { commitAll } from './support.ts';

function setUp(home: Home, confirmed = true) {
  const { folder } = home.skill('careful', { root: home.dir, body: 'METHOD-CAREFUL' });
  const assertions = [{ id: 'rounds', text: 'Reports the rounding', check: { says: 'ROUNDED' } }];
  home.write(`${folder}/assertions.yaml`, { assertions, tasks: [{ id: 'round', prompt: 'Round it.', confirmed }] });
  commitAll(home);
  return ['battle', folder, '--judge', 'none'];
}

test('a battle with no confirmed task says what to do, and is not stored', async () => {
  const home = newHome();
  const { code, stdout, stderr } = await home.run(...setUp(home, false), '--yes', '--json');
  expect([code, JSON.parse(stdout).status]).toEqual([2, 'needs-tasks']);
  expect(stderr).toContain('confirmed: true');
  expect(await home.json('battle', '--list')).toEqual([]);
});

describe.skipIf(!hasClaude)('battle on the real client', { timeout: 120_000 }, () => {
  test('spends nothing unasked, and can be extended until it has a winner to install', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    model.reply = ({ text }) => (text.includes('METHOD-CAREFUL') ? 'ROUNDED' : 'Fine.');
    const command = setUp(home);
    const unasked = await home.run(...command);
    expect([unasked.code, model.requests.length]).toEqual([2, 0]);
    expect(unasked.stderr).toMatch(
      /^This plan can detect nothing.*--repeats 4.*Paid by +the API key.*Estimate +\$.*--yes/s,
    );

    const tie = await home.json(...command, '--yes');
    expect([tie.winner, tie.repeatsToTell]).toEqual([null, 4]);
    const { stdout } = await home.ok('battle', '--resume', tie.id, '--repeats', '4', '--yes', '--install');
    expect([stdout.includes('Winner: careful'), model.requests.length]).toEqual([true, 8]);
    expect(home.read('.claude/skills/careful/SKILL.md')).toContain('METHOD-CAREFUL');
  });

  test.each(['SIGINT', 'SIGKILL'] as const)(
    'after %s, nothing is left and the finished trial is kept',
    async (signal) => {
      const home = newHome();
      const model = await connectClaude(home);
      // The first trial runs alone and finishes. The second, the baseline's, hangs.
      model.reply = ({ text }) => (text.includes('METHOD-CAREFUL') ? 'ROUNDED' : { text: 'Late', delayMs: 600_000 });
      const running = home.run(...setUp(home), '--repeats', '1', '--yes');
      const finished = async () => (await home.json('battle', '--list'))[0]?.contenders[0].trials;
      await vi.waitFor(async () => expect([model.requests.length, await finished()]).toEqual([2, 1]), {
        timeout: 60_000,
        interval: 500,
      });
      const notes = `${home.paths.state}/running`;
      const note = fs.readdirSync(notes).find((name) => !name.endsWith('.lock'));
      const { child, folder } = JSON.parse(home.read(`${notes}/${note}`));
      expect(readCommandLine(child)).toContain(folder);
      running.child.kill(signal);
      expect((await running).code).toBe(signal === 'SIGINT' ? 2 : null);
      expect(fs.existsSync(folder)).toBe(signal === 'SIGKILL');

      model.reply = () => 'ROUNDED';
      const [{ id }] = await home.json('battle', '--list');
      expect((await home.json('battle', '--resume', id, '--yes')).status).toBe('done');
      expect([model.requests.length, fs.readdirSync(home.tmp), readCommandLine(child)]).toEqual([3, [], '']);
    },
  );
});
