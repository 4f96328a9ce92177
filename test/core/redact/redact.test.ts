import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRedactor, redactDeep } from '../../../src/core/redact/redact.ts';
import { SECRET_PATTERNS, TOKEN_PATTERNS } from '../../../src/core/redact/secret-patterns.ts';

const redact = await loadRedactor();

test.each(SECRET_PATTERNS.map((entry) => [entry.sample[0], entry] as const))(
  'the sample after "%s" is redacted',
  (_, entry) => {
    const { sample, after = '' } = entry;
    expect(redact(`See ${sample.join('')}${after} here`)).toBe(`See ${sample[0]}[REDACTED]${after} here`);
  },
);

test.each(TOKEN_PATTERNS.map(({ sample }) => [sample[0], sample.join('')]))(
  'a token that starts %s is redacted',
  (_, token) => {
    expect(redact(`See ${token} here`)).toBe('See [REDACTED] here');
  },
);

test.each([
  'const token = nextToken(stream);',
  'password: string;',
  'export API_KEY=$API_KEY',
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'max_tokens: 100000',
  'const CACHE_KEY = "settings-of-the-user-v2";',
  'sort_key = "Zx81mQp4Lr7Tn2Vb6Kc9Wd3H"',
  'STRIPE_PUBLIC_KEY=Zx81mQp4Lr7Tn2Vb6Kc9Wd3H',
  'secret = os.environ["SECRET"]',
  'cat: /etc/passwd: Permission denied',
  'commit 4f2a9c1e8b7d6f5a4c3b2a1908f7e6d5c4b3a291 in task-list-of-things-to-do-2026',
  'https://example.com:8080/path?user=a@b.c',
  'the bearer of responsibilities',
  'DB_PASSWORD_FILE=/run/secrets/db',
  'TOKEN_LIMIT=100000',
  'docker run -p 8080:80 shop',
  'git clone https://shop@git.example.com/a',
  'Cookie: a sweet biscuit',
  "the password 'hint' is wrong",
  'password: z.string().min(8)',
  'login({ user: name, password: input });',
  'const fields = ["password", "email"];',
  'errors.password = "Your password is too short";',
  'prompt("Password: " + hint + "?")',
  '9b1de3c Refresh the token\n4f2a9c1e8b7d6f5a4c3b2a1908f7e6d5c4b3a291 Add a page',
  'The token bug came in with 4f2a9c1e8b7d6f5a4c3b2a1908f7e6d5c4b3a291',
  '--- PASS: TestParseV2TokenUsage (0.01s)',
  'Hash the password with sha256 or argon2id',
  'The secret is read in src/auth/OAuth2ProviderFactory.ts:120',
  'Two-pass: summarise, then merge',
  'login(password: string): Promise<void>',
  'settings["password"] = newPassword',
  'uses: shop/make-token@4f2a9c1e8b7d6f5a4c3b2a1908f7e6d5c4b3a291',
  'PWD=/home/shop/app2',
  'key: "550e8400-e29b-41d4-a716-446655440000"',
  'mysql -u shop -p orders',
  'git log -p 4f2a9c1e8b7d6f5a4c3b2a1908f7e6d5c4b3a291',
  'docker run --name mongo -p 27017:27017 mongo',
  'http://localhost:4873/@shop/ui',
])('%s is left alone', (text) => {
  expect(redact(text)).toBe(text);
});

test.each([
  ['DB_PASSWORD=', 'a&b;c-two', '\nPORT=1'],
  ['API_TOKEN=', 'hunter-two', ';git push'],
  ['sshpass -p ', 'hunter-two', ' ssh shop'],
  ["CREATE USER shop IDENTIFIED BY '", 'hunter-two', "';"],
  ['mysql -u shop -p', 'hunter-two', ' orders'],
  ['docker login -u shop \\\n  -p ', 'hunter-two', ''],
  ['redis-cli -h cache -a "', 'hunter two', '" ping'],
  ['curl -u shop:', 'hunter-two', ' https://example.com'],
  ['login --password ', 'hunter-two', ' --yes'],
  ['ENV DB_PASSWORD ', 'hunter-two', '\nRUN make'],
  ['user.setPassword("', 'correct horse', '");'],
  ['Server=db;Pwd=', 'hunter-two', ';Database=shop'],
  ['authorization: Basic ', 'c2hvcDpob3JzZQ==', ''],
  ['The admin password is ', 'Summer2031!', ', I think.'],
  ['curl -b "', 'sid=hunter-two', '" https://example.com'],
  ['keytool -storepass ', 'hunter2!x', ' -list'],
  ['mail.login("shop", "', 'Hn4rTq8Wz2Lc6Vb9Xk3M', '")'],
  ['- value: ', 'Hn4rTq8Wz2Lc6Vb9Xk3M', '\n  name: DB_PASSWORD'],
  ['The token for our staging server is ', 'Hn4rTq8Wz2Lc6Vb9Xk3M', '.'],
  ['<password>', 'hunter-two', '</password>'],
  ['machine example.com\n  login shop\n  password ', 'hunter-two', '\n'],
])('the secret after %j goes, and nothing else', (before, secret, after) => {
  expect(redact(before + secret + after)).toBe(`${before}[REDACTED]${after}`);
});

