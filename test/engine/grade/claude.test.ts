import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readHeadlessResult } from '../../../src/agents/claude/headless/client.ts';
import { newAssertion } from '../../../src/core/domain/suite.ts';
import { buildJudgeRequest } from '../../../src/engine/grade/judge.ts';
import { openJudge } from '../../../src/engine/llm/open-judge.ts';
import { type Home, newHome } from '../../support/home.ts';
import { connectClaude, hasClaude, OUTAGE } from '../../support/real-claude.ts';
import { run, say } from './runs.ts';

const asking = (text: string) => buildJudgeRequest(run([say(text)]), [newAssertion({ id: 'a', text: 'Answers' })], [])!;
const judgeIn = async (home: Home) => openJudge(await home.workspace(), {}).judge;
const value = { grades: [{ id: 'a', critique: 'It does.', quote: null, outcome: 'met' }] };

it('says so when Claude Code is not installed', async () => {
  const judge = await judgeIn(newHome());
  expect(await judge.payer()).toBeNull();
  expect(judge.stopped()?.message).toContain('SKILL_HEALTH_CLAUDE');
});

it('never starts a headless run on a version that could delete history', async () => {
  const home = newHome();
  fs.chmodSync(
    home.write(`${home.bin}/claude`, '#!/bin/sh\necho "$@" >> "$HOME/calls"\necho "2.1.99 (Claude Code)"'),
    0o755,
  );
  expect(await (await judgeIn(home)).ask(asking('Hi'))).toMatchObject({
    failure: { kind: 'unavailable', message: expect.stringContaining('too old') },
  });
  expect(home.read('calls')).toBe('--version\n');
});

it('finds the result in plain, verbose and streamed output', () => {
  const records = [
    { type: 'system' },
    { type: 'result', subtype: 'success', structured_output: value, total_cost_usd: 0.5 },
  ];
  for (const stdout of [
    JSON.stringify(records[1]),
    JSON.stringify(records),
    records.map((record) => JSON.stringify(record)).join('\n'),
  ]) {
    expect(readHeadlessResult({ ended: 'exited', code: 0, stdout, stderr: '' })).toMatchObject({
      failure: null,
      structured: value,
      costUsd: 0.5,
    });
  }
});

describe.skipIf(!hasClaude)('the real Claude Code as the judge', () => {
  it("answers with a cost, and sends and leaves nothing of the user's", async () => {
    const home = newHome();
    const model = await connectClaude(home);
    home.skill('bystander', { description: 'PRIVATE' });
    home.write(`${home.claude}/CLAUDE.md`, 'PRIVATE');
    const diary = home.write(`${home.tmp}/diary.txt`, 'PRIVATE');
    model.reply = ({ toolResults }) => (toolResults ? 'Done.' : { tool: 'StructuredOutput', input: value });
    const judge = await judgeIn(home);
    expect(await judge.payer()).toContain('API key from ANTHROPIC_API_KEY');
    const answer = await judge.ask(asking(`See @${diary} for more.`));
    expect(answer).toMatchObject({ ok: true, value });
    expect(answer.costUsd).toBeGreaterThan(0);
    expect(model.requests[0]?.body.tools.map(({ name }: any) => name)).toEqual(['StructuredOutput']);
    expect(model.requests.map(({ text }) => text).join()).not.toContain('PRIVATE');
    expect(fs.readdirSync(home.claude, { recursive: true }).filter((file) => `${file}`.endsWith('.jsonl'))).toEqual([]);
  });

  it('tells prose, an outage and a refused key apart', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    const judge = await judgeIn(home);
    for (const [reply, kind] of [
      ['I think so.', 'unreadable'],
      [OUTAGE, 'outage'],
      [{ status: 401 }, 'unavailable'],
    ] as const) {
      model.reply = () => reply;
      expect(await judge.ask(asking('Hi'))).toMatchObject({ ok: false, failure: { kind } });
    }
    expect(judge.stopped()?.kind).toBe('unavailable');
  });

  it('knows when nobody is logged in, and takes a key from the settings', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    delete home.env.ANTHROPIC_API_KEY;
    expect(await (await judgeIn(home)).ask(asking('Hi'))).toMatchObject({
      failure: { message: expect.stringContaining('not logged in') },
    });
    model.reply = ({ toolResults }) => (toolResults ? 'Done.' : { tool: 'StructuredOutput', input: value });
    for (const settings of [{ env: { ANTHROPIC_API_KEY: 'dummy-key' } }, { apiKeyHelper: 'echo dummy-key' }]) {
      home.write(home.paths.settings, settings);
      expect(await (await judgeIn(home)).ask(asking('Hi'))).toMatchObject({ ok: true });
    }
  });
});
