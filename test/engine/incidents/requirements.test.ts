import { expect, test } from 'vitest';
import { listRequirements } from '../../../src/engine/incidents/skill-text/requirements.ts';

const names = (text: string) => listRequirements('ops:deploy', text.split('\n')).map(({ name }) => name);

test.each([
  ['2. Invoke the `smoke-test` skill.', 'smoke-test'],
  ['Always finish with ops:notify.', 'ops:notify'],
  ['Launch the qa:checker agent on the result.', 'qa:checker'],
  ['必ず `smoke-test` スキルを使うこと。', 'smoke-test'],
])('"%s" requires %s', (text, name) => {
  expect(names(text)).toEqual([name]);
});

test.each([
  'Use the `smoke-test` skill if it is installed.',
  'Use the `smoke-test` skill or the `canary` skill.',
  'Never use the `smoke-test` skill.',
  'If the user agrees:\n\n- Invoke the `smoke-test` skill.',
  'The agent must do npm run test:unit first.',
  'See also the `smoke-test` skill.',
  '```\nInvoke the `smoke-test` skill.\n```',
  'Always use the ops:deploy skill.',
])('%j requires nothing', (text) => {
  expect(names(text)).toEqual([]);
});
