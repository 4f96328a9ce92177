import fs from 'node:fs';
import { expect, test } from 'vitest';
import { digest } from '../../../src/core/base/digest.ts';
import { REDACTION_RULES_VERSION } from '../../../src/core/redact/rules-version.ts';
import { packageFile } from '../../../src/core/system/package-file.ts';

test('the rules do not change unless their version is raised, so that stored text gets them too', () => {
  const folder = packageFile('src', 'core', 'redact');
  const code = fs
    .readdirSync(folder)
    .sort()
    .map((name) =>
      fs
        .readFileSync(`${folder}/${name}`, 'utf8')
        .replace(/^ *(\/\/|\/?\*).*/gm, '')
        .replace(/\s+/g, ''),
    );
  const { devDependencies, dependencies } = JSON.parse(fs.readFileSync(packageFile('package.json'), 'utf8'));
  const secretlint = { ...devDependencies, ...dependencies }['@secretlint/secretlint-rule-preset-recommend'];
  expect(
    { version: REDACTION_RULES_VERSION, secretlint, rules: digest(...code) },
    'Raise REDACTION_RULES_VERSION if this changes what is redacted, then update this test',
  ).toEqual({ version: 2, secretlint: '12.0', rules: '767e60577fd2858e' });
});
