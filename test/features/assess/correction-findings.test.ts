import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { autoMemoryFolder } from '../../../src/agents/claude/memory-files.ts';
import { isCorrection } from '../../../src/core/domain/correction.ts';
import { daysAgo } from '../../support/home.ts';
import { kindsOf, newLibrary } from './support.ts';

const messagesOf = (assessment: any, kind: string): string[] =>
  assessment.findings.filter((finding: any) => finding.kind === kind).map((finding: any) => finding.message);

describe("the user's next message", () => {
  it.each([
    'No, that’s not what I asked for',
    'you forgot the cents',
    'Why did you push?',
    'Hmm, this is wrong.',
    'please undo that',
    'it still fails',
  ])('is a correction: %s', (message) => expect(isCorrection(message)).toBe(true));

  it.each([
    'no, the second one',
    "Thanks. Don't push yet",
    'check whether you missed any',
    'what is wrong with the build?',
    'revert the March migration',
    'Add the error text "you forgot your password"',
    '/review you forgot nothing',
  ])('is no correction: %s', (message) => expect(isCorrection(message)).toBe(false));

  it('is quoted in a finding, but changes no verdict and stays out of the log', async () => {
    const { ran, session, skill, assess } = await newLibrary();
    ran('+++');
    session().typed(skill).reply('ROUNDED').prompt('You forgot the cents').reply('Sorry.').save();
    const assessment = await assess();
    expect(messagesOf(assessment, 'corrected')).toEqual([expect.stringMatching(/1 of 4 .*"You forgot the cents"/)]);
    expect(assessment.health).toBe('healthy');
    expect(fs.readFileSync(assessment.log!, 'utf8')).not.toContain('cents');
  });
});

describe('memory files', () => {
  it('give a finding where they correct the skill, however they were saved, without their secrets', async () => {
    const { home, ran, assess } = await newLibrary();
    ran('+++');
    const note = "---\r\ntype: feedback\r\n---\r\n\r\nDon't let /round\r\ndrop cents. password=hunter2hunter2\r\n";
    home.write(`${autoMemoryFolder(home.paths, home.project)}/cents.md`, Buffer.from(`\ufeff${note}`, 'utf16le'));
    home.write('shop/CLAUDE.md', '# Shop\n\n- Use pnpm.\n- The round skill keeps skipping refunds.\n');
    const messages = messagesOf(await assess(), 'memory-correction');
    expect(messages).toEqual([expect.stringContaining('cents.md:5'), expect.stringContaining('CLAUDE.md:4')]);
    expect(messages[0]).toContain('drop cents');
    expect(messages[0]).not.toContain('hunter2');
  });

  it("give none for the plain word, a rule of use, praise, or another project's namesake", async () => {
    const { home, ran, session, assess } = await newLibrary();
    ran('+++');
    home.write('.claude/CLAUDE.md', 'Never round totals.\n\nNever ship without /round.\n\nsrc/round must not grow.\n');
    home.write(
      `${autoMemoryFolder(home.paths, home.project)}/feedback_a.md`,
      '/round works well. \n\n/round-up is wrong',
    );
    const other = `${home.dir}/other`;
    home.skill('round', { root: `${other}/.claude/skills` });
    session({ cwd: other }).prompt('Hello').reply('Hi').save();
    home.write(`${autoMemoryFolder(home.paths, other)}/feedback_b.md`, '/round keeps failing');
    expect(kindsOf(await assess())).not.toContain('memory-correction');
  });
});

describe('a reverted commit', () => {
  async function committed(quiet: boolean) {
    const library = await newLibrary();
    const { home, session, skill } = library;
    const at = daysAgo(25);
    home.git('init', '-q');
    const commit = (file: string, subject: string) => {
      home.write(`shop/${file}`, subject);
      home.git('add', '.');
      return home.git('commit', '-m', subject, `--date=${new Date(at + 2000).toISOString()}`);
    };
    commit('a', 'Start');
    const output = commit('b', 'Round down');
    session({ at })
      .typed(skill)
      .bash(quiet ? 'git commit -qm "Round down"' : 'git commit -F msg', quiet ? '' : output)
      .reply('ROUNDED')
      .save();
    library.ran('++++++');
    return library;
  }

  it.each([false, true])('is traced to its run, even outside the sample (quiet: %s)', async (quiet) => {
    const { home, assess } = await committed(quiet);
    expect(kindsOf(await assess())).not.toContain('reverted-commit');
    home.git('revert', '--no-edit', 'HEAD');
    expect(messagesOf(await assess(), 'reverted-commit')).toEqual([expect.stringContaining('"Round down"')]);
  });

  it("is no finding once applied again, or when it was someone else's", async () => {
    const { home, assess } = await committed(false);
    home.git('revert', '--no-edit', 'HEAD');
    home.git('revert', '--no-edit', 'HEAD');
    home.git('revert', '--no-edit', 'HEAD~3');
    expect(kindsOf(await assess())).not.toContain('reverted-commit');
  });
});
