import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { listSkills } from '../../../src/engine/catalog/catalog.ts';
import { buildUsageReport } from '../../../src/features/usage/report.ts';
import { retireSkills } from '../../../src/features/usage/retire/retire.ts';
import { usageJson } from '../../../src/features/usage/view/json.ts';
import { newHistory } from '../../engine/ingest/support.ts';
import { newCodexHistory } from './support.ts';

async function newLibrary() {
  const history = await newCodexHistory();
  const { home, workspace, invocations } = history;
  return {
    ...history,
    list: async () => (await listSkills(workspace, [home.project])).skills,
    shareWithClaude({ name, folder }: { name: string; folder: string }) {
      const link = path.join(home.claude, 'skills', name);
      fs.mkdirSync(path.dirname(link), { recursive: true });
      fs.symlinkSync(folder, link);
      return { name, folder: link, body: `Steps for ${name}.\n` };
    },
    async report(agent?: string) {
      await invocations();
      return (await buildUsageReport(workspace, { agent })).report;
    },
  };
}

describe("Codex's folders", () => {
  test.each([
    ['.codex/skills/one', 'named', 'user'],
    ['.agents/skills/group/deeper/one', 'named', 'user'],
    ['shop/.agents/skills/one', 'named', 'project'],
    ['shop/.codex/skills/one', 'named', 'project'],
    ['.codex/plugins/cache/market/kit/1.0.0/skills/one', 'kit:named', 'plugin'],
  ])('%s holds the skill %s', async (folder, name, scope) => {
    const { home, list } = await newLibrary();
    const file = home.write(`${folder}/SKILL.md`, '---\nname: named\ndescription: A skill.\n---\nText\n');
    expect((await list()).find((skill) => skill.path === file)).toMatchObject({ name, scope, agents: ['codex'] });
  });

  test('are not listed on a machine with no Codex history', async () => {
    const { home, list } = await newLibrary();
    fs.rmdirSync(path.join(home.dir, '.codex/sessions'));
    expect(await list()).toEqual([]);
  });

  test.each(['name = "tidy"', "path = 'FILE'"])('config.toml switches a skill off by %s', async (line) => {
    const { home, tidy, list } = await newLibrary();
    home.write(
      '.codex/config.toml',
      `\ufeff[[skills.config]]\r\n${line.replace('FILE', tidy.file)}\r\nenabled = false\r\n`,
    );
    expect((await list()).filter(({ off }) => off).map(({ name }) => name)).toEqual(['tidy']);
  });

  test('a broken config.toml is reported without being quoted', async () => {
    const { home, workspace } = await newLibrary();
    home.write('.codex/config.toml', 'token = "private-words');
    const { problems } = await listSkills(workspace, []);
    expect(problems).toEqual([expect.stringMatching(/config\.toml/)]);
    expect(problems[0]).not.toContain('private-words');
  });

  test("openai.yaml makes a skill typed-only, and Claude Code's key does not", async () => {
    const { home, root, tidy, list } = await newLibrary();
    home.write(`${tidy.folder}/agents/openai.yaml`, 'policy:\n  allow_implicit_invocation: false\n');
    home.skill('ship', { root, front: 'disable-model-invocation: true\n' });
    expect((await list()).filter(({ modelInvocable }) => !modelInvocable).map(({ name }) => name)).toEqual(['tidy']);
  });
});

describe('a folder that both agents reach', () => {
  async function newSharedSkill() {
    const library = await newLibrary();
    const { home, rollout, tidy } = library;
    home.session().typed(library.shareWithClaude(tidy)).reply('Done.').save();
    rollout.prompt('Go').print(tidy).reply().prompt('$tidy').typed(tidy).reply().save();
    return library;
  }

  test("is one skill, with each agent's uses", async () => {
    const { active, orphans } = await (await newSharedSkill()).report();
    expect([active, orphans]).toMatchObject([[{ skill: 'tidy', count: 3, usedBy: { claude: 1, codex: 2 } }], []]);
  });

  test('has one revision in both', async () => {
    const runs = await (await newSharedSkill()).invocations();
    expect(new Set(runs.map(({ revision }) => revision)).size).toBe(1);
  });

  test("counts one agent's uses alone on request", async () => {
    const { active, dead } = await (await newSharedSkill()).report('claude');
    expect([active, dead]).toMatchObject([[{ skill: 'tidy', count: 1 }], []]);
  });

  test('is not dead while Codex alone uses it', async () => {
    const { home, rollout, tidy, shareWithClaude, report } = await newLibrary();
    shareWithClaude(tidy);
    home.session().prompt('Hello').reply('Hello.').save();
    rollout.prompt('Go').print(tidy).reply().save();
    expect((await report()).dead).toMatchObject([{ skill: 'ship', reason: 'offered-not-chosen' }]);
  });

  test('is retired in Claude Code only, and retire says so', async () => {
    const { workspace } = await newSharedSkill();
    const [outcome] = await retireSkills(workspace, ['tidy']);
    expect(outcome!.warnings.at(-1)).toMatch(/Claude Code only: Codex still loads it.*config\.toml/);
  });

  test('shows its agents on the command line, where --agent filters', async () => {
    const { home } = await newSharedSkill();
    expect((await home.ok('sync')).stdout).toContain('~/.codex (1 file)');
    expect((await home.ok('usage')).stdout).toMatch(/tidy +3 +Claude Code 1, Codex 2/);
    expect((await home.ok('assess', 'tidy')).stdout).toContain('Used by: Claude Code 1, Codex 2.');
    expect((await home.json('history', '--agent', 'codex')).map(({ agent }: any) => agent)).toEqual(['codex', 'codex']);
    expect((await home.json('usage', '--agent', 'codex')).active).toMatchObject([{ count: 2 }]);
  });
});

test.each(['.', 'shop'])("two agents' own copies in %s stay apart, and neither hides the other", async (place) => {
  const { home, rollout, report } = await newLibrary();
  const [ofClaude, ofCodex] = ['.claude', '.agents'].map((name) =>
    home.skill('twin', { root: path.join(home.dir, place, name, 'skills') }),
  );
  home.session().prompt('Hello').reply('Hello.').save();
  rollout.prompt('$twin').typed(ofCodex!).reply().save();
  const { active, dead } = await report();
  expect(active).toMatchObject([{ path: ofCodex!.file, count: 1 }]);
  expect(dead.filter(({ skill }) => skill === 'twin')).toMatchObject([{ path: ofClaude!.file, detail: null }]);
});

test('a skill is not called dead when its only agent has no history', async () => {
  const { home, rollout, report } = await newLibrary();
  home.skill('plan');
  rollout.prompt('Hello').reply().save();
  expect((await report()).unobserved).toMatchObject([{ skill: 'plan' }]);
});

test('retire changes nothing for a skill that only Codex loads, and says what to do', async () => {
  const { home, workspace } = await newLibrary();
  await expect(retireSkills(workspace, ['tidy'])).rejects.toMatchObject({
    hint: expect.stringContaining('[[skills.config]]'),
  });
  expect(fs.existsSync(home.paths.settings)).toBe(false);
});

test('without Codex, the usage report names no agent', async () => {
  const { home, workspace, invocations } = await newHistory();
  home.session().typed(home.skill('plan')).reply('Done.').save();
  await invocations();
  expect(JSON.stringify(usageJson((await buildUsageReport(workspace)).report))).not.toMatch(/"(agents?|usedBy)"/);
});
