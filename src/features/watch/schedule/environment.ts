import path from 'node:path';
import { AGENTS } from '../../../agents/registry/agents.ts';
import { packageFile } from '../../../core/system/package-file.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { parseTeamUrl } from '../../team/address.ts';
import { CONNECTION_VARIABLES } from '../../team/libpq/settings.ts';

/** Named one by one, so that no secret is ever written to a file by accident. */
const SAFE_VARIABLES = [
  ...['USER', 'LOGNAME', 'LANG', 'LC_ALL', 'TZ', 'NO_PROXY', 'no_proxy', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'],
  ...['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY', 'CLAUDE_CODE_GIT_BASH_PATH'],
  'CLAUDE_CODE_USE_POWERSHELL_TOOL',
  ...['AWS_PROFILE', 'AWS_REGION', 'CLOUD_ML_REGION', 'ANTHROPIC_VERTEX_PROJECT_ID', 'ANTHROPIC_FOUNDRY_RESOURCE'],
  ...['CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC', 'DISABLE_TELEMETRY', 'DISABLE_AUTOUPDATER', 'PIB_DB_PATH'],
];

/** Passed on only as a bare host and port: anything more in an address may be a password. */
const ADDRESSES = ['ANTHROPIC_BASE_URL', 'HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];
const BARE_ADDRESS = /^(\w+:\/\/)?[\w.[\]:-]+\/?$/;

/** Keys that would be billed instead of the user's login. The launcher unsets them. */
export const BILLED_KEYS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'];

const OTHER_SECRETS = ['CLAUDE_CODE_OAUTH_TOKEN', 'AWS_SECRET_ACCESS_KEY', 'AWS_BEARER_TOKEN_BEDROCK'];

export interface ScheduledEnvironment {
  readonly variables: readonly (readonly [name: string, value: string])[];
  readonly withheld: readonly string[];
  /** The file that Node runs. */
  readonly script: string;
}

export function buildScheduledEnvironment(paths: Paths): ScheduledEnvironment {
  const { env } = paths;
  const folders = (env.PATH ?? env.Path ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const addresses = ADDRESSES.filter((name) => BARE_ADDRESS.test(env[name] ?? ''));
  // Without PGSSLMODE and its like, a scheduled push would be less strict than one run by hand.
  const postgres = paths.teamUrl ? CONNECTION_VARIABLES : [];
  const values = {
    HOME: paths.home,
    PATH: [...new Set(folders)].join(path.delimiter),
    ...Object.fromEntries(AGENTS.flatMap((agent) => Object.entries(agent.listPlaceVariables(paths)))),
    SKILL_HEALTH_HOME: paths.state,
    SKILL_HEALTH_MANAGED_DIR: env.SKILL_HEALTH_MANAGED_DIR && paths.managed,
    SKILL_HEALTH_CLAUDE: env.SKILL_HEALTH_CLAUDE && paths.claudeProgram,
    SKILL_HEALTH_TEAM_URL: paths.teamUrl && parseTeamUrl(paths).withoutPassword,
    TELEMETRY_FILE: paths.telemetry,
    ...Object.fromEntries([...SAFE_VARIABLES, ...postgres, ...addresses].map((name) => [name, env[name]])),
  };
  return {
    // The plugin's own folder is replaced at each update, so it names a launcher that stays.
    script: env.SKILL_HEALTH_LAUNCHER || packageFile('dist', 'skill-health.js'),
    variables: Object.entries(values).flatMap(([name, value]) => (value ? [[name, value] as const] : [])),
    withheld: [...BILLED_KEYS, ...OTHER_SECRETS, ...ADDRESSES].filter((name) => env[name] && !addresses.includes(name)),
  };
}
