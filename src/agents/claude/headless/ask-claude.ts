import { failedAnswer, type ModelAnswer, type ModelRequest } from '../../../core/domain/model-call.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { runProcess } from '../../../core/system/process.ts';
import { ownRunEnvironment, readHeadlessResult } from './client.ts';

/** No skills, hooks, tools, servers or CLAUDE.md, and no transcript left behind. Any kind of login still works. */
const ISOLATION_FLAGS = [
  '-p',
  '--safe-mode',
  '--tools',
  '',
  '--disable-slash-commands',
  '--strict-mcp-config',
  '--no-session-persistence',
];

/** One headless call. `timeoutCostUsd` is what to count when it is ended before it can report its cost. */
export async function askClaude(
  paths: Paths,
  model: string,
  { system, prompt, schema }: ModelRequest,
  { timeoutMs, timeoutCostUsd }: { readonly timeoutMs: number; readonly timeoutCostUsd: number },
): Promise<ModelAnswer> {
  const question = ['--system-prompt', system, '--json-schema', JSON.stringify(schema), '--model', model];
  const run = await runProcess(paths.claudeProgram, [...ISOLATION_FLAGS, ...question, '--output-format', 'json'], {
    // In our own folder, no project's settings can send the request elsewhere.
    cwd: paths.state,
    // Without this, an @/path in the prompt would put that local file into the request.
    env: { ...ownRunEnvironment(paths), CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' },
    input: prompt,
    timeoutMs,
  });
  const { failure, structured, text, costUsd } = readHeadlessResult(run);
  if (failure) return { ok: false, failure, costUsd: run.ended === 'timed-out' ? timeoutCostUsd : costUsd };
  if (structured !== undefined && structured !== null) return { ok: true, value: structured, costUsd };
  return failedAnswer(
    'unreadable',
    `The model answered in prose, not in the form asked for: "${text.slice(0, 120)}"`,
    costUsd,
  );
}
