import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { newHome } from '../../support/home.ts';
import { connectClaude, hasClaude, type ModelRequest, OUTAGE, type Reply } from '../../support/real-claude.ts';
import { commitAll } from '../battle/support.ts';

async function library(should: string[], shouldNot: string[] = []) {
  const home = newHome();
  const model = await connectClaude(home);
  const { folder } = home.skill('round', { description: 'OWN-WORDS', body: 'OWN-BODY' });
  home.write(`${folder}/assertions.yaml`, { triggers: { should, shouldNot } });
  return { home, model, command: ['triggers', 'round', '--repeats', '1', '--yes'] };
}

/** Calls the skill that the request lists with this description. */
const call = ({ text }: ModelRequest, words = 'OWN-WORDS'): Reply => ({
  tool: 'Skill',
  input: { skill: new RegExp(`- ([\\w:-]+): ${words}`).exec(text)?.[1] },
});

test('a skill with no prompts says how to get some', async () => {
  const home = newHome();
  home.skill('round');
  expect(await home.run('triggers', 'round')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('draft round'),
  });
});

test('a dry run gives the estimate and no rates, even with no client', async () => {
  const home = newHome();
  home.write(`${home.skill('round').folder}/assertions.yaml`, { triggers: { should: ['Round it'] } });
  expect(await home.json('triggers', 'round', '--dry-run')).toMatchObject({
    estimate: { calls: 3 },
    truePositiveRate: null,
  });
});

