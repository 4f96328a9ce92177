import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeNamesUnique } from '../../../src/features/battle/contender-names.ts';
import { renderBattle } from '../../../src/features/battle/view/result.ts';
import { newHome } from '../../support/home.ts';
import { arena, contender, scriptedRunner } from './support.ts';

const TERMINAL = { width: 120, colour: false, home: '' };

test.each([
  [['sonnet'], false],
  [['sonnet', 'opus'], true],
])('with the models %j, the table of models is shown: %s', async (models, shown) => {
  const home = newHome();
  const { battle, run } = await arena(home);
  const done = await run(
    battle({ settings: { models } }),
    scriptedRunner(() => 'ROUNDED'),
  );
  expect([renderBattle(TERMINAL, done), home.read(done.report!)].map((text) => text.includes('target 70%'))).toEqual([
    shown,
    shown,
  ]);
});

test('a fully cached repeat points to the report that is there', async () => {
  const { battle, run } = await arena(newHome());
  const runner = scriptedRunner(() => 'ROUNDED');
  const [first, second] = [await run(battle(), runner), await run(battle(), runner)];
  expect([second.report, second.costUsd]).toEqual([first.report, 0]);
  expect(fs.readdirSync(path.dirname(first.report!))).toHaveLength(2);
});

test('when everyone scores zero, the advice is not harder tasks', async () => {
  const { battle, run } = await arena(newHome());
  const text = renderBattle(
    TERMINAL,
    await run(
      battle(),
      scriptedRunner(() => 'No.'),
    ),
  );
  expect([text.includes('suspect the tasks'), text.includes('harder')]).toEqual([true, false]);
});

test.each([
  [
    ['/a/kit/skills/tidy', '/b/tidy.skill'],
    ['tidy (kit)', 'tidy (tidy.skill)'],
  ],
  [
    ['/old/kit/tidy', '/new/kit/tidy'],
    ['tidy (old/kit)', 'tidy (new/kit)'],
  ],
  [
    ['/a/tidy', '/a/tidy'],
    ['tidy', 'tidy (2)'],
  ],
])('contenders from %j are named %j', (sources, names) => {
  expect(makeNamesUnique(sources.map((source) => contender('tidy', { source }))).map(({ name }) => name)).toEqual(
    names,
  );
});
