import path from 'node:path';
import { asRecord, asText, type Json } from '../../../core/base/json.ts';
import { withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import type { ParsedAttempt } from '../../transcript-format.ts';

/** The skill that a tool call asks for, in any version's shape. Null for other tools. */
export function parseSkillCall(tool: string, input: Json): { name: string; args: string } | null {
  if (tool !== 'Skill' && tool !== 'SlashCommand') return null;
  const { skill, command, args } = asRecord(input);
  const asked = (asText(skill) ?? asText(command) ?? '').trim().replace(/^\//, '');
  const [name = '', rest = ''] = tool === 'SlashCommand' ? asked.split(/\s+([\s\S]*)/) : [asked];
  return name === '' ? null : { name, args: (asText(args) ?? rest).trim() };
}

/** A skill that forks leaves only this in the main transcript: a prompt that reads `/name args`. */
export function parsePlainCommand(prompt: string): { name: string; args: string } | null {
  const [, name, args = ''] = /^\/([^\s/]{1,200})(?:\s+([\s\S]*))?$/.exec(prompt) ?? [];
  return name ? { name, args: args.trim() } : null;
}

/** Whether a failed call was refused, as opposed to breaking while the skill loaded. */
export function isRefusal(output: string): boolean {
  return /Unknown (skill|slash command)|disable-model-invocation|not a prompt-based|doesn't want to proceed|^Execute skill:|blocked by|is disabled|interrupted by user|Sibling tool call|permission to use Skill|InputValidationError/i.test(
    output,
  );
}

/** A second load in one session gives this in place of the body. */
export function isRepeatNotice(text: string): boolean {
  return text.length < 1000 && /^\(?(Skill|Re-invocation).{1,300}already loaded/.test(text);
}

/** A second load whose text differs, as it does with other arguments, gives this line and then the body. */
export function isReloadNotice(text: string): boolean {
  return text.length < 1000 && /^\(Re-invocation of \/.*\)\s*$/.test(text) && !isRepeatNotice(text);
}

/** Splits off the first line of a loaded body, which names the skill's folder. Legacy commands have no such line. */
export function splitLoadedBody(body: string): { folder: string | null; text: string } {
  const [line, folder] = /^Base directory for this skill: (.+)\r?\n?/.exec(body) ?? [];
  return { folder: folder?.trim() ?? null, text: body.slice(line?.length ?? 0) };
}

/**
 * The canonical name of a skill that is not installed, as far as a transcript tells. The model may call one by its
 * frontmatter name, or without its plugin's prefix.
 */
export function inferSkillName(attempt: Pick<ParsedAttempt, 'called' | 'folder' | 'attributed'>): string {
  const { called, folder, attributed } = attempt;
  const place = folder?.replaceAll('\\', '/') ?? '';
  const leaf = /\/skills\/[^/]+\/?$/.test(place) ? path.posix.basename(place) : withoutPluginPrefix(called);
  if (attributed !== null && withoutPluginPrefix(attributed) === leaf) return attributed;
  const plugin = /\/plugins\/cache\/[^/]+\/([^/]+)\//.exec(place)?.[1];
  if (called.includes(':')) return called.slice(0, called.lastIndexOf(':') + 1) + leaf;
  return plugin ? `${plugin}:${leaf}` : leaf;
}

/** The cabinet member that a sub-agent runs as: by its type, or because its prompt sends it to one member's skill. */
export function findCabinetMember(agentType: string | null, prompt: string): string | null {
  if (agentType !== null && withoutPluginPrefix(agentType).startsWith('cabinet-')) return agentType;
  const named = new Set(Array.from(prompt.matchAll(/\b(cabinet-[\w-]{1,64})\/SKILL\.md/g), (match) => match[1]));
  return named.size === 1 ? ([...named][0] ?? null) : null;
}
