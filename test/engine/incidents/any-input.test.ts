import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitCommands } from '../../../src/core/text/split-commands.ts';
import { block, call, failed, incidentsOf, midRun } from './runs.ts';

test.each([
  ['A=1 sudo git push && echo "a; b" | tee log', ['git', 'echo', 'tee']],
  ['n=$(gh pr view -q .n) # get it; now', ['gh']],
  ["git commit -F - <<'EOF'\nrm -rf x\nEOF\ngit push", ['git', 'git']],
  ['shipit <file> \\\n  --now 2>&1 > out.txt', ['shipit']],
  ['$tags = & "C:\\Program Files\\Git\\git.exe" tag `\n --list', ['git']],
  ['uv run tools/notes.py', ['notes.py']],
])('%j runs %j', (line, programs) => expect(splitCommands(line).map(({ program }) => program)).toEqual(programs));

test('any text, command and output give incidents that lie within the run', () => {
  const parts = [
    'git ',
    'a.sh',
    '`',
    '```\n',
    '"',
    "'",
    '\\',
    '(',
    ')',
    '$',
    '{',
    '<<',
    '<x>',
    '|',
    '\n',
    '/',
    '*',
    '[',
    '--x',
    ' ',
    'unknown option',
    'No such file',
    '語',
  ];
  const text = fc.array(fc.constantFrom(...parts), { maxLength: 20 }).map((chosen) => chosen.join(''));
  fc.assert(
    fc.property(text, text, text, (prose, command, output) => {
      const steps = [
        failed(command, output),
        call('Read', { file_path: command }, 'File does not exist.', true),
        call('Bash', { command }, 'Blocked: x', true),
        midRun(output),
      ];
      expect(incidentsOf(prose + block(command), steps).filter(({ step }) => !(step in steps))).toEqual([]);
    }),
    { numRuns: 300 },
  );
});
