import { readHeadlessResult } from '../../agents/claude/headless.ts';
import { LONGEST_DESCRIPTION } from '../../agents/claude/listing-budget.ts';
import { estimateUsd } from '../../agents/claude/prices.ts';
import { readStream } from '../../agents/claude/stream.ts';
import { removeSessionFolder } from '../../agents/claude/trial-traces.ts';
import { listingSent, prepareTriggerLaunch, triggerEnding } from '../../agents/claude/trigger-run.ts';
import { digest } from '../../core/base/digest.ts';
import { DAY, MINUTE } from '../../core/base/time.ts';
import type { Estimate } from '../../core/domain/model.ts';
import type { Stage, TriggerRun, TriggerSpec } from '../../core/domain/triggers.ts';
import { redactStrings } from '../../core/redact/redact.ts';
import type { Paths } from '../../core/system/paths.ts';
import { runProcess } from '../../core/system/process.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import { deleteTriggerRun, findTriggerRun, saveTriggerRun } from '../../engine/store/trigger-runs.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { openPaidRuns, type PaidRuns } from '../../engine/trials/paid-runs.ts';
import { costOfTokens, headlessRunner, type Runner, redactorFor } from '../../engine/trials/runner.ts';

export const TRIGGER_TIMEOUT_MS = 2 * MINUTE;
/** After that, an alias such as "sonnet" may mean another model. */
const KEPT_MS = 30 * DAY;
/** A guess at a run of two or three turns, without the listing, in tokens paid for at the full price. */
const USUAL = { input: 7000, output: 400 };

export type TriggerTests = PaidRuns<TriggerSpec, TriggerRun>;
type TriggerRunner = Runner<TriggerSpec, TriggerRun>;

export interface TriggerTestOptions {
  readonly timeoutMs?: number;
  /** Stands in for Claude Code. */
  readonly run?: TriggerRunner['run'];
}

function clientRunner(paths: Paths, timeoutMs: number): TriggerRunner {
  return headlessRunner<TriggerSpec, TriggerRun>(paths, async (spec, capUsd, scratch) => {
    const { args, input, env: launchEnv } = prepareTriggerLaunch(paths, spec, scratch.path, capUsd);
    const cwd = spec.stage.folder;
    // Claude Code runs `git status` as it starts, which would otherwise write the project's index.
    const env = { ...launchEnv, TMPDIR: scratch.path, PWD: cwd, GIT_OPTIONAL_LOCKS: '0' };
    const run = await runProcess(paths.claudeProgram, args, { cwd, env, input, timeoutMs, onStart: scratch.adopt });
    const [stream, result] = [readStream(run.stdout), readHeadlessResult(run)];
    if (stream.start?.session) removeSessionFolder(paths, stream.start.session);
    const costUsd = result.subtype === null ? costOfTokens(stream) : result.costUsd;
    const ending = triggerEnding(spec.stage, { run, stream, result, costUsd, listing: listingSent(scratch.path) });
    return redactStrings(ending, await redactorFor(env));
  });
}

const stageDigests = new WeakMap<Stage, string>();

function keyOf({ stage, prompt, model, repeat }: TriggerSpec): string {
  const offered = stageDigests.get(stage) ?? digest(JSON.stringify([stage.skill, stage.rivals, stage.folder]));
  stageDigests.set(stage, offered);
  return digest(offered, prompt, model, String(repeat));
}

function usualCost({ stage, prompt, model }: TriggerSpec): number {
  const length = [stage.skill, ...stage.rivals].reduce(
    (sum, { name, description }) => sum + name.length + Math.min(description.length, LONGEST_DESCRIPTION),
    prompt.length,
  );
  return estimateUsd(model, USUAL.input + length / 3, USUAL.output);
}

/** A run that ended in an error is not kept, so it is made again next time. */
export function openTriggerTests(
  { paths, store, now }: Workspace,
  budget: Budget,
  options: TriggerTestOptions = {},
): TriggerTests {
  const { run, timeoutMs = TRIGGER_TIMEOUT_MS } = options;
  const runner = run
    ? { run, prepare: async () => ({ payer: 'nobody' }), tidy: async () => {} }
    : clientRunner(paths, timeoutMs);
  const since = now() - KEPT_MS;
  return openPaidRuns(budget, runner, {
    costKind: ({ model }) => `trigger run on ${model}`,
    usualCost,
    stored: (spec) => findTriggerRun(store, keyOf(spec), since),
    save(spec, result) {
      if (result.outcome !== 'error') saveTriggerRun(store, keyOf(spec), now(), result);
    },
  });
}

/** So that they are run again. */
export function dropTriggerRuns({ store }: Workspace, specs: readonly TriggerSpec[]): void {
  store.write(() => {
    for (const spec of specs) deleteTriggerRun(store, keyOf(spec));
  });
}

/** As `estimate`, were none of them kept. */
export function fullEstimate(specs: readonly TriggerSpec[]): Estimate {
  return { calls: specs.length, usd: specs.reduce((sum, spec) => sum + usualCost(spec), 0) };
}
