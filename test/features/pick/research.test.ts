import fs from 'node:fs';
import { expect, test } from 'vitest';
import { loadTaskFile } from '../../../src/features/battle/task-file.ts';
import { buildResearchRequest, mergeResearchedFacts } from '../../../src/features/pick/research.ts';
import { newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';

const PAGE = 'https://docs.invalid/rounding_(money)';
const DRAFT = ['It is 2.67 (source: memory)', 'It is in cart.js (source: README.md)', 'My own fact'];
const reply = (...sources: string[]) => ({ truth: sources.map((source) => ({ fact: 'It is 2.68', source })) });
const TASKS = ['sums', '--task', 'Round 2.675', '--task', 'Round 1.005'];

test('facts from the web replace only those from memory', () => {
  expect(mergeResearchedFacts(DRAFT, reply(`${PAGE}#half-up`), `See "${PAGE}".`).truth).toEqual([
    ...DRAFT.slice(1),
    `It is 2.68 (source: ${PAGE}#half-up)`,
  ]);
});

test('a fact is left out unless the research came across its page', () => {
  const merged = mergeResearchedFacts(DRAFT, reply('https://docs.invalid/rounding', 'memory', ''), PAGE);
  expect(merged).toEqual({ truth: DRAFT, found: 0, unsourced: 3 });
});

test('the model is given no fact that came from the project or the user', async () => {
  const { prompt } = await buildResearchRequest({ prompt: 'Round it', truth: DRAFT });
  expect(JSON.parse(prompt)).toEqual({ prompt: 'Round it', draftFacts: DRAFT.slice(0, 1) });
});

test('a judge command cannot research', async () => {
  const home = newHome();
  home.skill('sums');
  const { stderr } = await home.run('pick', ...TASKS, '--research', '--judge-command', 'false');
  expect(stderr).toContain('--research needs Claude as the judge');
});

test.skipIf(!hasClaude)('the real client researches only when allowed, once, and confirms nothing', async () => {
  const home = newHome();
  const model = await connectClaude(home);
  home.skill('sums');
  const toolsOf = (body: any): string[] => body.tools.map(({ name }: any) => name).sort();
  model.reply = ({ body, toolResults }) => {
    // The client runs a search as a request of its own to the same endpoint.
    if (!toolsOf(body).includes('StructuredOutput')) return `The rule is at ${PAGE}`;
    if (toolResults === 0) return { tool: 'WebSearch', input: { query: 'round half up' } };
    return toolResults === 1 ? { tool: 'StructuredOutput', input: reply(PAGE, 'https://made-up.invalid/') } : 'Done.';
  };
  await home.run('pick', ...TASKS, '--yes');
  expect(model.requests).toEqual([]);

  const { code, stderr } = await home.run('pick', '--resume', '--research', '--yes');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/paid by.*1 fact found.*Left out: 1 fact.*--confirm/s)]);
  expect(toolsOf(model.requests[0]?.body)).toEqual(['StructuredOutput', 'WebFetch', 'WebSearch']);
  const folder = `${home.project}/.skill-picker`;
  expect(loadTaskFile(`${folder}/${fs.readdirSync(folder)[0]}`)).toMatchObject(
    Array(2).fill({ confirmed: false, truth: [`It is 2.68 (source: ${PAGE})`] }),
  );

  const paid = model.requests.length;
  await home.run('pick', '--resume', '--research');
  expect(model.requests).toHaveLength(paid);
});
