import { expect, test } from 'vitest';
import { BASELINE } from '../../../src/core/domain/trial.ts';
import { resolveContenders } from '../../../src/engine/catalog/contenders.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { planBattle } from '../../../src/features/battle/plan.ts';
import { newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';
import { arena, contender, scriptedRunner, task } from './support.ts';

async function newArena() {
  const home = newHome();
  const made = await arena(home);
  const plan = (given: Parameters<typeof made.battle>[0] = {}) =>
    planBattle(made.workspace, made.battle(given), { ...made.means(), runner: scriptedRunner(() => '') });
  return { ...made, home, plan };
}

const onModel = (model: string) => ({ settings: { models: [model] } });
const dearWithSkill = () => {
  const [dear, cheap] = [scriptedRunner(() => 'ROUNDED', 0.9), scriptedRunner(() => 'No.', 0.1)];
  return {
    ...dear,
    run: (...given: Parameters<typeof dear.run>) => (given[0].contender.text ? dear : cheap).run(...given),
  };
};

test('an edited skill is estimated from its earlier trials, and the baseline from its own', async () => {
  const { battle, run, plan } = await newArena();
  await run(battle(), dearWithSkill());
  const { toRun, estimateBasis } = await plan({ contenders: [contender('careful', { text: 'Edited' }), BASELINE] });
  expect(estimateBasis?.from).toBe('trials');
  // Six of the baseline's nine trials are stored.
  expect(toRun.usd).toBeCloseTo(9 * 0.9 + 3 * 0.1);
});

test("earlier trials on another model are scaled to this one's prices", async () => {
  const { battle, run, plan } = await newArena();
  await run(battle(onModel('opus')), dearWithSkill());
  expect((await plan(onModel('sonnet'))).toRun.usd).toBeCloseTo((9 * (0.9 + 0.1)) / 2);
});

test("other skills' trials on other tasks are no basis", async () => {
  const { battle, run, plan } = await newArena();
  await run(battle(), dearWithSkill());
  const { estimateBasis } = await plan({ contenders: [contender('other'), BASELINE], tasks: [task('new')] });
  expect(estimateBasis?.from).toBe('guess');
});

test("with no trial, a skill's real runs count, at the prices of the user's usual model", async () => {
  const { home, workspace, plan } = await newArena();
  const skill = home.skill('careful');
  const usage = { input_tokens: 0, output_tokens: 100_000 };
  const content = [{ type: 'text', text: 'Done.' }];
  const message = {
    id: 'msg_1',
    role: 'assistant',
    model: 'claude-sonnet-4-6',
    content,
    stop_reason: 'end_turn',
    usage,
  };
  home.session().typed(skill).record({ type: 'assistant', message, attributionSkill: 'careful' }).save();
  await catchUp(workspace);
  const { toRun, estimateBasis } = await plan({
    contenders: [...(await resolveContenders(workspace, ['careful'])), BASELINE],
  });
  expect(estimateBasis).toEqual({ from: 'runs', models: ['claude-sonnet-4-6'] });
  // $1.50 for the output, and $0.075 for the start of a session.
  expect(toRun.usd / toRun.calls).toBeCloseTo(1.575, 2);
});

test.skipIf(!hasClaude)('with no history, the estimate is for the model that the real client runs', async () => {
  const { home, plan } = await newArena();
  const model = await connectClaude(home);
  await model.ask('Hello');
  expect((await plan()).estimateBasis?.models).toEqual([model.requests.at(-1)?.body.model]);
});
