// Writes docs/commands.md from the commands' definitions. With --check it only says whether the page is current.
import type { Command, Option } from 'commander';
import { buildProgram } from '../src/cli/program.ts';
import { packageFile } from '../src/core/system/package-file.ts';
import { readText } from '../src/core/system/read-text.ts';
import { writeFile } from '../src/core/system/write-file.ts';

const INTRODUCTION = `# Commands

\`\`\`sh
skill-health --help          # the common commands
skill-health help            # all commands
skill-health assess --help   # one command's options
\`\`\`

\`skill-usage\` is \`skill-health usage\`, and \`assess\` is \`skill-health assess\`. Results go to stdout, progress and
warnings to stderr. \`npm run docs\` makes this page from the help.

- Exit 0: it ran, whatever it found.
- Exit 1: a gate that you asked for, such as \`--strict\`, failed.
- Exit 2: it could not run. The message gives the cause and the next step.`;

/** An option that this many commands have, with the same help, is described once. */
const SHARED_BY = 3;

const program = await buildProgram('help');
const help = program.createHelp();

/** The commands that do something: `schedule install`, but not `schedule`. */
function leafCommands(command: Command): Command[] {
  return command.commands.length === 0 ? [command] : command.commands.flatMap(leafCommands);
}

function fullName(command: Command): string {
  return command.parent && command.parent !== program
    ? `${fullName(command.parent)} ${command.name()}`
    : command.name();
}

const escapeMarkdown = (text: string): string => text.replace(/[<*]/g, '\\$&');
const visibleOptions = (command: Command): Option[] => command.options.filter(({ hidden }) => !hidden);
const optionLine = (option: Option): string =>
  `- \`${option.flags}\`: ${escapeMarkdown(help.optionDescription(option))}`;

const commands = leafCommands(program);
const optionLines = commands.flatMap(visibleOptions).map(optionLine);
const shared = new Set(optionLines.filter((line) => optionLines.filter((each) => each === line).length >= SHARED_BY));

function section(command: Command): string {
  const isShared = (option: Option): boolean => shared.has(optionLine(option));
  const options = visibleOptions(command);
  const sharedNames = options.filter(isShared).map(({ long }) => `\`${long}\``);
  const description = escapeMarkdown(command.description().replace(/^./, (first) => first.toUpperCase()));
  const list = [
    ...command.registeredArguments.map((argument) => {
      const name = argument.name() + (argument.variadic ? '...' : '');
      return `- \`${argument.required ? `<${name}>` : `[${name}]`}\`: ${escapeMarkdown(help.argumentDescription(argument))}`;
    }),
    ...options.filter((option) => !isShared(option)).map(optionLine),
    ...(sharedNames.length > 0 ? [`- Shared: ${sharedNames.join(', ')}`] : []),
  ];
  return `## ${fullName(command)}\n\n${description}.\n\n${list.join('\n')}`.trimEnd();
}

const file = packageFile('docs', 'commands.md');
const sharedSection = `## Shared options\n\n${[...shared].join('\n')}`;
const page = `${[INTRODUCTION, sharedSection, ...commands.map(section)].join('\n\n')}\n`;
if (!process.argv.includes('--check')) writeFile(file, page);
else if (readText(file)?.replaceAll('\r\n', '\n') !== page) {
  console.error('docs/commands.md differs from the help. Run: npm run docs');
  process.exitCode = 1;
}
