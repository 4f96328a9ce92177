import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { eraseProject } from '../../../src/engine/store/erase-project.ts';
import { problemFindings } from '../../../src/features/diagnose/problem-findings.ts';
import { applyFix } from '../../../src/features/fix/apply-and-undo.ts';
import { BROKEN, breaks, FIXED, fenced, refusesEdit, works } from '../diagnose/problem-library.ts';
import { edit, newFixLibrary } from './support.ts';

async function brokenLibrary(body?: string) {
  const library = await newFixLibrary(body);
  library.ran(2, (session) => works(breaks(session) as typeof session));
  library.model.edits = [edit(' --oldest-first', '')];
  return library;
}

describe('the model', () => {
  test('sees the line, the error and what the run did next', async () => {
    const library = await brokenLibrary();
    await library.propose();
    const [problem] = library.model.prompts[0].problems;
    expect(problem.causedBy).toEqual([{ file: '', line: BROKEN }]);
    expect(problem.runs[0].stepThatShowsIt.failed).toContain('unknown flag');
    expect(problem.runs[0].stepsAfter[0].input.command).toBe(FIXED);
  });

  test('is asked once for a proposal and its apply, and again with fresh', async () => {
    const library = await brokenLibrary();
    await library.propose();
    library.ran(1, works);
    await library.propose();
    expect(library.model.prompts).toHaveLength(1);
    library.model.edits = [edit('--oldest-first', '--all')];
    await library.propose(true);
    await library.apply();
    expect([library.model.prompts.length, library.text().includes('jobs --all')]).toEqual([2, true]);
  });

  test('is estimated at under ten cents even for a huge skill, and still sees the line', async () => {
    const filler = 'Think about the queue before you answer.\n'.repeat(2000);
    const library = await brokenLibrary(`${filler}\n${fenced(BROKEN)}\n${filler}`);
    const { estimate, finish } = await library.prepare();
    expect([estimate.calls, estimate.usd > 0 && estimate.usd < 0.1]).toEqual([1, true]);
    await finish();
    expect(library.model.prompts[0].text).toContain(BROKEN);
  });

  test('never sees a secret, which survives an edit to its line', async () => {
    const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    const library = await brokenLibrary(`${fenced(BROKEN)}\nLog in with ${secret} first.`);
    library.model.edits = [edit('with [REDACTED] first', 'with [REDACTED] last')];
    expect(JSON.stringify([await library.json(), library.model.prompts])).not.toContain(secret);
    await library.apply();
    expect(library.text()).toContain(`Log in with ${secret} last.`);
  });

  test.each([
    ['not there', edit('no such text', 'x')],
    ['inline command', edit('', 'See !`ls`')],
    ['may not', edit('', 'x', '../other/SKILL.md')],
    ['may not', edit('', 'x', 'frontmatter:description')],
  ])('has an edit refused: %s', async (fault, given) => {
    const library = await brokenLibrary();
    library.model.edits = [given];
    expect(await library.json()).toMatchObject({ diff: null, unfixed: [{ reason: expect.stringContaining(fault) }] });
  });

  test('may edit the script that fails, which stays executable', async () => {
    const library = await newFixLibrary(fenced('bash ~/.claude/skills/jobs/list.sh'));
    const script = library.home.write(library.file.replace('SKILL.md', 'list.sh'), '#!/bin/sh\nkubctl get jobs\n');
    fs.chmodSync(script, 0o755);
    fs.utimesSync(script, 1000, 1000);
    library.ran(2, (session) =>
      session.failedBash('bash ~/.claude/skills/jobs/list.sh', `${script}: line 2: kubctl: fatal error`),
    );
    library.model.edits = [edit('kubctl', 'kubectl', 'list.sh')];
    await library.apply();
    expect([library.home.read(script), fs.statSync(script).mode & 0o777]).toEqual([
      '#!/bin/sh\nkubectl get jobs\n',
      0o755,
    ]);
  });
});

