import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodeText } from '../../../src/core/system/read-text.ts';
import { BROKEN, breaks, FIXED, fenced, newProblemLibrary, refusesEdit, type Work, works } from './problem-library.ts';

const lineOf = (file: string, text: string) =>
  fs
    .readFileSync(file, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;

describe('a problem', () => {
  test('joins the runs with one cause, and points to its line in the installed file', async () => {
    const library = await newProblemLibrary();
    library.ran(3, breaks);
    expect(await library.problems()).toMatchObject([
      {
        kind: 'command-failed',
        executions: { length: 3 },
        of: 3,
        status: 'open',
        file: library.file,
        line: lineOf(library.file, BROKEN),
      },
    ]);
  });

  test('keeps its id as more runs show it', async () => {
    const library = await newProblemLibrary();
    library.ran(1, breaks);
    const [first] = await library.problems();
    library.ran(2, breaks);
    expect(await library.problems()).toMatchObject([{ id: first?.id }]);
  });

  test('points into the stored revision when the skill is not installed', async () => {
    const library = await newProblemLibrary();
    library.ran(1, breaks);
    fs.rmSync(path.dirname(library.file), { recursive: true });
    const { problems, revision } = await library.assess();
    expect(problems).toMatchObject([
      { status: 'open', places: [{ file: 'SKILL.md', line: 4, text: BROKEN, revision }] },
    ]);
  });

  test.each([
    ['CRLF', (text: string) => Buffer.from(text.replaceAll('\n', '\r\n'))],
    ['a byte order mark', (text: string) => encodeText(text, { encoding: 'utf-8', bom: true })],
    ['UTF-16', (text: string) => encodeText(text, { encoding: 'utf-16le', bom: true })],
    ['trailing spaces', (text: string) => Buffer.from(text.replace(BROKEN, `${BROKEN}  `))],
  ])('stays open at its line in a file saved with %s', async (_name, save) => {
    const library = await newProblemLibrary();
    library.ran(1, breaks);
    const line = lineOf(library.file, BROKEN);
    fs.writeFileSync(library.file, save(library.home.read(library.file)));
    expect(await library.problems()).toMatchObject([{ status: 'open', line }]);
  });

  test('takes two runs when only the user says so, and quotes each', async () => {
    const library = await newProblemLibrary('Find the stuck job and repair it.');
    library.ran(1, refusesEdit('Explain the cause first'));
    expect(await library.assess()).toMatchObject({
      problems: [],
      otherTrouble: [{ kind: 'rejected', quote: 'Explain the cause first' }],
    });
    library.ran(1, refusesEdit('Talk to me before you edit'));
    expect(await library.assess()).toMatchObject({
      problems: [
        {
          title: 'You refused an edit',
          file: null,
          evidence: [{ quote: 'Talk to me before you edit' }, { quote: 'Explain the cause first' }],
        },
      ],
      otherTrouble: [],
    });
  });

  test('is not made of two refusals that lie far apart', async () => {
    const library = await newProblemLibrary(fenced(FIXED));
    library.ran(1, refusesEdit('Wrong file'));
    library.ran(21, works);
    library.ran(1, refusesEdit('Wrong job'));
    expect(await library.assess()).toMatchObject({ problems: [], trouble: { runs: 2, of: 23 } });
  });
});

describe('the status', () => {
  test('stays open when another line is edited, and the line number follows', async () => {
    const library = await newProblemLibrary();
    library.ran(2, breaks);
    library.edit(`Be brief.\n\n${fenced(BROKEN)}`);
    expect(await library.problems()).toMatchObject([{ status: 'open', line: lineOf(library.file, BROKEN) }]);
  });

  test('is edited until enough runs of the new text go without it', async () => {
    const library = await newProblemLibrary();
    library.ran(3, breaks);
    library.edit(fenced(FIXED));
    library.ran(1, works);
    expect(await library.problems()).toMatchObject([{ status: 'edited', cleanRuns: 1, cleanRunsNeeded: 2 }]);
    library.ran(1, works);
    expect(await library.problems()).toMatchObject([{ status: 'gone', of: 3 }]);
  });

  test('is open again when the edit is undone', async () => {
    const library = await newProblemLibrary();
    library.ran(2, breaks);
    library.edit(fenced(FIXED));
    library.ran(4, works);
    library.edit(fenced(BROKEN));
    expect(await library.problems()).toMatchObject([{ status: 'open', cleanRuns: 0 }]);
  });

  test('is edited when a later line of the same command changes', async () => {
    const command = 'kubectl get jobs \\\n  --oldest-first';
    const library = await newProblemLibrary(fenced(command));
    library.ran(1, (session) => session.failedBash(command, 'error: unknown flag: --oldest-first'));
    library.edit(fenced('kubectl get jobs \\\n  --sort-by=.status.startTime'));
    expect(await library.problems()).toMatchObject([{ status: 'edited' }]);
  });

  test('does not count runs that were stopped as runs without it', async () => {
    const library = await newProblemLibrary();
    library.ran(3, breaks);
    library.edit(fenced(FIXED));
    for (const _ of [1, 2, 3]) library.ran(1, (session) => session.say('Looking.').interrupt().prompt('/clear'));
    expect(await library.problems()).toMatchObject([{ status: 'edited', cleanRuns: 0 }]);
  });

  test('is gone with no edit only after many runs without it', async () => {
    const library = await newProblemLibrary('Find the stuck job and repair it.');
    library.ran(2, refusesEdit('Explain the cause first'));
    library.ran(4, works);
    expect(await library.problems()).toMatchObject([{ status: 'open' }]);
    library.ran(1, works);
    expect(await library.problems()).toMatchObject([{ status: 'gone' }]);
  });
});

describe('fixes', () => {
  const launches =
    (available: string): Work =>
    (session) => {
      for (const name of ['log-reader', 'job-doctor'])
        session.tool(
          'Agent',
          { subagent_type: name },
          `Agent type '${name}' not found. Available agents: ${available}`,
          { failed: true },
        );
    };
  const AGENTS = 'Start the `log-reader` agent.\n\nThen start the `job-doctor` agent.';

  test('give the full name of each agent, in one problem', async () => {
    const library = await newProblemLibrary(AGENTS);
    library.ran(1, launches('Explore, ops:log-reader, ops:job-doctor'));
    const names = [
      { from: 'log-reader', to: 'ops:log-reader' },
      { from: 'job-doctor', to: 'ops:job-doctor' },
    ];
    expect(await library.problems()).toMatchObject([
      { kind: 'missing', places: { length: 2 }, fixes: [{ kind: 'rename', names }] },
    ]);
  });

  test('give no name where two fit', async () => {
    const library = await newProblemLibrary(AGENTS);
    library.ran(1, launches('ops:log-reader, web:log-reader'));
    expect(await library.problems()).toMatchObject([{ fixes: [] }]);
  });

  test('name the revision before the edit that brought the cause in', async () => {
    const library = await newProblemLibrary(fenced(FIXED));
    library.ran(2, works);
    const { revision } = await library.assess();
    library.edit(fenced(BROKEN));
    library.ran(1, breaks);
    expect(await library.problems()).toMatchObject([{ of: 1, fixes: [{ kind: 'restore', revision }] }]);
  });

  test('hold the command that worked next', async () => {
    const library = await newProblemLibrary();
    library.ran(1, (session) => [breaks(session), session.bash('git status'), works(session)]);
    expect(await library.problems()).toMatchObject([{ fixes: [{ kind: 'command', failed: BROKEN, worked: FIXED }] }]);
  });
});

describe('work that runs redo', () => {
  const SHORT = 'kubectl logs job/nightly | tail -20';
  const fetchesTwice: Work = (session) => session.bash(SHORT).bash('kubectl logs job/nightly');

  test('is a problem when most runs do it, and is no trouble', async () => {
    const library = await newProblemLibrary(fenced(SHORT));
    library.ran(3, fetchesTwice);
    expect(await library.assess()).toMatchObject({
      problems: [{ kind: 'redone', line: lineOf(library.file, SHORT) }],
      trouble: { runs: 0 },
    });
  });

  test('is none when few do', async () => {
    const library = await newProblemLibrary(fenced(SHORT));
    library.ran(3, (session) => session.bash(SHORT));
    library.ran(2, fetchesTwice);
    expect(await library.problems()).toEqual([]);
  });
});

describe('a required skill or agent', () => {
  const REQUIRES = 'Look at the jobs.\n\nYou MUST have the `job-doctor` agent check the result.';

  test('is a problem when three runs never load it', async () => {
    const library = await newProblemLibrary(REQUIRES);
    library.ran(2, works);
    expect(await library.problems()).toEqual([]);
    library.ran(1, works);
    expect(await library.problems()).toMatchObject([
      { kind: 'skipped', line: lineOf(library.file, 'job-doctor'), title: expect.stringContaining('job-doctor') },
    ]);
  });

  test('is none when a run loaded it', async () => {
    const library = await newProblemLibrary(REQUIRES);
    library.ran(3, works);
    library.ran(1, (session) => session.tool('Agent', { subagent_type: 'ops:job-doctor', prompt: 'Check.' }));
    expect(await library.problems()).toEqual([]);
  });
});
