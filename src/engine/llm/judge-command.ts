import { asRecord, parseJson } from '../../core/base/json.ts';
import { failedAnswer, type ModelAnswer, type ModelRequest } from '../../core/domain/model-call.ts';
import { redactDeep } from '../../core/redact/redact.ts';
import type { Paths } from '../../core/system/paths.ts';
import { describeExit, runProcess } from '../../core/system/process.ts';

/** What a shell exits with when it cannot find or run the program. */
const CANNOT_RUN_EXIT_CODES = [126, 127];

/** Models that are asked for JSON often wrap it in a code fence. */
function parseCommandReply(stdout: string): unknown {
  const [, fenced = ''] = stdout.split(/^```(?:json)?[ \t]*$/im, 2);
  return parseJson(stdout.trim()) ?? parseJson(fenced);
}

/** Calls the user's judge command once. The cost is `estimateUsd` unless the reply has a `costUsd`. */
export async function askJudgeCommand(
  paths: Paths,
  command: string,
  { system, prompt, schema }: ModelRequest,
  { timeoutMs, estimateUsd }: { readonly timeoutMs: number; readonly estimateUsd: number },
): Promise<ModelAnswer> {
  const run = await runProcess(command, [], {
    shell: true,
    cwd: paths.cwd,
    // The command may well wrap `claude`.
    env: { ...paths.env, SKILL_HEALTH_OWN_RUN: '1', CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' },
    input: `${JSON.stringify({ system, prompt, schema })}\n`,
    timeoutMs,
  });
  if (run.code !== 0) {
    const isPermanent =
      run.ended === 'not-started' || run.ended === 'interrupted' || CANNOT_RUN_EXIT_CODES.includes(run.code ?? 0);
    // The message ends up in logs and reports, and a failing command may print its key.
    const message = `The judge command ${describeExit({ ...run, ...(await redactDeep({ stdout: run.stdout, stderr: run.stderr })) })}. Check it by running it yourself.`;
    return failedAnswer(isPermanent ? 'unavailable' : 'outage', message, run.ended === 'timed-out' ? estimateUsd : 0);
  }
  const value = parseCommandReply(run.stdout);
  if (value === undefined) {
    const start = await redactDeep(run.stdout.trim().slice(0, 4000));
    const printed = start ? `"${start.slice(0, 120)}"` : 'nothing';
    return failedAnswer('unreadable', `The judge command printed ${printed}, not JSON.`, estimateUsd);
  }
  const { costUsd } = asRecord(value);
  const isValid = typeof costUsd === 'number' && Number.isFinite(costUsd) && costUsd >= 0;
  return { ok: true, value, costUsd: isValid ? costUsd : estimateUsd };
}
