import fs from 'node:fs';
import path from 'node:path';
import type { Contender, ReferenceFile } from '../../../core/domain/trial.ts';
import { parseFrontmatter } from '../skills/frontmatter.ts';
import { fillInSkillFolder, listSpellings } from './skill-commands.ts';

/**
 * Every contender loads under this name, so that no real skill's usage count changes and no judge learns which one ran.
 */
export const TRIAL_PLUGIN = 'skill-health-trial';
export const TRIAL_COMMAND = `${TRIAL_PLUGIN}:contender`;

const INLINE_COMMAND = /```!\s([\s\S]*?)```|(?<=^|\s)!`([^`]+)`/g;
const NUMBERED_ARGUMENT = /(?<!\\)\$(?=\d+(?!\w))/g;
/** Claude Code runs these without asking for permission. */
const READ_ONLY_COMMAND =
  /^(git (status|diff|log|show|rev-parse)( [\w .~^-]*)?|git branch( --show-current)?|ls( -\w+)?|pwd|date)$/;

/** The commands that Claude Code would run as it loads this text. */
export function findInlineCommands(text: string): string[] {
  return [...text.matchAll(INLINE_COMMAND)].map(([, block, line]) => (block ?? line ?? '').trim());
}

/**
 * Whether a trial lets an inline command run. A refused command would stop the whole skill from loading, and the
 * commands of a skill that is not installed are never run.
 */
export function mayRunInlineCommand({ installedAs }: Contender, command: string, allowed: readonly string[]): boolean {
  const isPlain = !/[;&|<>$\n]/.test(fillInSkillFolder(command, '.'));
  const named = isPlain && allowed.flatMap(listSpellings).some((start) => `${command} `.startsWith(`${start} `));
  return installedAs !== null && (named || READ_ONLY_COMMAND.test(command));
}

/**
 * Keeps only the argument names from the frontmatter. Other keys could allow more tools, add hooks or change the model.
 */
function sanitizeSkillText(contender: Contender, allowed: readonly string[]): string {
  const { fields, body } = parseFrontmatter(contender.text ?? '');
  const names = [fields.arguments ?? []]
    .flat()
    .join(' ')
    .match(/\w+(-\w+)*/g);
  const defused = body.replace(INLINE_COMMAND, (whole) =>
    mayRunInlineCommand(contender, findInlineCommands(whole)[0] ?? '', allowed)
      ? whole
      : `(run this)\n${whole.replace('!', '')}`,
  );
  // The task is passed as arguments, which would otherwise replace a script's $1 or a price of $2.
  const takesArguments = names !== null || 'argument-hint' in fields || body.includes('$ARGUMENTS');
  const literal = takesArguments ? defused : defused.replace(NUMBERED_ARGUMENT, '\\$&');
  const front = ['description: The method for this task', ...(names ? [`arguments: ${JSON.stringify(names)}`] : [])];
  return `---\n${front.join('\n')}\n---\n${literal}`;
}

export function writeReferenceFiles(folder: string, files: readonly ReferenceFile[]): void {
  for (const file of files) {
    const target = path.join(folder, file.path);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, Buffer.from(file.base64, 'base64'), { mode: file.executable ? 0o755 : 0o644 });
  }
}

export function trialSkillFolder(scratch: string): string {
  return path.join(scratch, 'plugin', 'skills', 'contender');
}

/** Makes a plugin that holds this contender alone, and returns its folder. */
export function writeTrialPlugin(scratch: string, contender: Contender, allowed: readonly string[]): string {
  const skill = trialSkillFolder(scratch);
  const plugin = path.join(skill, '../..');
  for (const folder of [skill, path.join(plugin, '.claude-plugin')]) fs.mkdirSync(folder, { recursive: true });
  writeReferenceFiles(skill, contender.files);
  fs.writeFileSync(path.join(plugin, '.claude-plugin', 'plugin.json'), JSON.stringify({ name: TRIAL_PLUGIN }));
  fs.writeFileSync(path.join(skill, 'SKILL.md'), sanitizeSkillText(contender, allowed));
  return plugin;
}