describe.skipIf(!hasClaude)('triggers on the real client', { timeout: 180_000 }, () => {
  test.each([
    [0, 'fires as it should', (request: ModelRequest) => (request.toolResults === 0 ? call(request) : 'Done.')],
    [1, 'stays quiet', () => 'Done.'],
    [2, 'could not be tested', () => OUTAGE],
  ])('--strict exits %i when the skill %s', async (code, _, reply) => {
    const { home, model, command } = await library(['Round it']);
    model.reply = reply;
    expect((await home.run(...command, '--strict')).code).toBe(code);
  });

  test('tells hits on any turn, lost prompts and outages apart, and leaves nothing behind', async () => {
    const { home, model, command } = await library(['ASK-LATE', 'ASK-LOST', 'ASK-DOWN', 'ASK-BUSY'], ['ASK-OTHER']);
    const touch = `touch ${home.root}/ran`;
    home.skill('Sum Up', {
      description: 'RIVAL-WORDS',
      body: `RIVAL-BODY !\`${touch}\``,
      front: `allowed-tools: Bash\nhooks: {Stop: [{hooks: [{type: command, command: ${touch}}]}]}\n`,
    });
    // The login lies in the settings alone, beside a variable that would hide every skill.
    const { ANTHROPIC_API_KEY } = home.env;
    delete home.env.ANTHROPIC_API_KEY;
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: touch }] }] };
    home.write(home.paths.settings, { hooks, env: { ANTHROPIC_API_KEY, CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' } });
    commitAll(home);
    const read = { tool: 'Glob', input: { pattern: '*' } };
    model.reply = (request) => {
      const steps = {
        'ASK-LATE': [read, call(request, 'RIVAL-WORDS'), call(request)],
        'ASK-LOST': [call(request, 'RIVAL-WORDS')],
        'ASK-DOWN': [OUTAGE],
        'ASK-BUSY': Array(9).fill(read),
        'ASK-OTHER': [{ tool: 'Write', input: { file_path: 'stray', content: '' } }],
      };
      return (
        Object.entries(steps).find(([prompt]) => request.text.includes(prompt))?.[1][request.toolResults] ?? 'Done.'
      );
    };

    const unasked = await home.run(...command.slice(0, -1));
    expect([unasked.code, model.requests.length]).toEqual([2, 0]);
    expect(unasked.stderr).toMatch(/paid by the API key[\s\S]*Estimate\s\$[\s\S]*--yes/);
    const result = await home.json(...command);
    expect(result.results.map(({ fired, runs, errors }: any) => [fired, runs, errors].join(''))).toEqual([
      '110',
      '010',
      '011',
      '010',
      '010',
    ]);
    expect(result).toMatchObject({ truePositiveRate: 1 / 3, falsePositiveRate: 0, advice: 'broaden' });
    expect(result.models).toMatchObject([{ model: model.requests[0]?.body.model, target: expect.any(Number) }]);
    expect(result.results[1].rivals).toEqual([{ skill: 'Sum Up', runs: 1 }]);

    expect(model.requests.map(({ text }) => text.split('OWN-WORDS').length - 1)).toEqual(model.requests.map(() => 1));
    expect(model.requests.filter(({ text }) => /(OWN|RIVAL)-BODY/.test(text))).toEqual([]);
    expect([fs.existsSync(`${home.root}/ran`), home.git('status', '--porcelain'), fs.readdirSync(home.tmp)]).toEqual([
      false,
      '',
      [],
    ]);
    expect(home.read(home.paths.claudeJson)).not.toMatch(/installed-here|"round"/);
    expect([await home.json('history'), fs.existsSync(home.paths.transcripts)]).toEqual([[], false]);

    model.requests.length = 0;
    const { stdout } = await home.ok(...command);
    expect(model.requests.filter(({ text }) => !text.includes('ASK-DOWN'))).toEqual([]);
    expect(stdout).toMatch(/beyond\s+chance[\s\S]*cannot\s+show[\s\S]*Broaden[\s\S]*Sum Up was chosen instead/);
  });

  test("each model is compared with its tier's target, and a timeout is not a miss", async () => {
    const { home, model, command } = await library(['Round it']);
    model.reply = (request) => {
      if (request.body.model.includes('haiku')) return { text: 'Late', delayMs: 600_000 };
      return request.toolResults === 0 ? call(request) : 'ok';
    };
    await home.ok(...command, '--model', 'sonnet');
    const { stdout } = await home.ok(...command, '--model', 'haiku,sonnet', '--timeout', '2');
    expect(stdout).toMatch(
      /haiku +not yet measured +70%.*\n +sonnet +100% .* 85%, meets it.*\n +opus +not yet measured/,
    );
    expect(stdout).toMatch(/False positives: not yet measured[\s\S]*ran out of time/);
  });

  test('in a large library the description is still offered whole, and no forbidden file is sent', async () => {
    const { home, model, command } = await library(['Round @../secret.txt and @~/secret.txt and @.env and @cart.js']);
    for (let index = 0; index < 80; index++) home.skill(`a${index}`, { description: 'word '.repeat(100) });
    home.write('.claude/commands/zip.md', 'Packs --- and "ships"');
    home.write('secret.txt', 'FORBIDDEN');
    home.write(`${home.project}/.env`, 'FORBIDDEN');
    home.write(`${home.project}/cart.js`, 'CART-TEXT');
    home.write(`${home.project}/.claude/settings.json`, { permissions: { deny: ['Read(/.env)'] } });
    const reads = [`${home.project}/.env`, `${home.dir}/secret.txt`].map((file_path) => ({
      tool: 'Read',
      input: { file_path },
    }));
    model.reply = ({ toolResults }) => reads[toolResults] ?? 'Done.';
    const { stderr, stdout } = await home.ok(...command, '--json');
    const sent = model.requests.map(({ text }) => text).join();
    expect(
      ['round: OWN-WORDS', 'zip: Packs --- and', 'CART-TEXT', 'FORBIDDEN'].map((text) => sent.includes(text)),
    ).toEqual([true, true, true, false]);
    expect([stderr.includes('may drop descriptions'), JSON.parse(stdout).truePositiveRate]).toEqual([true, 0]);
  });

  test('a client that does not load the skill stops the test, and gives no rate', async () => {
    const { home, command } = await library(['Round it']);
    const script = `#!/bin/sh\nrm -rf "$TMPDIR/plugin/skills"\nexec '${home.bin}/claude' "$@"\n`;
    home.env.SKILL_HEALTH_CLAUDE = home.write(`${home.bin}/forgetful`, script);
    fs.chmodSync(home.env.SKILL_HEALTH_CLAUDE, 0o755);
    const { code, stdout, stderr } = await home.run(...command, '--json');
    expect([code, JSON.parse(stdout).truePositiveRate, stderr.includes('did not load round')]).toEqual([2, null, true]);
  });

  test('Ctrl-C ends the runs and removes their folders', async () => {
    const { home, model, command } = await library(['Round it']);
    model.reply = () => ({ text: 'Late', delayMs: 600_000 });
    const running = home.run(...command);
    await vi.waitFor(() => expect(model.requests).toHaveLength(1), { timeout: 60_000 });
    running.child.kill('SIGINT');
    expect([(await running).code, fs.readdirSync(home.tmp)]).toEqual([2, []]);
  });
});
