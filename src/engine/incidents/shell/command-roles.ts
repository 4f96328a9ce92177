import type { ShellCommand } from '../../../core/text/split-commands.ts';

const oneOf = (words: string): RegExp => new RegExp(`^(${words.trim().split(/\s+/).join('|')})$`, 'i');

const GLUE =
  oneOf(`cd pushd popd set-location export set echo printf write-host write-output head tail tee sort uniq wc cut
  tr true exit for done fi select-object out-string out-null format-\\w+ mkdir`);
const PROBE =
  oneOf(`ls dir find fd grep egrep rg test \\[\\[? which where type command stat file diff cmp pgrep pkill kill ps lsof
  ping nc rm get-childitem gci get-item get-command get-process test-path select-string findstr remove-item`);
const VIEWER = oneOf('cat sed awk less bat head tail get-content gc type');
const EVERYDAY = oneOf(
  'git gh jq yq glab jj curl wget cp mv chmod sleep docker npm pnpm yarn bun pip3? brew open xdg-open',
);
const CHECK_WORD =
  /(^|[^a-z])(tests?|specs?|e2e|lint\w*|(type-?)?checks?|validat\w+|verify|audit|scan|doctor|build|compile|fmt|format|vet|clippy|analy[sz]e|coverage|ci|gate|pre-?commit|quality)([^a-z]|$)/i;
const CHECKER =
  oneOf(`pytest unittest jest vitest mocha playwright cypress rspec phpunit phpstan tsc eslint biome prettier ruff
  mypy pyright flake8 black rubocop \\w+lint shellcheck make gradlew? mvnw? xcodebuild msbuild tox nox invoke-pester`);

/** It only sets the scene or trims output, so it is not what failed unless the error names it. */
export const isGlue = ({ program }: ShellCommand): boolean => GLUE.test(program);

/** It asks whether something exists, and fails to say no. */
export function isProbe({ program, args }: ShellCommand): boolean {
  const asksGit = /^(rev-parse|symbolic-ref|show-ref|describe|config|check-ignore|ls-files|ls-remote|grep)$/;
  return PROBE.test(program) || (program === 'git' && asksGit.test(args[0] ?? ''));
}

/** It prints a file, a log or a diff, so an error message in its output may be only content. */
export function isViewer({ program, args }: ShellCommand): boolean {
  const showsText = args.slice(0, 3).some((word) => /^(diff|show|logs?|blame|view)$/.test(word));
  return showsText || VIEWER.test(program) || /grep$|^rg$/.test(program);
}

/** A test, build or lint. It fails to report on the work, which is its job. */
export function isWorkCheck({ program, args }: ShellCommand): boolean {
  const words = [program, ...args.slice(0, 3).filter((word) => !/[\s/\\]/.test(word))];
  return words.some((word) => CHECKER.test(word) || CHECK_WORD.test(word));
}

/** It runs the project's own hooks, and so prints what their tests and linters find. */
export const runsHooks = ({ program, args }: ShellCommand): boolean =>
  program === 'git' && /^(commit|push)$/.test(args[0] ?? '');

/** A tool that often fails on the state of things: a conflict, a branch that is behind, a server that is not up yet. */
export const isEverydayTool = ({ program }: ShellCommand): boolean => EVERYDAY.test(program);

/** The program and its subcommand, such as `git push`, which stay the same from run to run. */
export function nameCommand({ program, args }: ShellCommand): string {
  const end = args.findIndex((word) => !/^[a-z][a-z:_-]*$/.test(word));
  const depth = program === 'git' ? 1 : 2;
  return [program, ...args.slice(0, end < 0 ? depth : Math.min(end, depth))].join(' ');
}
