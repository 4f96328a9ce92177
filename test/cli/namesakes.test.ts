import { expect, test } from 'vitest';
import { BROKEN, breaks, FIXED, fenced } from '../features/diagnose/problem-library.ts';
import { edit } from '../features/fix/support.ts';
import { daysAgo, newHome } from '../support/home.ts';

test('each suggested command stays with the skill that has the problem, though its name means another here', async () => {
  const home = newHome();
  const other = `${home.dir}/other`;
  const here = home.skill('jobs', { root: `${home.project}/.claude/skills`, body: `Be brief.\n${fenced(BROKEN)}` });
  const there = home.skill('jobs', { root: `${other}/.claude/skills`, body: fenced(BROKEN) });
  home
    .session({ at: daysAgo(1) })
    .typed(here)
    .reply('Done.')
    .save();
  const session = home.session({ at: daysAgo(2), cwd: other }).typed(there);
  breaks(session);
  session.reply('Done.').save();
  const texts = () => [here, there].map(({ folder }) => home.read(`${folder}/SKILL.md`));
  const [ownText, brokenText] = texts();
  const suggested = async (label: string, ...args: string[]) =>
    new RegExp(`${label}: skill-health (.+)`).exec((await home.ok(...args)).stdout)![1]!.split(' ');

  const assess = await suggested('Next', 'assess');
  const fix = await suggested('Next', ...assess);
  const { problems } = await home.json(...assess);
  const reply = { fixes: [{ problems: [problems[0].id], reason: 'No such flag.', edits: [edit(BROKEN, FIXED)] }] };
  home.write(home.paths.config, { judge: { command: `cat '${home.write('reply.json', JSON.stringify(reply))}'` } });
  const undo = await suggested('take it back', ...(await suggested('at no cost', ...fix)));
  expect(texts()).toEqual([ownText, brokenText?.replace(BROKEN, FIXED)]);
  await home.ok(...undo);
  expect(texts()).toEqual([ownText, brokenText]);
});
