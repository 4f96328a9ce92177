import { asArray, asCount, asRecord, asText, parseJson } from '../../../core/base/json.ts';
import type { ModelFailure } from '../../../core/domain/model-call.ts';
import type { Environment, Paths } from '../../../core/system/paths.ts';
import { describeExit, type ProcessResult, runProcess } from '../../../core/system/process.ts';

/** Before this version, a headless run that left out the user's settings could delete their older history. */
const OLDEST_SAFE_VERSION = '2.1.101';
const PROBE_TIMEOUT_MS = 30_000;
const NOT_LOGGED_IN_MESSAGE = 'Claude Code is not logged in. Run `claude auth login`.';
const UPDATE_HINT = 'Update it with `claude update`.';

/** The environment of a run that we start, which our hook then does not count as use. */
export function ownRunEnvironment(paths: Paths): Environment {
  // Claude Code's own ten retries take three minutes per call in an outage.
  return { ...paths.env, SKILL_HEALTH_OWN_RUN: '1', CLAUDE_CODE_MAX_RETRIES: paths.env.CLAUDE_CODE_MAX_RETRIES ?? '2' };
}

function probe(paths: Paths, args: readonly string[]): Promise<ProcessResult> {
  const options = { cwd: paths.state, env: ownRunEnvironment(paths), timeoutMs: PROBE_TIMEOUT_MS };
  return runProcess(paths.claudeProgram, args, options);
}

/** Why Claude Code must not be run headless, or null when it may. Call this before the first headless run. */
export async function findHeadlessObstacle(paths: Paths): Promise<string | null> {
  const result = await probe(paths, ['--version']);
  if (result.ended === 'not-started' && result.stderr.includes('ENOENT')) {
    return `Claude Code was not found as "${paths.claudeProgram}". Install it, or set SKILL_HEALTH_CLAUDE to its path.`;
  }
  const [version] = (result.code === 0 && /\d+\.\d+\.\d+/.exec(result.stdout)) || [];
  if (!version) {
    return `"${paths.claudeProgram} --version" gave no version: it ${describeExit(result)}. Install Claude Code again, or set SKILL_HEALTH_CLAUDE to its path.`;
  }
  return version.localeCompare(OLDEST_SAFE_VERSION, 'en', { numeric: true }) < 0
    ? `Claude Code ${version} is too old: before ${OLDEST_SAFE_VERSION}, a headless run could delete history. ${UPDATE_HINT}`
    : null;
}

/** Who pays for a headless run, to follow "paid by". It never holds a key. Null when nobody is logged in. */
export async function describeClaudePayer(paths: Paths): Promise<string | null> {
  const status = asRecord(parseJson((await probe(paths, ['auth', 'status'])).stdout));
  const [provider, keySource, method] = [status.apiProvider, status.apiKeySource, status.authMethod].map(asText);
  if (provider && provider !== 'firstParty') return `your ${provider} account`;
  // In a headless run a key wins over a subscription login, which has surprised people with a bill.
  const key = keySource ?? (paths.env.ANTHROPIC_API_KEY ? 'ANTHROPIC_API_KEY' : null);
  if (key) return `the API key from ${key} (billed per token, not to a subscription)`;
  if (status.loggedIn === false) return null;
  const details = [status.subscriptionType, status.email].flatMap((detail) => asText(detail) ?? []).join(', ');
  if (method === 'claude.ai' || status.subscriptionType) return `your Claude subscription${details && ` (${details})`}`;
  return `the account that Claude Code is set up with${method ? ` (${method})` : ''}`;
}

/** Who pays for the calls, or why none can be made. */
export type Availability = { readonly payer: string } | { readonly obstacle: string };

export async function checkClaudeAvailability(paths: Paths): Promise<Availability> {
  const obstacle = await findHeadlessObstacle(paths);
  const payer = obstacle === null ? await describeClaudePayer(paths) : null;
  return payer === null ? { obstacle: obstacle ?? NOT_LOGGED_IN_MESSAGE } : { payer };
}

/** The final `result` record of a headless run. */
export interface HeadlessResult {
  readonly subtype: string | null;
  readonly text: string;
  readonly structured: unknown;
  readonly costUsd: number;
  /** Set when the run ended on an error, whatever its exit code and subtype say. */
  readonly failure: ModelFailure | null;
}

function classifyApiError(status: number, text: string): ModelFailure {
  const said = text.trim().slice(0, 200);
  if (status === 401 || status === 403 || (status === 0 && /not logged in|\/login|api key/i.test(text))) {
    return {
      kind: 'unavailable',
      message: `Claude Code is not logged in, or its key was refused (${said}). Run \`claude auth login\`.`,
    };
  }
  if (status === 404 || /credit balance/i.test(text)) {
    return {
      kind: 'unavailable',
      message: `Claude refused the call (${said}). Check the model's name and the account.`,
    };
  }
  if (status === 400 || status === 413) return { kind: 'unreadable', message: `Claude refused the request (${said}).` };
  return { kind: 'outage', message: `Claude is unreachable, overloaded or rate-limited (${said}). Try again later.` };
}

function explainMissingResult(run: ProcessResult): ModelFailure {
  if (/through cmd\.exe|command line is too long/.test(run.stderr)) {
    const message =
      'A batch file cannot pass this request to Claude Code. Set SKILL_HEALTH_CLAUDE to claude.exe itself.';
    return { kind: 'unavailable', message };
  }
  return /unknown option/i.test(run.stderr)
    ? { kind: 'unavailable', message: `Claude Code is too old: it ${describeExit(run)}. ${UPDATE_HINT}` }
    : {
        kind: run.ended === 'not-started' || run.ended === 'interrupted' ? 'unavailable' : 'outage',
        message: `Claude Code gave no result: it ${describeExit(run)}.`,
      };
}

/** Reads `json` output, which is a list when the user has `verbose` on, and `stream-json` alike. */
export function readHeadlessResult(run: ProcessResult): HeadlessResult {
  const records = [parseJson(run.stdout) ?? run.stdout.split('\n').map(parseJson)].flat(2).map(asRecord);
  // Each turn starts with `init`, so a run that was ended during a later turn has only the results of earlier ones.
  const result = records.findLast(({ type, subtype }) => type === 'result' || subtype === 'init');
  if (result?.type !== 'result')
    return { subtype: null, text: '', structured: undefined, costUsd: 0, failure: explainMissingResult(run) };
  const subtype = asText(result.subtype);
  const text = asText(result.result) ?? asArray(result.errors).join(' ');
  let failure: ModelFailure | null = null;
  // An API error comes with the subtype "success".
  if (subtype !== 'success') {
    const kind = subtype === 'error_during_execution' ? 'outage' : 'unreadable';
    failure = { kind, message: `Claude Code stopped without an answer (${text.slice(0, 200) || subtype}).` };
  } else if (result.is_error === true) failure = classifyApiError(asCount(result.api_error_status), text);
  return { subtype, text, structured: result.structured_output, costUsd: asCount(result.total_cost_usd), failure };
}
