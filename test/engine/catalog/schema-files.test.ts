import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { fromJSONSchema } from 'zod';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { describeSuiteSchema } from '../../../src/engine/catalog/schema-files.ts';
import { newHome } from '../../support/home.ts';

const read = (...parts: string[]) => fs.readFileSync(packageFile(...parts), 'utf8');
const accepts = (name: string, yaml: string) =>
  fromJSONSchema(JSON.parse(read('schemas', `${name}.json`))).safeParse(parse(yaml, { merge: true })).success;

const shipped = ['assertions', 'skills'].flatMap((folder) =>
  fs
    .readdirSync(packageFile(folder), { recursive: true, encoding: 'utf8' })
    .flatMap((file) => (file.endsWith('.yaml') ? path.join(folder, file) : [])),
);

test.each(shipped)('the schema accepts %s', (file) => {
  expect(accepts('suite', read(file))).toBe(true);
});

test('the schema accepts a number as an id, and one text as a list', () => {
  expect(accepts('suite', 'tasks: [{ id: 1, prompt: Add them, truth: It is 3 }]')).toBe(true);
});

test.each([
  'assertion: []',
  'assertions: [{ id: a }]',
  'assertions: [{ id: a, text: b, check: { not: { all: [{ tol: Bash }] } } }]',
  'tasks: [{ id: a, prompt: b, assertions: [{ id: c, text: d, when: { incident: sad } }] }]',
])('the schema refuses %s', (yaml) => {
  expect(accepts('suite', yaml)).toBe(false);
});

test("the config's schema accepts the manual's example, and refuses a misspelt key", () => {
  const example = /```yaml\n(.*?)```/s.exec(read('docs', 'configuration.md'))![1]!;
  expect([accepts('config', example), accepts('config', 'budget: { weekly: 2 }')]).toEqual([true, false]);
});

test('a new suite points to a copy of the schema that outlasts the package', async () => {
  const home = newHome();
  const { folder } = await home.json('new', 'ship-it', '--shape', 'rule');
  const [, address] = /^# yaml-language-server: \$schema=(\S+)\n/.exec(home.read(`${folder}/assertions.yaml`))!;
  const file = path.resolve(folder, address!);
  expect([file, home.read(file)]).toEqual([`${home.paths.state}/schemas/suite.json`, read('schemas', 'suite.json')]);
});

test('a path with a space is written as a URL', () => {
  const home = newHome();
  const [, address] = /=(\S+)$/.exec(describeSuiteSchema(home.paths, `${home.tmp}/suite.yaml`))!;
  expect(fileURLToPath(address!)).toBe(`${home.paths.state}/schemas/suite.json`);
});

test("an earlier version's copy of the schema is replaced", () => {
  const home = newHome();
  const file = home.write(`${home.paths.state}/schemas/suite.json`, '{}');
  describeSuiteSchema(home.paths, `${home.tmp}/suite.yaml`);
  expect(home.read(file)).toBe(read('schemas', 'suite.json'));
});
