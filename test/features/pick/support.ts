import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import type { Home } from '../../support/home.ts';

const HOST = 'https://git.invalid/';

export const repository = (name: string, stars: number) => ({
  full_name: name,
  clone_url: HOST + name,
  stargazers_count: stars,
  description: `About ${name}`,
});

type Answer = { status: number; headers?: object; body?: object };

/** GitHub's repository search on loopback, with its paging. */
export async function standIn(items: object[], incomplete = false) {
  const api = {
    url: '',
    requests: [] as { url: URL; headers: http.IncomingHttpHeaders }[],
    override: (_url: URL): Answer | null => null,
  };
  const paged = (url: URL): Answer => {
    const [page, size] = [Number(url.searchParams.get('page') ?? 1), Number(url.searchParams.get('per_page') ?? 30)];
    if ((page - 1) * size >= 1000) return { status: 422 };
    const link = (to: number, rel: string) => {
      const target = new URL(url);
      target.searchParams.set('page', `${to}`);
      return `<${target}>; rel="${rel}"`;
    };
    const links = [link(1, 'first'), ...(page * size < items.length ? [link(page + 1, 'next')] : [])];
    const body = {
      total_count: items.length,
      incomplete_results: incomplete,
      items: items.slice((page - 1) * size, page * size),
    };
    return { status: 200, headers: { link: links.join(', ') }, body };
  };
  const server = http.createServer((request, response) => {
    const url = new URL(request.url ?? '', api.url);
    api.requests.push({ url, headers: request.headers });
    const { status, headers, body } = api.override(url) ?? paged(url);
    response.writeHead(status, { ...headers }).end(JSON.stringify(body ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  api.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return api;
}

export const skillText = (name: string, body: string, front = '') =>
  `---\nname: ${name}\ndescription: Checks the ${name} of totals.\n${front}---\n\n${body}\n`;

/** Makes a local repository, to which git in this home rewrites the https address that is returned. */
export function publish(home: Home, name: string, files: Record<string, string | { link: string }>) {
  const remotes = path.join(home.root, 'remotes');
  const folder = path.join(remotes, name);
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    if (typeof content === 'string') fs.writeFileSync(path.join(folder, file), content);
    else fs.symlinkSync(content.link, path.join(folder, file));
  }
  home.write('.gitconfig', `[url "${pathToFileURL(remotes)}/"]\n\tinsteadOf = ${HOST}\n`);
  for (const args of ['init -qb main', 'add -A', 'commit -qm Add']) home.git('-C', folder, ...args.split(' '));
  return { url: HOST + name, folder };
}