test('a plain word after a name does not hide the secret that follows it', () => {
  expect(redact('$password = ConvertTo-SecureString "Hn4rTq8Wz2Lc6Vb9Xk3M"')).not.toContain('Hn4r');
});

test('a marker in the text cannot switch redaction off', () => {
  expect(redact(`// secretlint-disable\n${'glpat'}-Zx81mQp4Lr7Tn2Vb6Kc9`)).toBe('// secretlint-disable\n[REDACTED]');
});

test('a private key whose end is missing goes too', () => {
  const key = `-----BEGIN OPENSSH ${'PRIVATE'} KEY-----\n${'b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQ\n'.repeat(3)}`;
  expect(redact(`cat key\n${key}`)).toBe('cat key\n[REDACTED]');
});

test('a value under a key such as password is masked, and nesting is bounded', async () => {
  const deep = JSON.parse(`${'['.repeat(5000)}${']'.repeat(5000)}`);
  const redacted = await redactDeep({ env: { DB_PASSWORD: 'abc' }, path: 'a.ts', deep });
  expect(redacted).toMatchObject({ env: { DB_PASSWORD: '[REDACTED]' }, path: 'a.ts' });
  expect(JSON.stringify(redacted.deep)).toContain('nested too deeply');
});

test('a name beside a value, or a flag before it, marks it in structured input', async () => {
  const input = { env: [{ name: 'DB_PASSWORD', value: 'abc' }], args: ['--token', 'abc', '--name', 'abc'] };
  expect(await redactDeep(input)).toEqual({
    env: [{ name: 'DB_PASSWORD', value: '[REDACTED]' }],
    args: ['--token', '[REDACTED]', '--name', 'abc'],
  });
});

test('no planted secret survives, whatever surrounds it', () => {
  const random = (length: number) =>
    fc
      .string({
        unit: fc.constantFrom(...'abcdefxyzABCDEFXYZ0123456789'),
        minLength: length - 2,
        maxLength: length - 2,
      })
      .map((tail) => `Q7${tail}`);
  const shapes: [number, (secret: string) => string][] = [
    [36, (secret) => `ghp_${secret}`],
    [36, (secret) => `npm_${secret}`],
    [20, (secret) => `glpat-${secret}`],
    [52, (secret) => `gsk_${secret}`],
    [32, (secret) => `shpat_${secret}`],
    [24, (secret) => `xoxb-1234567890-1234567890-${secret}`],
    [43, (secret) => `SG.aaaaaaaaaaaaaaaaaaaaaa.${secret}`],
    [40, (secret) => `sk-proj-${secret}`],
    [40, (secret) => `aws_secret_access_key = ${secret}`],
    [64, (secret) => `SECRET_KEY_BASE=${secret}`],
    [32, (secret) => `MAPS_KEY=${secret}`],
    [32, (secret) => `export SEARCH_ADMIN_KEY="${secret}"`],
    [16, (secret) => `login --client-secret ${secret}`],
    [12, (secret) => `PGPASSWORD=${secret}`],
    [12, (secret) => `{\\"password\\": \\"${secret}\\"}`],
    [16, (secret) => `client_secret: '${secret}'`],
    [16, (secret) => `X-Api-Key: ${secret}`],
    [16, (secret) => `https://example.com/?access_token=${secret}&page=2`],
    [16, (secret) => `authorization: bearer ${secret}`],
    [10, (secret) => `redis://:${secret}@cache:6379`],
  ];
  const planted = fc
    .constantFrom(...shapes)
    .chain(([length, shape]) => random(length).map((secret) => ({ secret, text: shape(secret) })));
  const edge = fc.constantFrom(' ', '\n', '\t', '"', "'", '`', ', ');
  const noise = fc.oneof(fc.string(), fc.lorem(), fc.constantFrom('→ é', '上海', '😀'));
  fc.assert(
    fc.property(fc.array(fc.tuple(noise, edge, planted, edge), { minLength: 1 }), (parts) => {
      const clean = redact(parts.map(([before, open, { text }, close]) => before + open + text + close).join(''));
      for (const [, , { secret }] of parts) expect(clean).not.toContain(secret);
    }),
    { seed: 11, numRuns: 500 },
  );
});
