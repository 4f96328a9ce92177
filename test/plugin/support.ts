import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { buffer as readAll } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import type { Home } from '../support/home.ts';

/** The folder with the `node` and `npm` of Node 22 or later. On Node 20, `.ci/run` puts one in .cache. */
const NODE_FOLDER =
  Number.parseInt(process.versions.node, 10) >= 22 ? path.dirname(process.execPath) : packageFile('.cache/node22/bin');
export const hasNode22 = fs.existsSync(path.join(NODE_FOLDER, 'npm'));

/** Gives the home Node 22, and an npm that reaches this machine's registry through a cache that outlasts the test. */
export function useNode22(home: Home) {
  fs.rmSync(path.join(home.bin, 'node'));
  for (const name of ['node', 'npm']) fs.symlinkSync(path.join(NODE_FOLDER, name), path.join(home.bin, name));
  const machine = execFileSync('npm', ['config', 'get', 'registry', 'cafile'], { encoding: 'utf8' });
  const lines = machine.split('\n').filter((line) => !line.endsWith('=null'));
  home.write(
    '.npmrc',
    [...lines, `cache=${packageFile('.cache/npm')}`, 'prefer-offline=true', 'audit=false'].join('\n'),
  );
}

/** Serves this working tree as a git repository on loopback, since Claude Code refuses a file:// marketplace. */
export async function serveRepository(home: Home) {
  const folder = path.join(home.root, 'skill-health.git');
  home.git('init', '--bare', '--initial-branch=main', folder);
  const git = (...args: string[]) => home.git('-C', packageFile(), '--git-dir', folder, '--work-tree=.', ...args);
  const commit = () => {
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', 'Release');
  };
  commit();

  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url!, 'http://127.0.0.1');
    const env = {
      ...{ PATH: home.env.PATH, GIT_PROJECT_ROOT: home.root, GIT_HTTP_EXPORT_ALL: '1' },
      ...{ REQUEST_METHOD: request.method, PATH_INFO: url.pathname, QUERY_STRING: url.search.slice(1) },
      ...{ CONTENT_TYPE: request.headers['content-type'], HTTP_CONTENT_ENCODING: request.headers['content-encoding'] },
    };
    const backend = spawn('git', ['http-backend'], { env });
    request.pipe(backend.stdin.on('error', () => {}));
    const output = await readAll(backend.stdout);
    const bodyAt = output.indexOf('\r\n\r\n') + 4;
    const type = /Content-Type: (\S+)/.exec(output.toString('latin1', 0, bodyAt))?.[1];
    response.writeHead(type ? 200 : 404, { 'content-type': type ?? 'text/plain' }).end(output.subarray(bodyAt));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/skill-health.git`, commit };
}
