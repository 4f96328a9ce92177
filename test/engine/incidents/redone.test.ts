import { expect, test } from 'vitest';
import { type Execution, NO_TOKENS, type Step } from '../../../src/core/domain/execution.ts';
import { findIncidents } from '../../../src/engine/incidents/find-incidents.ts';

const EDIT: Step = { kind: 'tool', name: 'Edit', input: { file_path: 'a.ts' }, output: '', failed: false };

function findRedone(text: string, ...work: (string | Step)[]) {
  const steps = work.map(
    (command): Step =>
      typeof command === 'string'
        ? { kind: 'tool', name: 'Bash', input: { command }, output: 'ok', failed: false }
        : command,
  );
  const execution: Execution = {
    ...{ id: 'run', at: 0, request: '', steps, model: null, tokens: NO_TOKENS, ownTokens: NO_TOKENS },
    ...{ durationMs: 0, ended: 'completed', next: null, branch: null },
  };
  return findIncidents(execution, { name: 'tickets', folder: null, text }).filter(({ kind }) => kind === 'redone');
}

const LIST = `tk list --json | jq '.[] | .notes[0:80]'`;

test.each([
  ['a field that jq cut', LIST, LIST, `tk list --id 7 --json | jq '.notes'`],
  ['a field cut at a larger size than written', LIST, LIST.replace('80', '160'), `tk list --json | jq '{id, notes}'`],
  ['output that head cut', 'git log --stat | head -30', 'cd app && git log --stat | head -30', 'git log --stat'],
  ['a list with a higher limit', 'tk list --limit 10', 'tk list --limit 10', 'tk list --limit 200'],
  [
    'output that PowerShell cut',
    'Get-Content app.log | Select-Object -First 5',
    'Get-Content app.log | Select-Object -First 5',
    'Get-Content app.log',
  ],
])('finds %s being fetched again', (_name, written, first, second) => {
  expect(findRedone(`Run \`${written}\`.`, first, second)).toMatchObject([
    { step: 1, trouble: false, source: { line: `Run \`${written}\`.` } },
  ]);
});

test.each([
  ['the same cut again', LIST, [LIST, LIST]],
  ['writing the field', LIST, [LIST, 'tk list --set notes=done']],
  ['a test that is run again after an edit', 'npm test | tail -20', ['npm test | tail -20', EDIT, 'npm test']],
  ["a cut of the model's own", 'git log | head -5', ['ls src | head -5', 'ls src']],
])('does not count %s', (_name, written, work) => {
  expect(findRedone(`Run \`${written}\`.`, ...work)).toEqual([]);
});
