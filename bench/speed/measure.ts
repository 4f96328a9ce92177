import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { packageFile } from '../../src/core/system/package-file.ts';
import type { Sandbox } from '../../test/support/sandbox.ts';

export interface Measured {
  readonly ms: number;
  readonly stdout: string;
}

export function timed(home: Sandbox, program: string, args: readonly string[], input: string = ''): Measured {
  const started = performance.now();
  const result = spawnSync(program, args, {
    cwd: home.project,
    env: home.env,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (result.status !== 0) throw new Error(`${args.join(' ')} exited ${result.status}\n${result.stderr}`);
  return { ms: performance.now() - started, stdout: result.stdout };
}

export function skillHealth(home: Sandbox, ...args: string[]): Measured {
  return timed(home, process.execPath, [packageFile('dist/skill-health.js'), ...args]);
}

export function quietUsage(home: Sandbox): Measured {
  return timed(home, process.execPath, [packageFile('dist/skill-usage.js'), '--quiet']);
}

/** Runs `skill-health`, and gives the peak memory of the process and its threads. */
export function withPeak(home: Sandbox, ...args: string[]): Measured & { readonly peakMb: number } {
  const file = `${home.dir}/peak`;
  const write = `require('fs').writeFileSync(${JSON.stringify(file)}, String(process.resourceUsage().maxRSS))`;
  const probe = home.write('probe.cjs', `process.on('exit', () => ${write});`);
  const measured = timed(home, process.execPath, ['-r', probe, packageFile('dist/skill-health.js'), ...args]);
  return { ...measured, peakMb: Number(home.read(file)) / 1024 };
}

export function median(count: number, measure: () => number): number {
  return Array.from({ length: count }, measure).sort((a, b) => a - b)[count >> 1] as number;
}

export function bareNodeMs(home: Sandbox): number {
  return timed(home, process.execPath, ['-e', '0']).ms;
}

/** Each run is set against a bare start of Node right after it, so that the machine's moods cancel out. */
export function timesBareNode(home: Sandbox, count: number, run: () => Measured): number {
  return median(count, () => run().ms / bareNodeMs(home));
}

export function transcriptsOf(home: Sandbox): string[] {
  const root = home.paths.transcripts;
  return fs
    .readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.jsonl'))
    .map((file) => `${root}/${file}`);
}

/** Has Linux drop the transcripts from its file cache, so that they are next read from the disk. */
export function uncacheTranscripts(home: Sandbox): void {
  if (process.platform !== 'linux') return;
  timed(home, 'sync', []);
  const drop = ['dd', 'if={}', 'iflag=nocache', 'count=0', 'status=none'];
  timed(home, 'xargs', ['-0', '-P', '2', '-I', '{}', ...drop], transcriptsOf(home).join('\0'));
}

/** The yardstick for an import: one thread that parses every line and keeps nothing. */
export function parseEveryLineMs(home: Sandbox): number {
  const program = `const fs = require('fs');
    for (const file of JSON.parse(fs.readFileSync(0, 'utf8'))) {
      const bytes = fs.readFileSync(file);
      let start = 0;
      for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, start)) {
        JSON.parse(bytes.toString('utf8', start, end));
        start = end + 1;
      }
    }`;
  return timed(home, process.execPath, ['-e', program], JSON.stringify(transcriptsOf(home))).ms;
}
