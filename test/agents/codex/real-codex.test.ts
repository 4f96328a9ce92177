import path from 'node:path';
import { expect, test } from 'vitest';
import { newHome } from '../../support/home.ts';
import { connectCodex, hasCodex } from '../../support/real-codex.ts';

test.skipIf(!hasCodex && !process.env.SKILL_HEALTH_TEST_REQUIRE_CODEX)(
  'the real Codex: typed and read skills count once each through a resume, a fork and code mode',
  async () => {
    const home = newHome();
    const root = path.join(home.dir, '.agents/skills');
    const [, notes, spare] = ['ship', 'notes', 'spare'].map((name) =>
      home.skill(name, { root, body: `Run \`${name}-tool --all\`.` }),
    );
    const ask = await connectCodex(home);
    const print = { cmd: `sed -n '1,200p' '${notes!.file}'` };
    const plain = ['--model', 'scripted'];

    const thread = await ask('Please $ship it', [{ cmd: 'ship-tool --all' }, 'It failed.'], ...plain);
    await ask('Find the word', [{ cmd: `grep -c Run '${spare!.file}'` }, 'Found.'], ...plain, 'resume', thread);
    await ask('Write the notes', [print, 'Written.'], ...plain, 'fork', thread);
    const script = `text((await tools.exec_command(${JSON.stringify(print)})).output); await tools.exec_command({ cmd: 'exit 3' });`;
    await ask('Write them by script', [{ script }, 'Written.']);

    const runs = (await home.json('history')).reverse();
    expect(runs.map(({ skill, route, agent, request }: any) => [skill, route, agent, request])).toEqual([
      ['ship', 'typed', 'codex', 'Please $ship it'],
      ['notes', 'model', 'codex', 'Write the notes'],
      ['notes', 'model', 'codex', 'Write them by script'],
    ]);
    expect(runs[0]).toMatchObject({
      trouble: true,
      costUsd: null,
      tokens: { input: 1400, cacheRead: 400, output: 60 },
    });
    expect((await home.json('show', runs[2].id)).execution.steps[0]).toMatchObject({
      input: { command: 'exit 3' },
      exitCode: 3,
    });
    expect((await home.json('usage')).dead.map(({ skill }: any) => skill)).toEqual(['spare']);
  },
  120_000,
);