describe('applying', () => {
  test.each([
    ['CRLF and a BOM', (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('and undoing keep the bytes of a file with %s', async (_, encode) => {
    const library = await brokenLibrary();
    const text = library.text();
    fs.writeFileSync(library.file, encode(text));
    await library.apply();
    expect(fs.readFileSync(library.file)).toEqual(encode(text.replace(BROKEN, FIXED)));
    await library.undo();
    expect(fs.readFileSync(library.file)).toEqual(encode(text));
  });

  test('leaves a file alone that was edited meanwhile, and so does undoing', async () => {
    const library = await brokenLibrary();
    const proposal = await library.propose();
    fs.appendFileSync(library.file, '\nMine.\n');
    expect(() => applyFix(library.workspace, proposal)).toThrow('left alone');
    await library.apply();
    fs.appendFileSync(library.file, '\nMine too.\n');
    await expect(library.undo()).rejects.toThrow('left alone');
  });

  test('keeps no text once the folder that holds the skill is forgotten', async () => {
    const library = await brokenLibrary();
    await library.apply();
    eraseProject(library.workspace.store, path.dirname(library.file), Date.now());
    await expect(library.undo()).rejects.toThrow('No fix is applied');
  });

  test('is refused for a read-only skill, which still gets its diff', async () => {
    const library = await brokenLibrary();
    fs.chmodSync(library.file, 0o444);
    expect(await library.json()).toMatchObject({ editable: false, diff: expect.stringContaining(`+${FIXED}\n`) });
    await expect(library.apply()).rejects.toThrow('read-only');
  });
});

describe('a fix that adds a line and leaves the one at fault', () => {
  async function fixed() {
    const library = await brokenLibrary();
    const original = library.text();
    library.model.edits = [edit('', 'Leave the flag out if it is unknown.')];
    await library.apply();
    return { ...library, original };
  }

  test('makes the problem edited and untested', async () => {
    expect(await (await fixed()).screen()).toMatch(/1 edited[\s\S]*and is untested/);
  });

  test('no longer counts once it is taken back by hand', async () => {
    const library = await fixed();
    fs.writeFileSync(library.file, library.original);
    expect(await library.problems()).toMatchObject([{ status: 'open', fixedAt: null }]);
  });

  test('is said to have failed when the problem comes back', async () => {
    const library = await fixed();
    library.workspace.store.statement('update fixes set at = 1').run();
    expect(await library.screen()).toContain('It came back after the fix of');
    expect(problemFindings(await library.assess())[0]?.message).toContain('It came back after the fix of');
  });
});

test('nothing is paid for a problem in a script that is not there to be read', async () => {
  const library = await newFixLibrary(fenced('bash ~/.claude/skills/jobs/list.sh'));
  library.ran(2, (session) => session.failedBash('bash ~/.claude/skills/jobs/list.sh', 'fatal error'));
  const { estimate, sure } = await library.prepare();
  expect([estimate.calls, sure.unfixed[0]?.reason]).toEqual([0, expect.stringContaining('It lies in list.sh')]);
});

test("the model sees the user's reasons for refusing", async () => {
  const library = await newFixLibrary(fenced(FIXED));
  library.ran(1, refusesEdit('Ask me first'));
  library.ran(1, refusesEdit('Never edit the file'));
  expect((await library.json()).unfixed).toMatchObject([{ reason: 'The model made no edit. Because.' }]);
  expect(library.model.prompts[0].problems[0].runs.map((run: any) => run.userSaid)).toEqual([
    'Never edit the file',
    'Ask me first',
  ]);
});

test('an edit that quotes lines without the spaces at their ends still applies', async () => {
  const library = await newFixLibrary(fenced(BROKEN).replace('bash', 'bash  '));
  library.ran(2, breaks);
  library.model.edits = [edit(`bash\n${BROKEN}`, `bash\n${FIXED}`)];
  await library.apply();
  expect(library.text()).toContain(fenced(FIXED));
});
