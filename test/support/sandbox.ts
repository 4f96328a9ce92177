import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { TranscriptWriter, type TranscriptWriterOptions } from '../../src/agents/claude/transcript/writer.ts';
import { DAY } from '../../src/core/base/time.ts';
import { packageFile } from '../../src/core/system/package-file.ts';
import { resolvePaths } from '../../src/core/system/paths.ts';
import { openWorkspace } from '../../src/engine/store/workspace.ts';

export const daysAgo = (days: number) => Date.now() - days * DAY;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/**
 * A throw-away home folder with an environment of its own, in which the built commands run. It has no `claude`
 * until a test puts one in `bin`. Tests get one from `newHome`; benchmarks make and remove their own.
 */
export class Sandbox {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'skill-health-test-')));
  // The space and the accent are there to be tripped over.
  readonly dir = path.join(this.root, 'my homé');
  readonly bin = path.join(this.root, 'bin');
  readonly tmp = path.join(this.root, 'tmp');
  readonly claude = path.join(this.dir, '.claude');
  readonly project = path.join(this.dir, 'shop');
  readonly env: Record<string, string> = {
    PATH: `${this.bin}:/usr/bin:/bin`,
    SKILL_HEALTH_CLAUDE: path.join(this.bin, 'claude'),
    HOME: this.dir,
    CLAUDE_CONFIG_DIR: this.claude,
    SKILL_HEALTH_MANAGED_DIR: path.join(this.root, 'managed'),
    TMPDIR: this.tmp,
    LANG: 'C.UTF-8',
    SHELL: '/bin/sh',
    TZ: 'UTC',
  };
  private readonly cleanUps: (() => void)[] = [];

  constructor() {
    for (const folder of [this.bin, this.tmp, this.claude, this.project]) fs.mkdirSync(folder, { recursive: true });
    fs.symlinkSync(process.execPath, path.join(this.bin, 'node'));
  }

  get paths() {
    return resolvePaths(this.env, this.project);
  }

  /** For calling the source directly. */
  async workspace(now = Date.now) {
    const workspace = await openWorkspace(this.paths, now);
    this.cleanUps.push(() => workspace.store.close());
    return workspace;
  }

  /** Writes a file, relative to the home folder. An object is written as JSON, which is also YAML. */
  write(file: string, data: unknown) {
    const target = path.resolve(this.dir, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(
      target,
      typeof data === 'string' || data instanceof Uint8Array ? data : JSON.stringify(data, null, 2),
    );
    return target;
  }

  read(file: string) {
    return fs.readFileSync(path.resolve(this.dir, file), 'utf8');
  }

  /** Installs a skill, by default as the user's. The result can be handed to a session's `typed` or `called`. */
  skill(name: string, options: { description?: string; body?: string; front?: string; root?: string } = {}) {
    const {
      description = `Does ${name}. Use when asked for ${name}.`,
      body = `Steps for ${name}.`,
      front = '',
    } = options;
    const folder = path.join(options.root ?? path.join(this.claude, 'skills'), name);
    const file = this.write(
      `${folder}/SKILL.md`,
      `---\nname: ${name}\ndescription: ${description}\n${front}---\n\n${body}\n`,
    );
    return { name, body: `${body}\n`, folder, file };
  }

  /** Starts a made-up transcript, by default of yesterday. End it with `save()`. */
  session(options: Partial<TranscriptWriterOptions> = {}) {
    return new TranscriptWriter({ transcripts: this.paths.transcripts, cwd: this.project, at: daysAgo(1), ...options });
  }

  git(...args: string[]) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    return execFileSync('git', [...identity, ...args], { cwd: this.project, env: this.env, encoding: 'utf8' });
  }

  /** Starts any program. The promise also carries the child process. */
  spawn(program: string, args: string[], options: { input?: string; env?: Record<string, string>; cwd?: string } = {}) {
    const child = spawn(program, args, { cwd: options.cwd ?? this.project, env: { ...this.env, ...options.env } });
    this.cleanUps.push(() => child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    child.stdin.on('error', () => {}).end(options.input);
    const finished = new Promise<Finished>((resolve, reject) => {
      child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
    });
    return Object.assign(finished, { child, output });
  }

  /** Runs `skill-health` with these arguments. */
  run(...args: string[]) {
    return this.spawn(process.execPath, [packageFile('dist/skill-health.js'), ...args]);
  }

  /** The same, and it must exit 0. */
  async ok(...args: string[]) {
    const result = await this.run(...args);
    if (result.code !== 0) throw new Error(`${args.join(' ')} exited ${result.code}\n${result.stdout}${result.stderr}`);
    return result;
  }

  async json(...args: string[]) {
    return JSON.parse((await this.ok(...args, '--json')).stdout);
  }

  remove() {
    for (const cleanUp of this.cleanUps) cleanUp();
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
