// Writes docs/commands.md from the help of every command. With --check it only says whether the page is current.
import type { Command } from 'commander';
import { buildProgram } from '../src/cli/program.ts';
import { packageFile } from '../src/core/system/package-file.ts';
import { readText } from '../src/core/system/read-text.ts';
import { writeFile } from '../src/core/system/write-file.ts';

const INTRODUCTION = `# Commands

This page is made from the help by \`npm run docs\`.

\`skill-usage\` is \`skill-health usage\`, and \`assess\` is \`skill-health assess\`. Results go to stdout, progress and
warnings to stderr.

- Exit 0: it ran, whatever it found.
- Exit 1: a gate that you asked for, such as \`--strict\`, failed.
- Exit 2: it could not run. The message gives the cause and the next step.`;

function helpOf(command: Command): string {
  const written: string[] = [];
  command.configureOutput({
    writeOut: (text) => void written.push(text),
    getOutHelpWidth: () => 110,
    getOutHasColors: () => false,
  });
  command.outputHelp();
  return written.join('').trimEnd();
}

function sections(command: Command, words: readonly string[]): string[] {
  const heading = `${words.length > 1 ? '###' : '##'} ${words.join(' ') || command.name()}`;
  const below = command.commands.flatMap((inner) => sections(inner, [...words, inner.name()]));
  return [`${heading}\n\n\`\`\`text\n${helpOf(command)}\n\`\`\``, ...below];
}

const file = packageFile('docs', 'commands.md');
const page = `${[INTRODUCTION, ...sections(await buildProgram('help'), [])].join('\n\n')}\n`;
if (!process.argv.includes('--check')) writeFile(file, page);
else if (readText(file)?.replaceAll('\r\n', '\n') !== page) {
  console.error('docs/commands.md differs from the help. Run: npm run docs');
  process.exitCode = 1;
}
