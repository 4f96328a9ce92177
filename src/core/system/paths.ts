import os from 'node:os';
import path from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Everything that comes from the environment, resolved once. */
export interface Paths {
  readonly home: string;
  readonly cwd: string;
  /** Claude Code's folder. */
  readonly claude: string;
  readonly claudeJson: string;
  readonly settings: string;
  /** The folder of an organisation's managed settings and skills. */
  readonly managed: string;
  readonly transcripts: string;
  readonly telemetry: string;
  /** Our own folder. */
  readonly state: string;
  readonly database: string;
  readonly config: string;
  readonly claudeProgram: string;
  readonly teamUrl: string | null;
  /** Passed to child processes. */
  readonly env: Environment;
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** Resolves a path that a user typed. Settings files, schedulers, quotes and `--flag=~` pass `~` unexpanded. */
export function resolveUserPath({ home, cwd }: Pick<Paths, 'home' | 'cwd'>, typed: string): string {
  const expanded = typed.replace(/^~(?=$|[/\\])/, () => home);
  return path.resolve(cwd, expanded);
}

export function resolvePaths(env: Environment, cwd: string): Paths {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || os.homedir();
  const resolve = (value: string | undefined): string | undefined =>
    value ? resolveUserPath({ home, cwd }, value) : undefined;

  const claude = resolve(env.CLAUDE_CONFIG_DIR) ?? path.join(home, '.claude');
  const state = resolve(env.SKILL_HEALTH_HOME) ?? path.join(claude, 'skill-health');
  const telemetryFolder = resolve(env.TELEMETRY_DIR) ?? path.join(claude, 'telemetry');
  const program = env.SKILL_HEALTH_CLAUDE || 'claude';
  return {
    home,
    cwd,
    claude,
    claudeJson: path.join(env.CLAUDE_CONFIG_DIR ? claude : home, '.claude.json'),
    settings: path.join(claude, 'settings.json'),
    managed: resolve(env.SKILL_HEALTH_MANAGED_DIR) ?? MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code',
    transcripts: path.join(claude, 'projects'),
    telemetry: resolve(env.TELEMETRY_FILE) ?? path.join(telemetryFolder, 'telemetry.jsonl'),
    state,
    database: path.join(state, 'history.db'),
    config: path.join(state, 'config.yaml'),
    claudeProgram: (/[/\\]/.test(program) && resolve(program)) || program,
    teamUrl: env.SKILL_HEALTH_TEAM_URL || null,
    env,
  };
}

/** Whether `inner` is `folder` or lies below it. */
export function isWithin(folder: string, inner: string): boolean {
  const relative = path.relative(folder, inner);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}
