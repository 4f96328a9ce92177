import { expect, test } from 'vitest';
import { readMeta, writeMeta } from '../../../src/engine/store/meta.ts';
import { newLibrary, ROUNDS } from './support.ts';

async function audited(suite: object) {
  const library = newLibrary();
  const { home } = library;
  const skill = library.skill('round', suite);
  library.ran(skill, '+++');
  const { store } = await home.workspace();
  const texts = async () => (await home.json('audit')).assessments[0].assertions.map(({ text }: any) => text);
  await texts();
  return { home, skill, store, texts, kept: () => readMeta(store, 'suites') ?? '' };
}

test('a kept suite stands for its file until the file or the build changes', async () => {
  const { home, skill, store, texts, kept } = await audited({ assertions: [ROUNDS] });
  writeMeta(store, 'suites', kept().replace(ROUNDS.text, 'As kept'));
  expect(await texts()).toEqual(['As kept']);
  writeMeta(store, 'suites', `1${kept()}`);
  expect(await texts()).toEqual([ROUNDS.text]);
  home.write(`${skill.folder}/assertions.yaml`, { assertions: [{ ...ROUNDS, text: 'Edited' }] });
  expect(await texts()).toEqual(['Edited']);

  await home.ok('forget', (await home.json('history'))[0].id, '--yes');
  expect(kept()).toBe('');
});

test('a suite with a secret is not kept', async () => {
  const { kept, texts } = await audited({ assertions: [ROUNDS], triggers: { should: ['Use DB_PASSWORD=hunter-two'] } });
  expect([kept().includes('hunter-two'), await texts()]).toEqual([false, [ROUNDS.text]]);
});
