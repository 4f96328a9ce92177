import { asArray, asCount, asRecord, asText, parseJson } from '../../core/base/json.ts';
import { pluralize } from '../../core/base/strings.ts';
import { errorCode, errorMessage, UserError } from '../../core/base/user-error.ts';
import type { Environment } from '../../core/system/paths.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { GitHubRepository } from './pick.ts';

const PUBLIC_API = 'https://api.github.com';
const API_VERSION = '2022-11-28';
/** GitHub's own limits, on the results of one search and on one page. */
export const MAX_GITHUB_RESULTS = 1000;
const MAX_PER_PAGE = 100;
const MAX_REDIRECTS = 3;
const MAX_PAGE_BYTES = 8 * 1024 * 1024;
const TIMEOUT_MS = 30_000;
const ALTERNATIVE_HINT = 'Or give candidates by path or git URL.';

interface GitHubApi {
  readonly base: URL;
  readonly token: { readonly variable: string; readonly value: string } | null;
}

interface Page {
  readonly body: Record<string, unknown>;
  readonly next: string | undefined;
}

export interface GitHubSearchResult {
  /** Most stars first. */
  readonly repositories: readonly GitHubRepository[];
  readonly total: number;
  /** Why there may be fewer than asked for. */
  readonly warnings: readonly string[];
}

function readApiSettings(env: Environment): GitHubApi {
  const address = (env.GITHUB_API_URL?.trim() || PUBLIC_API).replace(/\/*$/, '/');
  const base = URL.canParse(address) ? new URL(address) : null;
  const isLocal = base?.protocol === 'http:' && /^(localhost|127\.0\.0\.1|\[::1\])$/.test(base.hostname);
  if (!base || base.username || base.password || !(base.protocol === 'https:' || isLocal)) {
    throw new UserError('GITHUB_API_URL is not a plain https address.', `Unset it, or write it like ${PUBLIC_API}.`);
  }
  const variable = ['GH_TOKEN', 'GITHUB_TOKEN'].find((name) => env[name]?.trim());
  const token = variable ? { variable, value: (env[variable] as string).trim() } : null;
  // fetch would put an invalid token in its error message.
  if (token && /[^!-~]/.test(token.value)) {
    throw new UserError(`${token.variable} holds characters that no token has.`, 'Set it again, or unset it.');
  }
  return { base, token };
}

/** The token goes with every request, so a link or a redirect is followed only within the API's own origin. */
function resolveSameOrigin(api: GitHubApi, link: string, from: URL): URL {
  const url = URL.canParse(link, from.href) ? new URL(link, from) : null;
  if (url?.origin === api.base.origin) return url;
  throw new UserError(
    `${api.base.host} pointed to another host (${url?.host ?? 'unreadable'}), which was not followed.`,
    `Check GITHUB_API_URL. ${ALTERNATIVE_HINT}`,
  );
}

async function readBody(response: Response): Promise<Record<string, unknown>> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_PAGE_BYTES) return {};
    chunks.push(chunk);
  }
  return asRecord(parseJson(Buffer.concat(chunks).toString()));
}

/** Never retries: GitHub may ban a client that asks again while it is limited. */
function explainErrorResponse(api: GitHubApi, response: Response, body: Page['body'], now: number): UserError {
  const { status, headers } = response;
  const details = asArray(body.errors).map((error) => asText(asRecord(error).message));
  const said = [asText(body.message), ...details].filter(Boolean).join(': ').slice(0, 300);
  const exhausted = headers.get('x-ratelimit-remaining') === '0';
  const retryAfter = Number(headers.get('retry-after'));
  if (status === 429 || (status === 403 && (exhausted || retryAfter > 0 || /rate limit/i.test(said)))) {
    const untilReset = exhausted ? Number(headers.get('x-ratelimit-reset')) - now / 1000 : 0;
    const seconds = Math.ceil([retryAfter, untilReset].find((wait) => wait > 0) ?? 60);
    const more = api.token ? '' : ' A token in GITHUB_TOKEN raises the limit from 10 searches a minute to 30.';
    return new UserError("GitHub's rate limit is reached.", `Search again in ${pluralize(seconds, 'second')}.${more}`);
  }
  const answer = `GitHub answered ${status}${said ? ` (${said})` : ''}.`;
  if (status === 401 || status === 403) {
    const fix = api.token ? `Renew the token in ${api.token.variable}, or unset it.` : 'Put a token in GITHUB_TOKEN.';
    return new UserError(answer, `${fix} ${ALTERNATIVE_HINT}`);
  }
  if (status === 422) return new UserError(answer, 'Search with at most 256 characters and five of AND, OR and NOT.');
  if (status >= 500) return new UserError(answer, `Try again later. ${ALTERNATIVE_HINT}`);
  return new UserError(`${api.base.host} gave no search results (status ${status}).`, 'Check GITHUB_API_URL.');
}

