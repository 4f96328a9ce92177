import { createHash } from 'node:crypto';

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const BASE62 = `${LOWER}${LOWER.toUpperCase()}0123456789`;

function draw(seed: string, alphabet: string, length: number): string {
  const bytes = createHash('shake256', { outputLength: length }).update(seed).digest();
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('');
}

const hex = (seed: string, length: number) => draw(seed, '0123456789abcdef', length);

/** Made-up values, the same for the same seed. */
export const VALUES: Record<string, (seed: string) => string> = {
  'letters and digits': (seed) => draw(seed, BASE62, 24),
  base64: (seed) => `${draw(seed, `${BASE62}+/`, 43)}=`,
  base64url: (seed) => draw(seed, BASE62, 1) + draw(`${seed}.`, `${BASE62}-_`, 39),
  'lower case and digits': (seed) => draw(seed, `${LOWER}0123456789`, 32),
  hex: (seed) => hex(seed, 32),
  UUID: (seed) => hex(seed, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
};

export const chosenPassword = (seed: string) =>
  `${['Winter', 'tiger', 'Blue-Lamp', 'r0cket'][Number(draw(seed, '0123', 1))]}${draw(seed, '!@#_', 1)}${draw(seed, '0123456789', 4)}`;

export const PASSWORD_NAMES = ['password', 'DB_PASSWORD', 'adminPassword', 'smtp_pass', 'PGPASSWORD', 'db.passwd'];
export const NAMES = [
  ...PASSWORD_NAMES,
  ...['token', 'API_TOKEN', 'clientSecret', 'x-api-key', 'apiKey', 'JWT_SECRET_PROD', 'secret_key_base'],
  ...['MAPS_KEY', 'stripeKey', 'SERVICE_CREDENTIALS'],
];

/** NAME and VALUE stand for the two. */
export const SYNTAXES = [
  ...['NAME=VALUE', 'export NAME="VALUE"', 'NAME: VALUE', '{"NAME": "VALUE"}', '{\\"NAME\\":\\"VALUE\\"}'],
  ...['const NAME: string = "VALUE";', 'NAME: Optional[str] = "VALUE"', 'var NAME string = "VALUE"'],
  ...['static NAME: &\'static str = "VALUE";', 'char NAME[] = "VALUE";', '#define NAME "VALUE"', 'NAME := `VALUE`'],
  ...["env['NAME'] = 'VALUE'", "'NAME' => 'VALUE',", 'config.set("NAME", "VALUE")', 'getenv("NAME", "VALUE")'],
  ...['process.env.NAME ?? "VALUE"', '${NAME:-VALUE}', 'NAME ?= VALUE', '$env:NAME = "VALUE"', 'set -gx NAME VALUE'],
  ...[`NAME${' '.repeat(40)}= "VALUE"`, 'NAME\t\tVALUE', 'NAME =\n    "VALUE";', 'NAME: >-\n  VALUE'],
  ...[
    '- name: NAME\n  value: VALUE',
    '    12→- name: NAME\n    13→  value: VALUE',
    '{"key": "NAME", "value": "VALUE"}',
  ],
  ...['<add key="NAME" value="VALUE"/>', '<input value="VALUE" name="NAME">', '<NAME>VALUE</NAME>'],
  ...[
    '<key>NAME</key>\n<string>VALUE</string>',
    'ENV NAME VALUE',
    'ARG NAME=VALUE',
    'variable "NAME" {\n  default = "VALUE"\n}',
  ],
  ...['**NAME:** VALUE', '- **NAME**: `VALUE`', '| NAME | VALUE |', 'The NAME is VALUE.', 'NAME,VALUE'],
  ...['tool --NAME VALUE --yes', 'tool config set NAME VALUE', 'echo "VALUE" | tool add NAME', '/v1?NAME=VALUE&page=2'],
];

export const fill = (syntax: string, name: string, value: string) =>
  syntax.replace(/NAME|VALUE/g, (part) => (part === 'NAME' ? name : value));
