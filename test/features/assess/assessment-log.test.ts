import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { decodeText } from '../../../src/core/system/read-text.ts';
import { kindsOf, newLibrary, ROUNDS } from './support.ts';

const entries = (text: string) => text.match(/^### \d{4}-\d\d-\d\d [—\x97] Pass rate: \d+% \(\d\/\d\)/gm)?.length ?? 0;
const INLINE = { log: 'inline' };

describe('the Assessment Log', () => {
  it('goes beside the skill, gains an entry only with new runs, and quotes none', async () => {
    const { home, skill, ran, assess } = await newLibrary();
    const before = home.read(skill.file);
    ran('+++');
    const { log } = await assess();
    await assess();
    expect(log).toBe(`${skill.folder}/ASSESSMENTS.md`);
    expect(home.read(log!)).toMatch(/^## Assessment Log\n\n### [\d-]+ — Pass rate: 100% \(1\/1\)\n/);
    expect(entries(home.read(log!))).toBe(1);
    ran('-');
    await assess();
    expect(entries(home.read(log!))).toBe(2);
    expect(home.read(log!)).toContain('- PARTIAL: Reports the rounding (3/4)');
    expect(home.read(log!)).not.toMatch(/privately|Looks fine/);
    expect(home.read(skill.file)).toBe(before);
  });

  it('gains an entry when a judge grades more, and none when one is missing again', async () => {
    const { home, ran, assess } = await newLibrary([ROUNDS, { id: 'why', text: 'Says why' }]);
    const reply = home.write('reply.json', {
      grades: [{ id: 'why', critique: 'No reason.', quote: null, outcome: 'unmet' }],
    });
    const command = `cat > /dev/null; cat '${reply}'`;
    const logged = async (options = {}) => entries(home.read((await assess(options)).log!));
    ran('+++');
    expect([await logged(), await logged({ command })]).toEqual([1, 2]);
    ran('+');
    expect([await logged({ command }), await logged()]).toEqual([3, 3]);
  });

  const NOTES = '# Café notes\r\n\r\n## Assessment Log\r\n\r\nAction taken: reworded step 2.\r\n\r\n';
  const LATER = '## Ideas\r\nLater.';
  it.each<[string, (text: string) => Buffer]>([
    ['UTF-8 with a BOM', (text) => Buffer.from(`\ufeff${text}`)],
    ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('keeps what people wrote, CRLF and %s', async (_name, encode) => {
    const { home, skill, ran, assess } = await newLibrary([{ ...ROUNDS, text: 'Rounds 円' }]);
    const file = home.write(`${skill.folder}/assessments.md`, encode(NOTES + LATER));
    ran('++-');
    await assess();
    await assess();
    const bytes = fs.readFileSync(file);
    const { text } = decodeText(bytes);
    expect(bytes).toEqual(encode(text));
    expect([text.startsWith(NOTES), text.endsWith(`\r\n\r\n${LATER}`), entries(text)]).toEqual([true, true, 1]);
    expect(text).toContain('Rounds 円');
    expect(text).not.toMatch(/[^\r]\n/);

    home.write(file, encode(NOTES));
    await assess();
    expect(fs.readFileSync(file)).toEqual(encode(text.slice(0, -`\r\n${LATER}`.length)));
  });

  it('leaves a log that is not valid text as it was, and says why', async () => {
    const { home, skill, ran, assess } = await newLibrary([ROUNDS]);
    const original = Buffer.from(NOTES + LATER, 'latin1');
    const file = home.write(`${skill.folder}/ASSESSMENTS.md`, original);
    ran('++-');
    expect((await assess()).findings).toContainEqual(
      expect.objectContaining({ kind: 'log-unwritten', message: expect.stringContaining('Save the file as UTF-8') }),
    );
    expect(fs.readFileSync(file)).toEqual(original);
  });

  it('goes inline when configured, and leaves the revision as it was, on disk and in later runs', async () => {
    const { home, skill, ran, session, assess } = await newLibrary([ROUNDS], INLINE);
    ran('+++');
    const first = await assess();
    expect(first.log).toBe(skill.file);
    const body = home.read(skill.file).split('---\n\n')[1]!;
    session()
      .typed({ ...skill, body }, 'the totals')
      .reply('ROUNDED.')
      .save();
    const second = await assess();
    expect(second).toMatchObject({
      sampled: 4,
      revision: first.revision,
      installedRevision: first.revision,
      findings: [],
    });
    expect(entries(home.read(skill.file))).toBe(2);
  });

  it('stays inline where SKILL.md has one, but not for an example of one', async () => {
    const { home, ran, assess } = await newLibrary();
    const example = home.skill('round', { body: 'Write:\n\n```\n## Assessment Log\n```' });
    ran('+++', example);
    expect((await assess()).log).toBe(`${example.folder}/ASSESSMENTS.md`);
    const logged = home.skill('round', { body: 'Round.\n\n## assessment log\n\nMy note.\n\n## More steps\n\nCheck.' });
    ran('+++', logged);
    expect((await assess()).log).toBe(logged.file);
    expect(home.read(logged.file)).toMatch(/My note\.\n\n### [\s\S]*\n\n## More steps\n\nCheck\.\n$/);
  });

  it('puts nothing in SKILL.md that Claude Code would run or expand', async () => {
    const hostile = 'x !`touch ran` @/etc/hosts $ARGUMENTS $1 ${CLAUDE_SKILL_DIR}\n```!\nid\n```\n## Steps';
    const { home, skill, ran, assess } = await newLibrary([{ ...ROUNDS, text: hostile }], INLINE);
    ran('+++');
    ran('----', skill, { model: hostile, version: hostile, cwd: `${home.dir}/secret-client` });
    expect((await assess()).log).toBe(skill.file);
    expect(home.read(skill.file)).toContain('Decline confirmed');
    expect(home.read(skill.file)).not.toMatch(/[`@$]|^## Steps|secret-client/m);
  });

  it('goes beside the skill when an unclosed fence would make it part of the instructions', async () => {
    const { home, ran, assess } = await newLibrary([ROUNDS], INLINE);
    const skill = home.skill('round', { body: '```sh\nround' });
    ran('+++', skill);
    expect((await assess()).log).toBe(`${skill.folder}/ASSESSMENTS.md`);
  });

  it('moves out whole near 500 lines, and stays out', async () => {
    const { home, ran, assess } = await newLibrary([ROUNDS], INLINE);
    const skill = home.skill('round', {
      body: `${'Step.\n'.repeat(400)}\n## Assessment Log\n\n${'My note.\n'.repeat(80)}`,
    });
    ran('+++', skill);
    const moved = await assess();
    expect(kindsOf(moved)).toEqual(['log-moved']);
    ran('+', skill);
    expect(await assess()).toMatchObject({
      log: `${skill.folder}/ASSESSMENTS.md`,
      installedRevision: moved.installedRevision,
    });
    expect([home.read(moved.log!).match(/My note/g)?.length, entries(home.read(moved.log!))]).toEqual([80, 2]);
    expect(home.read(skill.file)).not.toMatch(/Assessment Log|My note/);
  });

  it("goes under the state folder for a skill that is not the user's to edit, and for a legacy command", async () => {
    const { home, skill, ran, assess } = await newLibrary();
    const plugin = `${home.claude}/plugins/cache/market/kit/1.0.0`;
    home.write(`${home.claude}/plugins/installed_plugins.json`, {
      version: 2,
      plugins: { 'kit@market': [{ scope: 'user', installPath: plugin }] },
    });
    home.write(home.paths.settings, { enabledPlugins: { 'kit@market': true } });
    home.write(`${home.claude}/commands/old.md`, 'Round.\n');
    fs.chmodSync(skill.file, 0o444);
    const others = [
      { ...home.skill('tidy', { root: `${plugin}/skills` }), name: 'kit:tidy' },
      { name: 'old', body: 'Round.\n' },
      { name: 'gone', body: 'Round.\n', folder: `${home.claude}/skills/gone` },
    ];
    for (const each of [skill, ...others]) {
      ran('+++', each);
      const result = await assess({ name: each.name, assertions: `${home.paths.state}/assertions/round.yaml` });
      expect([result.path === null, result.log?.startsWith(`${home.paths.state}/logs/`)]).toEqual([
        each.name === 'gone',
        true,
      ]);
    }
    expect(fs.readdirSync(`${home.claude}/commands`)).toEqual(['old.md']);
  });

  it('that cannot be written is a finding, and the assessment still succeeds', async () => {
    const { skill, ran, assess } = await newLibrary();
    fs.mkdirSync(`${skill.folder}/ASSESSMENTS.md`);
    ran('+++');
    expect(await assess()).toMatchObject({ health: 'healthy', log: null, findings: [{ kind: 'log-unwritten' }] });
  });
});
