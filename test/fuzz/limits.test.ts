// Each stated limit, passed by far, in a process with a small heap that is killed if it spins.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import { type Home, newHome } from '../support/home.ts';

const CAPPED = 'ulimit -t 30; exec node --max-old-space-size=96 "$@"';
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
const ALIAS_BOMB = Array.from({ length: 12 }, (_, level) => {
  const items = Array(10).fill(level === 0 ? 'x' : `*a${level - 1}`);
  return `a${level}: &a${level} [${items.join(', ')}]\n`;
}).join('');

const SKILL = '.claude/skills/round/SKILL.md';
const SUITE = '.claude/skills/round/assertions.yaml';
const CONFIG = '.claude/skill-health/config.yaml';
const SETTINGS = '.claude/settings.json';
const ASSESS = ['assess', 'round', '--no-log'];

function library() {
  const home = newHome();
  const skill = home.skill('round');
  for (let run = 0; run < 3; run++) home.session().typed(skill).reply('Done.').save();
  return home;
}

async function capped(home: Home, args: string[]) {
  const { code, stdout, stderr } = await home.spawn('sh', [
    '-c',
    CAPPED,
    'sh',
    packageFile('dist/skill-health.js'),
    ...args,
  ]);
  return { code, said: (stdout + stderr).replace(/\s+/g, ' ') };
}

test.each([
  [SKILL, ['lint'], 0, /limit of 8 MB/],
  [SETTINGS, ['install'], 2, /8 MB/],
  [SUITE, ASSESS, 2, /1 MB/],
  [CONFIG, ['usage'], 2, /1 MB/],
])('a %s of 2 GB is not read', async (file, args, code, words) => {
  const home = library();
  fs.truncateSync(home.write(file, ''), 2 ** 31);
  expect(await capped(home, args)).toEqual({ code, said: expect.stringMatching(words) });
});

test.each([
  ['nesting', SETTINGS, `{"a":${nested(100_000)}}`, ['install'], 2, /200 levels/],
  ['nesting', SUITE, `assertions: ${nested(100_000)}`, ASSESS, 2, /64 levels/],
  ['nesting', CONFIG, `audit: ${nested(100_000)}`, ['usage'], 2, /64 levels/],
  ['nesting', CONFIG, `audit:\n${'- '.repeat(400_000)}x`, ['usage'], 2, /64 levels/],
  ['nesting', SKILL, `---\na: ${nested(120_000)}\n---\nRound.`, ['lint'], 0, /64 levels/],
  ['aliases', SUITE, ALIAS_BOMB, ASSESS, 2, /at most 1000/],
  ['aliases', CONFIG, ALIAS_BOMB, ['usage'], 2, /at most 1000/],
  ['aliases', SKILL, `---\n${ALIAS_BOMB}---\nRound.`, ['lint'], 0, /alias/i],
])('%s without end in %s is refused', async (_, file, text, args, code, words) => {
  const home = library();
  home.write(file, text);
  expect(await capped(home, args)).toEqual({ code, said: expect.stringMatching(words) });
});

test("nesting without end in a tool's input is replaced by a note", async () => {
  const home = newHome();
  const { file } = home.session().typed(home.skill('round')).tool('Write', { deep: 'HERE' }).reply('Done.').save();
  home.write(file, home.read(file).replace('"HERE"', nested(100_000)));
  const [{ id }] = JSON.parse((await capped(home, ['history', '--json'])).said);
  expect(await capped(home, ['show', id, '--json'])).toEqual({
    code: 0,
    said: expect.stringContaining('nested too deeply'),
  });
});

test("a judge's reply without end is an error", async () => {
  const home = library();
  home.write(SUITE, { assertions: [{ id: 'why', text: 'Explains the rounding' }] });
  const result = await capped(home, [...ASSESS, '--judge-command', 'yes']);
  expect(result).toEqual({ code: 0, said: expect.stringMatching(/UNTESTABLE.*printed too much and was ended/) });
});