async function getPage(api: GitHubApi, url: URL, now: number, redirects: number = 0): Promise<Page> {
  const headers = {
    accept: 'application/vnd.github+json',
    'user-agent': 'skill-health',
    'x-github-api-version': API_VERSION,
    ...(api.token && { authorization: `Bearer ${api.token.value}` }),
  };
  const [response, body] = await fetch(url, { headers, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then(async (answer) => [answer, await readBody(answer)] as const)
    .catch((error: unknown) => {
      const cause = error instanceof Error ? (error.cause ?? error) : error;
      const why = errorCode(cause) ?? errorMessage(cause);
      throw new UserError(`Cannot reach ${api.base.host} (${why}).`, `Check the connection. ${ALTERNATIVE_HINT}`);
    });
  const moved = response.status >= 300 && response.status < 400 && response.headers.get('location');
  if (moved && redirects < MAX_REDIRECTS) return getPage(api, resolveSameOrigin(api, moved, url), now, redirects + 1);
  if (!response.ok || !Array.isArray(body.items)) throw explainErrorResponse(api, response, body, now);
  return { body, next: /<([^<>]*)>\s*;\s*rel="next"/.exec(response.headers.get('link') ?? '')?.[1] };
}

function toRepository(item: unknown): GitHubRepository[] {
  const { full_name, clone_url, description, stargazers_count } = asRecord(item);
  const [name, url] = [asText(full_name), asText(clone_url)];
  return name && url ? [{ name, url, description: asText(description) ?? '', stars: asCount(stargazers_count) }] : [];
}

/** The `wanted` repositories with the most stars. When a later page fails, the earlier ones are kept, with a warning. */
export async function searchGitHub(
  { paths, now }: Pick<Workspace, 'paths' | 'now'>,
  words: string,
  wanted: number,
): Promise<GitHubSearchResult> {
  const api = readApiSettings(paths.env);
  const perPage = Math.min(wanted, MAX_PER_PAGE);
  let url = new URL('search/repositories', api.base);
  url.search = `${new URLSearchParams({ q: words, sort: 'stars', order: 'desc', per_page: `${perPage}` })}`;
  const found = new Map<string, GitHubRepository>();
  const warnings = new Set<string>();
  let total = 0;
  try {
    for (let received = 0; ; ) {
      const { body, next } = await getPage(api, url, now());
      const known = found.size;
      // Stars change between requests, so a repository can be on two pages.
      for (const repository of asArray(body.items).flatMap(toRepository)) found.set(repository.name, repository);
      received += asArray(body.items).length;
      total = asCount(body.total_count);
      if (body.incomplete_results === true) warnings.add("GitHub's search ran out of time and may have missed some.");
      if (!next || found.size >= wanted || found.size === known || received >= MAX_GITHUB_RESULTS) break;
      url = resolveSameOrigin(api, next, url);
    }
  } catch (error) {
    if (found.size === 0 || !(error instanceof UserError)) throw error;
    warnings.add(`The list is cut short. ${error.message} ${error.hint}`);
  }
  const repositories = [...found.values()].sort((a, b) => b.stars - a.stars).slice(0, wanted);
  return { repositories, total: Math.max(total, found.size), warnings: [...warnings] };
}
