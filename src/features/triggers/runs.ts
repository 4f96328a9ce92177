import { estimateUsd } from '../../agents/claude/headless/estimate-call.ts';
import { classifyTriggerEnding, prepareTriggerLaunch } from '../../agents/claude/headless/trigger-run.ts';
import { digest } from '../../core/base/digest.ts';
import { getOrCreate } from '../../core/base/maps.ts';
import { DAY, MINUTE } from '../../core/base/time.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import type { TriggerRun, TriggerSetup, TriggerSpec } from '../../core/domain/triggers.ts';
import { redactStrings } from '../../core/redact/redact.ts';
import { sumBy } from '../../core/stats/sum.ts';
import type { Paths } from '../../core/system/paths.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import { deleteTriggerRun, findTriggerRun, saveTriggerRun } from '../../engine/store/trigger-runs.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { openPaidRuns, type PaidRuns } from '../../engine/trials/paid-runs.ts';
import { createHeadlessRunner, type Runner, runClaude } from '../../engine/trials/runner.ts';
import { countListingCharacters } from './setup.ts';

export const TRIGGER_TIMEOUT_MS = 2 * MINUTE;
/** How long runs are cached. After that, an alias such as "sonnet" may mean another model. */
const CACHE_MS = 30 * DAY;
/** A guess at a run of two or three turns, without the listing, in tokens paid for at the full price. */
const TYPICAL_TOKENS = { input: 7000, output: 400 };

export type TriggerTests = PaidRuns<TriggerSpec, TriggerRun>;
type TriggerRunner = Runner<TriggerSpec, TriggerRun>;

export interface TriggerTestOptions {
  readonly timeoutMs?: number;
  /** Replaces Claude Code, in tests. */
  readonly run?: TriggerRunner['run'];
}

function createTriggerRunner(paths: Paths, timeoutMs: number): TriggerRunner {
  return createHeadlessRunner<TriggerSpec, TriggerRun>(paths, async (spec, capUsd, scratch) => {
    const launch = prepareTriggerLaunch(paths, spec, scratch.path, capUsd);
    const cwd = spec.setup.folder;
    // Claude Code runs `git status` as it starts, which would otherwise write the project's index.
    const env = { ...launch.env, TMPDIR: scratch.path, PWD: cwd, GIT_OPTIONAL_LOCKS: '0' };
    const ended = await runClaude(paths, scratch, { ...launch, env, cwd, timeoutMs });
    return redactStrings(classifyTriggerEnding(spec.setup, ended, scratch.path), ended.redact);
  });
}

const setupDigests = new WeakMap<TriggerSetup, string>();

function cacheKey({ setup, prompt, model, repeat }: TriggerSpec): string {
  const offered = getOrCreate(setupDigests, setup, () =>
    digest(JSON.stringify([setup.skill, setup.rivals, setup.folder])),
  );
  return digest(offered, prompt, model, String(repeat));
}

function estimateCost({ setup, prompt, model }: TriggerSpec): number {
  const length = prompt.length + countListingCharacters([setup.skill, ...setup.rivals]);
  return estimateUsd(model, TYPICAL_TOKENS.input + length / 3, TYPICAL_TOKENS.output);
}

/** A run that ended in an error is not cached, so it runs again next time. */
export function openTriggerTests(
  { paths, store, now }: Workspace,
  budget: Budget,
  options: TriggerTestOptions = {},
): TriggerTests {
  const { run, timeoutMs = TRIGGER_TIMEOUT_MS } = options;
  const runner = run
    ? { run, prepare: async () => ({ payer: 'nobody' }), cleanUp: async () => {} }
    : createTriggerRunner(paths, timeoutMs);
  const since = now() - CACHE_MS;
  return openPaidRuns(budget, runner, {
    costKind: ({ model }) => `trigger run on ${model}`,
    estimateCost,
    stored: (spec) => findTriggerRun(store, cacheKey(spec), since),
    save(spec, result) {
      if (result.outcome !== 'error') saveTriggerRun(store, cacheKey(spec), now(), result);
    },
  });
}

export function deleteCachedTriggerRuns({ store }: Workspace, specs: readonly TriggerSpec[]): void {
  store.write(() => {
    for (const spec of specs) deleteTriggerRun(store, cacheKey(spec));
  });
}

export function estimateUncachedTriggerRuns(specs: readonly TriggerSpec[]): CostEstimate {
  return { calls: specs.length, usd: sumBy(specs, estimateCost) };
}
