import { expect, it } from 'vitest';
import { resolvePaths } from '../../../src/core/system/paths.ts';
import { searchGitHub } from '../../../src/features/pick/github-search.ts';
import { repository, standIn } from './support.ts';

const NOW = 1_800_000_000_000;
const search = (GITHUB_API_URL: string, wanted = 10, env = {}) =>
  searchGitHub(
    { paths: resolvePaths({ HOME: '/', GITHUB_API_URL, ...env }, '/'), now: () => NOW },
    'a&b skill',
    wanted,
  );
const many = (count: number) => Array.from({ length: count }, (_, index) => repository(`o/r${index}`, 5000 - index));

it('asks for the most stars and follows the Link header only as far as it needs', async () => {
  const api = await standIn(many(450));
  const { repositories, total } = await search(`${api.url}/api/v3/`, 250, { GITHUB_TOKEN: 'dummy' });
  expect([repositories.length, repositories.at(-1)?.name, total, api.requests.length]).toEqual([250, 'o/r249', 450, 3]);
  const [{ url, headers }] = api.requests as [(typeof api.requests)[0]];
  expect(url.pathname).toBe('/api/v3/search/repositories');
  expect(Object.fromEntries(url.searchParams)).toEqual({
    q: 'a&b skill',
    sort: 'stars',
    order: 'desc',
    per_page: '100',
  });
  expect(headers).toMatchObject({ authorization: 'Bearer dummy', 'user-agent': 'skill-health' });
});

it('never asks past the first 1,000 results, and lists a repository once', async () => {
  const api = await standIn([repository('o/r0', 5000), ...many(1500)]);
  const { repositories, warnings } = await search(api.url, 1000);
  expect([repositories.length, api.requests.length, warnings]).toEqual([999, 10, []]);
});

it.each([
  [
    403,
    { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${NOW / 1000 + 42}` },
    'Limit',
    /42 seconds.*GITHUB_TOKEN/,
  ],
  [429, { 'retry-after': '7' }, 'Slow down', /7 seconds/],
  [403, {}, 'You have exceeded a secondary rate limit', /60 seconds/],
  [401, {}, 'Bad credentials', /Bad credentials.*GITHUB_TOKEN/],
  [422, {}, 'Validation Failed', /256 characters/],
  [503, {}, 'Unavailable', /Try again later/],
  [200, {}, 'Sign in to the Wi-Fi', /GITHUB_API_URL/],
])('explains a %i with %o, and does not ask again', async (status, headers, message, expected) => {
  const api = await standIn([]);
  api.override = () => ({ status, headers, body: { message } });
  const error = await search(api.url).catch((thrown) => thrown);
  expect(`${error.message} ${error.hint}`).toMatch(expected);
  expect(api.requests).toHaveLength(1);
});

it('keeps the first page when the second is refused, and passes on that a search timed out', async () => {
  const api = await standIn(many(150), true);
  api.override = (url) => (url.searchParams.has('page') ? { status: 429 } : null);
  const { repositories, warnings } = await search(api.url, 150);
  expect(repositories).toHaveLength(100);
  expect(warnings).toEqual([expect.stringContaining('ran out of time'), expect.stringContaining('rate limit')]);
});

it('sends the token to no other origin, by redirect or by Link header', async () => {
  const [api, other] = [await standIn(many(3)), await standIn([])];
  const env = { GH_TOKEN: 'dummy' };
  api.override = () => ({ status: 302, headers: { location: other.url } });
  await expect(search(api.url, 10, env)).rejects.toThrow('another host');
  api.override = () => ({ status: 200, headers: { link: `<${other.url}>; rel="next"` }, body: { items: many(1) } });
  expect((await search(api.url, 10, env)).warnings).toEqual([expect.stringContaining('another host')]);
  expect(other.requests).toEqual([]);

  api.override = (url) => (url.pathname === '/moved' ? null : { status: 301, headers: { location: '/moved' } });
  expect((await search(api.url, 10, env)).repositories).toHaveLength(3);
});

it('refuses an address or a token that it cannot use, without quoting the token', async () => {
  const api = await standIn([]);
  await expect(search(api.url.replace('http', 'ftp'))).rejects.toThrow('GITHUB_API_URL');
  await expect(search(api.url, 1, { GH_TOKEN: 'dum\nmy' })).rejects.toThrow(
    /^GH_TOKEN holds characters that no token has.$/,
  );
  expect(api.requests).toEqual([]);
});
