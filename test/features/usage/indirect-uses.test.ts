import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { eraseProject } from '../../../src/engine/store/erase-project.ts';
import { listInvocations } from '../../../src/engine/store/invocations.ts';
import { buildUsageReport } from '../../../src/features/usage/report.ts';
import { retireSkills } from '../../../src/features/usage/retire/retire.ts';
import { type Home, newHome } from '../../support/home.ts';
import { daysAgo } from '../../support/sandbox.ts';

async function synced(home: Home) {
  const workspace = await home.workspace();
  await catchUp(workspace);
  return workspace;
}

const usage = async (home: Home) => (await buildUsageReport(await synced(home))).report;
const find = <Entry extends { skill: string }>(entries: readonly Entry[], name: string) =>
  entries.find(({ skill }) => skill === name);

describe('a skill that the model reads', () => {
  function withSkills(body = 'First read ../quoting/SKILL.md and follow it.') {
    const home = newHome();
    const quoting = home.skill('quoting');
    return { home, quoting, session: home.session().typed(home.skill('release', { body })) };
  }

  test('for a skill that names it is active, with no invocation', async () => {
    const { home, quoting, session } = withSkills();
    session.read(quoting.file, 'Quote.').read(quoting.file, 'Quote.').save();
    expect(find((await usage(home)).active, 'quoting')).toMatchObject({ count: 0, indirect: { read: 1, injected: 0 } });
    expect(listInvocations((await synced(home)).store).map(({ skill }) => skill)).toEqual(['release']);
  });

  test('counts in a later turn and in a sub-agent', async () => {
    const { home, quoting, session } = withSkills();
    session.reply('Which version?').prompt('2.0');
    session
      .delegate('general-purpose', 'Check it.', (agent) => agent.read(quoting.file, 'Quote.').reply('Done.'))
      .save();
    expect(find((await usage(home)).active, 'quoting')?.indirect.read).toBe(1);
  });

  test.each([
    ['cat ~/.claude/skills/quoting/SKILL.md', 1],
    ['git status && head -50 "$HOME/.claude/skills/quoting/SKILL.md" 2>/dev/null', 1],
    ['cat ../.claude/skills/quoting/SKILL.md', 1],
    ['cat > ~/.claude/skills/quoting/SKILL.md', undefined],
    ['ls ~/.claude/skills/quoting/SKILL.md', undefined],
  ])('with `%s` has %s reads', async (command, reads) => {
    const { home, session } = withSkills();
    session.bash(command).save();
    expect(find((await usage(home)).active, 'quoting')?.indirect.read).toBe(reads);
  });

  test('in order to edit it stays dead', async () => {
    const { home, quoting, session } = withSkills();
    session.read(quoting.file, 'Quote.').tool('Edit', { file_path: quoting.file }).save();
    expect(find((await usage(home)).dead, 'quoting')?.otherReads).toBe(0);
  });

  test('without success stays dead', async () => {
    const { home, quoting, session } = withSkills();
    session.tool('Read', { file_path: quoting.file }, 'Denied', { failed: true }).save();
    expect(find((await usage(home)).dead, 'quoting')?.otherReads).toBe(0);
  });

  test('for a skill that does not name it stays dead, with a note', async () => {
    const { home, quoting, session } = withSkills('Review every skill.');
    session.read(quoting.file, 'Quote.').save();
    expect((await home.ok('usage')).stdout).toMatch(/DEAD[\s\S]*The model has read the file of quoting/);
  });

  test('is not retired without a warning', async () => {
    const { home, quoting, session } = withSkills();
    session.read(quoting.file, 'Quote.').save();
    const [outcome] = await retireSkills(await synced(home), ['quoting'], { dryRun: true });
    expect(outcome?.warnings[0]).toMatch(/^quoting is in use: read for another skill in 1 session/);
  });

  test('leaves no row once its project is forgotten', async () => {
    const { home, quoting, session } = withSkills();
    session.read(quoting.file, 'Quote.').save();
    eraseProject((await synced(home)).store, home.project, Date.now());
    session.prompt('More').save();
    expect((await synced(home)).store.statement('select * from indirect_uses').all()).toEqual([]);
  });
});

describe("a plugin's skill that a hook injects", () => {
  const SHARED = 'Follow the house rules first.\nAsk when you are unsure.';
  const BODY = `${SHARED}\nAnswer in ten words or fewer.\nLeave out every greeting.`;
  const context = (text: string) => JSON.stringify({ hookSpecificOutput: { additionalContext: text } });

  function withPlugin() {
    const home = newHome();
    home.write('.claude/skills/terse/.claude-plugin/plugin.json', { name: 'terse' });
    const root = path.join(home.claude, 'skills/terse/skills');
    home.skill('sibling', { root, body: `${SHARED}\nWrite the commit message.` });
    return { home, brevity: home.skill('brevity', { root, body: BODY }) };
  }

  const start = (home: Home, fields: object) =>
    home
      .session()
      .record({ type: 'attachment', attachment: { type: 'hook_success', hookEvent: 'SessionStart', ...fields } })
      .listing({ 'terse:brevity': 'Short.', 'terse:sibling': 'Commits.' })
      .prompt('Hello')
      .save();

  test.each([
    ['as its output', { content: BODY, stdout: BODY }],
    ['as output too long to show', { content: '<persisted-output>', stdout: BODY }],
    ['as JSON', { content: '', stdout: context(`<rules>\n${BODY}\n</rules>`) }],
    ['as added context, in part', { type: 'hook_additional_context', content: [BODY.replace(/.*$/, '')] }],
  ])('%s is active, and one from the same template is not', async (_how, fields) => {
    const { home } = withPlugin();
    for (let sessions = 0; sessions < 2; sessions++) start(home, fields);
    const { active, idlePlugins } = await usage(home);
    expect(active).toMatchObject([{ skill: 'terse:brevity', count: 0, indirect: { injected: 2 } }]);
    expect(idlePlugins).toEqual([]);
  });

  test.each([
    ['other text', { content: 'The branch is main today.', stdout: 'The branch is main today.' }],
    ['output that the model never gets', { hookEvent: 'Stop', content: BODY, stdout: BODY }],
  ])('a hook with %s leaves the plugin idle', async (_what, fields) => {
    const { home } = withPlugin();
    start(home, fields);
    expect((await usage(home)).idlePlugins).toMatchObject([{ plugin: 'terse@skills-dir' }]);
  });

  test('is not stale for having been invoked long ago', async () => {
    const { home, brevity } = withPlugin();
    home
      .session({ at: daysAgo(90) })
      .typed({ ...brevity, name: 'terse:brevity' })
      .save();
    start(home, { content: BODY, stdout: BODY });
    expect((await usage(home)).active).toMatchObject([{ skill: 'terse:brevity', count: 1 }]);
  });
});
