import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import type { Home } from './home.ts';

/** The private copy that `npm run install-codex` makes. */
const CODEX = packageFile('.cache/codex/node_modules/@openai/codex/bin/codex.js');
export const hasCodex = fs.existsSync(CODEX);

/** A closing reply, a shell command, or a script for code mode. */
export type CodexReply = string | { cmd: string } | { script: string };

function toOutputItem(reply: CodexReply) {
  const call_id = `call_${randomUUID()}`;
  if (typeof reply === 'string')
    return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply }] };
  return 'cmd' in reply
    ? { type: 'function_call', call_id, name: 'exec_command', arguments: JSON.stringify(reply) }
    : { type: 'custom_tool_call', call_id, name: 'exec', input: reply.script };
}

/** Gives a home the real Codex. The returned function runs one prompt, for which the model gives `replies` in order. */
export async function connectCodex(home: Home) {
  let waiting: CodexReply[] = [];
  const server = http.createServer(async (request, response) => {
    await readAll(request);
    if (request.url !== '/v1/responses') return void response.writeHead(404).end();
    const usage = {
      input_tokens: 900,
      input_tokens_details: { cached_tokens: 200 },
      output_tokens: 30,
      total_tokens: 930,
    };
    const events = [
      { type: 'response.output_item.done', item: toOutputItem(waiting.shift() ?? 'Nothing more.') },
      { type: 'response.completed', response: { id: `resp_${randomUUID()}`, usage } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  home.env.CODEX_HOME = path.join(home.dir, 'codex-home');
  home.write(
    'codex-home/config.toml',
    `model_provider = "test"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "danger-full-access" # A container may not allow Codex's own sandbox.
analytics.enabled = false
features.plugins = false
model_providers.test = { name = "test", base_url = "${address}/v1", env_key = "TEST_KEY", wire_api = "responses" }
`,
  );
  // Any other request ends at this server too.
  const env = { TEST_KEY: 'dummy-key', HTTPS_PROXY: address };
  return async (prompt: string, replies: CodexReply[], ...args: string[]) => {
    waiting = [...replies];
    const command = [CODEX, 'exec', '--skip-git-repo-check', '--json', ...args, '-'];
    const { code, stdout, stderr } = await home.spawn(process.execPath, command, { input: prompt, env });
    if (code !== 0) throw new Error(`codex exited ${code}\n${stdout}${stderr}`);
    return JSON.parse(stdout.split('\n')[0]!).thread_id as string;
  };
}
