import path from 'node:path';
import { pluralize, shellQuote } from '../../../core/base/strings.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { colorize, displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import type { ConversionResult } from '../convert/conversion.ts';
import type { PackResult } from '../pack/pack.ts';

const MAX_IDS = 6;

interface NewSkill {
  readonly name: string;
  readonly shape: string;
  readonly folder: string;
  readonly files: readonly string[];
}

function section(terminal: Terminal, title: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const lines = items.map((item) => wrapText(terminal, toSingleLine(item), '  ', '    '));
  return ['', colorize(terminal, 'bold', title), ...lines];
}

export function renderScaffold(terminal: Terminal, skill: NewSkill, described: boolean): string {
  const { name, shape, folder, files } = skill;
  const advice = 'Replace the <parts in angle brackets>, and make the suite say what a good run does.';
  const description = described ? '' : ' Then write its description, which alone decides when it loads.';
  return [
    `Made ${name}, a ${shape} skill, in ${displayPath(terminal, folder)}`,
    ...files.map((file) => `  ${path.relative(folder, file)}`),
    '',
    wrapText(terminal, advice + description),
    `Check it with: skill-health lint ${toSingleLine(shellQuote(folder))}`,
  ].join('\n');
}

export function renderPacked(terminal: Terminal, { skill, file, bytes, files, leftOut, warnings }: PackResult): string {
  const size = `${pluralize(files.length, 'file')}, ${Math.ceil(bytes / 1024)} KB`;
  const reasons = leftOut.map((each) => `${each.path}: ${each.reason}.${each.mentioned ? ' SKILL.md names it.' : ''}`);
  return [
    `Packed ${toSingleLine(skill)} (${size}) as ${displayPath(terminal, file)}`,
    ...section(terminal, 'Left out', reasons),
    ...section(terminal, 'Lint warns', warnings),
  ].join('\n');
}

/** `done` is "Imported" or "Exported". `next` ends with the command to run, which is not wrapped. */
export function renderConversion(
  terminal: Terminal,
  done: string,
  converted: ConversionResult,
  place: string,
  next: readonly string[],
): string {
  const { formats, tasks, triggers, losses } = converted;
  const lost = losses.map(({ message, ids }) => {
    const more = ids.length > MAX_IDS ? ` and ${ids.length - MAX_IDS} more` : '';
    return ids.length > 0 ? `${message} (${ids.slice(0, MAX_IDS).join(', ')}${more})` : message;
  });
  return [
    `${done} ${pluralize(tasks, 'task')} and ${pluralize(triggers, 'trigger prompt')} (${formats.join(', ')}) to ${displayPath(terminal, place)}`,
    ...section(terminal, 'Not carried over as it was', lost),
    ...(next.length > 0
      ? ['', ...next.slice(0, -1).map((line) => wrapText(terminal, line)), toSingleLine(next.at(-1) ?? '')]
      : []),
  ].join('\n');
}

/** How to run exported cases with `claude plugin eval`. */
export function describeHowToRunEvals(skillFolder: string | null, folder: string, flags: readonly string[]): string[] {
  if (skillFolder === null || !isWithin(skillFolder, folder)) {
    return [
      '`claude plugin eval` reads cases only below a skill or plugin. Move the folder there as evals/.',
      ...(flags.length > 0 ? [`Then run it with: ${flags.map(shellQuote).join(' ')}`] : []),
    ];
  }
  const below = path.relative(skillFolder, folder);
  const command = ['claude', 'plugin', 'eval', skillFolder, '--no-publish'];
  if (below !== 'evals') command.push('--eval-dir', below);
  return [`Run them with: ${[...command, ...flags].map(shellQuote).join(' ')}`];
}
