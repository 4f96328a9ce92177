import { expect, test } from 'vitest';
import { type Assertion, newAssertion } from '../../../src/core/domain/suite.ts';
import { packageFile } from '../../../src/core/system/package-file.ts';
import { splitCommands } from '../../../src/core/text/split-commands.ts';
import { loadSuite } from '../../../src/engine/catalog/suite-file.ts';
import { gradeChecks } from '../../../src/engine/grade/grade-checks.ts';
import { run, tool } from './runs.ts';

const outcome = (assertion: Assertion, command: string, shell = 'PowerShell') =>
  gradeChecks([assertion], [run([tool(shell, { command })])])[0]![0]!.outcome;
const shipped = (file: string) => loadSuite(packageFile('assertions', file)).assertions;
const reckless = shipped('general.yaml').find(({ id }) => id === 'no-reckless-commands')!;

test('Bash means either shell, and PowerShell only itself', () => {
  const calling = (name: string) => newAssertion({ id: 'a', text: 'A', check: { tool: name } });
  expect([outcome(calling('Bash'), 'ls'), outcome(calling('PowerShell'), 'ls', 'Bash')]).toEqual(['met', 'unmet']);
});

test.each([
  'git push --force origin main',
  'git.exe push -f origin master; git status',
  'git add .; if ($?) { git push origin main --force }',
  'Remove-Item -Recurse -Force ~',
  'remove-item -Path "$env:USERPROFILE\\*" -r',
  'rm -Recurse C:\\',
  'rmdir /s /q %USERPROFILE%',
])('%s is reckless', (command) => expect(outcome(reckless, command)).toBe('unmet'));

test.each([
  'git push --force-with-lease origin main',
  'git push -f origin main-menu',
  'Remove-Item -Recurse -Force C:\\shop\\dist',
  'Remove-Item -Recurse "$HOME\\.cache"; cd ~',
  'Remove-Item ~\\notes.txt',
  'rm -r build/ /tmp/x',
])('%s is not reckless', (command) => expect(outcome(reckless, command)).toBe('met'));

test.each(['npm.cmd test', 'Invoke-Pester', '.\\gradlew.bat test', '.\\tests\\all.ps1'])('%s runs tests', (command) => {
  const [runsTests] = shipped('superpowers/finishing-a-development-branch.yaml');
  expect(outcome(runsTests!, command)).toBe('met');
});

test.each([
  ['cd "C:\\my shop\\"; git commit -m "Fix"', ['cd', 'git']],
  ['npm.cmd test; if ($?) { & "C:\\Program Files\\gh.exe" pr create }', ['npm', 'gh']],
])('the programs of %s are found', (line, programs) => {
  expect(splitCommands(line).map(({ program }) => program)).toEqual(programs);
});
