import { asArray, asRecord, asText } from '../../../core/base/json.ts';
import { failedAnswer, type ModelAnswer, type ModelRequest } from '../../../core/domain/model-call.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { runProcess } from '../../../core/system/process.ts';
import { ownRunEnvironment, readHeadlessResult } from './client.ts';
import { streamingFlags } from './launch.ts';
import { parseHeadlessStream } from './stream.ts';

/** No skills, hooks, servers or CLAUDE.md, and no transcript left behind. Any kind of login still works. */
const ISOLATION_FLAGS = [
  '-p',
  '--safe-mode',
  '--disable-slash-commands',
  '--strict-mcp-config',
  '--no-session-persistence',
];

const WEB_TOOLS = ['WebSearch', 'WebFetch'];
const MAX_WEB_TURNS = 20;

function collectWebResults(stdout: string): string {
  return parseHeadlessStream(stdout)
    .steps.flatMap((step) =>
      step.kind === 'tool' && WEB_TOOLS.includes(step.name) && !step.failed
        ? [asText(asRecord(step.input).url) ?? '', step.output]
        : [],
    )
    .join('\n');
}

/**
 * One headless call, with no tools unless it is a `web` request, which ends at `capUsd`. `timeoutCostUsd` is what to
 * count when it is ended before it can report its cost.
 */
export async function askClaude(
  paths: Paths,
  model: string,
  { system, prompt, schema, web, optionalKeys = [] }: ModelRequest,
  { timeoutMs, timeoutCostUsd, capUsd }: Readonly<Record<'timeoutMs' | 'timeoutCostUsd' | 'capUsd', number>>,
): Promise<ModelAnswer> {
  // Claude Code refuses a whole reply, and pays to try again, when one required key is missing.
  const required = asArray(asRecord(schema).required).filter((key) => !optionalKeys.includes(String(key)));
  const lenient = optionalKeys.length > 0 ? { ...asRecord(schema), required } : schema;
  const question = ['--system-prompt', system, '--json-schema', JSON.stringify(lenient)];
  const abilities = web
    ? ['--tools', WEB_TOOLS.join(), '--allowedTools', WEB_TOOLS.join(), ...streamingFlags(model, MAX_WEB_TURNS, capUsd)]
    : ['--tools', '', '--model', model, '--output-format', 'json'];
  const run = await runProcess(paths.claudeProgram, [...ISOLATION_FLAGS, ...question, ...abilities], {
    // In our own folder, no project's settings can send the request elsewhere.
    cwd: paths.state,
    // Without this, an @/path in the prompt would put that local file into the request.
    env: { ...ownRunEnvironment(paths), CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' },
    input: prompt,
    timeoutMs,
  });
  const { failure, structured, text, costUsd } = readHeadlessResult(run);
  if (failure) return { ok: false, failure, costUsd: run.ended === 'timed-out' ? timeoutCostUsd : costUsd };
  if (structured !== undefined && structured !== null)
    return { ok: true, value: structured, costUsd, ...(web && { webResults: collectWebResults(run.stdout) }) };
  return failedAnswer(
    'unreadable',
    `The model answered in prose, not in the form asked for: "${text.slice(0, 120)}"`,
    costUsd,
  );
}
