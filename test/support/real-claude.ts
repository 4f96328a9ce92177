import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import type { Home } from './home.ts';

/** The private copy of Claude Code that `.ci/run` installs. The user's own is never picked up by accident. */
export const CLAUDE = process.env.SKILL_HEALTH_TEST_CLAUDE ?? packageFile('.cache/claude/node_modules/.bin/claude');
export const hasClaude = fs.existsSync(CLAUDE);

export interface ModelRequest {
  /** The whole request as JSON text. */
  text: string;
  body: any;
  /** How many tool results it carries: 0 on the first call of a run. */
  toolResults: number;
}

export type Reply =
  string | { text?: string; tool?: string; input?: unknown; delayMs?: number; status?: number; usage?: object };

export const OUTAGE: Reply = { status: 529 };

function* events(model: string, reply: Exclude<Reply, string>) {
  const usage = reply.usage ?? { input_tokens: 500, output_tokens: 40 };
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage };
  yield { type: 'message_start', message };
  const blocks: object[][] = [];
  if (reply.text)
    blocks.push([
      { type: 'text', text: '' },
      { type: 'text_delta', text: reply.text },
    ]);
  if (reply.tool) {
    const call = { type: 'tool_use', id: `toolu_${randomUUID().replaceAll('-', '')}`, name: reply.tool, input: {} };
    blocks.push([call, { type: 'input_json_delta', partial_json: JSON.stringify(reply.input ?? {}) }]);
  }
  for (const [index, [start, delta]] of blocks.entries()) {
    yield { type: 'content_block_start', index, content_block: start };
    yield { type: 'content_block_delta', index, delta };
    yield { type: 'content_block_stop', index };
  }
  yield { type: 'message_delta', delta: { stop_reason: reply.tool ? 'tool_use' : 'end_turn' }, usage };
  yield { type: 'message_stop' };
}

/** Gives a home the real Claude Code, talking to a scripted model on loopback. Set `reply` to write the script. */
export async function connectClaude(home: Home) {
  const model = {
    requests: [] as ModelRequest[],
    reply: (_request: ModelRequest): Reply => 'Done.',
    /** Runs one prompt as a user would with `claude -p`. */
    async ask(prompt: string, ...flags: string[]) {
      const result = await home.spawn(CLAUDE, ['-p', ...flags], { input: prompt });
      if (result.code !== 0) throw new Error(`claude exited ${result.code}\n${result.stdout}${result.stderr}`);
      return result.stdout;
    },
  };
  const server = http.createServer(async (incoming, response) => {
    const text = await readAll(incoming).catch(() => '');
    if (!text || !/^\/v1\/messages(\?|$)/.test(incoming.url ?? '')) return void response.writeHead(404).end('{}');
    const body = JSON.parse(text);
    const blocks = body.messages.flatMap((message: any) => message.content);
    const request = { text, body, toolResults: blocks.filter((block: any) => block.type === 'tool_result').length };
    model.requests.push(request);
    const scripted = model.reply(request);
    const reply = typeof scripted === 'string' ? { text: scripted } : scripted;
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
    if (reply.status) {
      // Without this header the client retries for minutes.
      response.writeHead(reply.status, { 'content-type': 'application/json', 'x-should-retry': 'false' });
      return void response.end(
        JSON.stringify({ type: 'error', error: { type: 'api_error', message: 'Scripted failure' } }),
      );
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events(body.model, reply))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  fs.symlinkSync(CLAUDE, path.join(home.bin, 'claude'));
  Object.assign(home.env, {
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    ANTHROPIC_API_KEY: 'dummy-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  });
  return model;
}
