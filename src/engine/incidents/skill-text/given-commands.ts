import { getOrCreate } from '../../../core/base/maps.ts';
import { type ShellCommand, splitCommands } from '../../../core/text/split-commands.ts';
import type { ReceivedSkill } from '../detector.ts';
import { FORBIDS, MAX_PROSE_LINE } from './wording.ts';

/** A command that a skill's text gives. */
export interface GivenCommand extends ShellCommand {
  /** The lines of the text that it spans, trimmed. */
  readonly lines: readonly string[];
  readonly fenced: boolean;
}

const FENCED = /^[ \t>]*(`{3,}|~{3,})[ \t]*([^\s`]*)[^\n`]*\n([\s\S]*?)^[ \t>]*\1/gm;
const SHELL_LANGUAGE =
  /^(|!|(ba|z|fi)?sh|shell\w*|console|terminal|powershell|pwsh|ps1?|cmd|bat(ch)?|te?xt|markdown|md)$/i;
/** Outside code, a command is known by its flag or its script, or by a program that is no word of any language. */
const BARE_COMMAND =
  /\b(?:git|gh|npm|npx|pnpm|python3?|uv|docker|kubectl|curl) [ -~]+|^[\s*>$-]*[\w./-]+ (?:[\w-]+ ){0,2}--?[a-z][ -~]*$/;

function readBlock(code: string): GivenCommand[] {
  return splitCommands(code).flatMap((command) => {
    const end = code.indexOf('\n', command.offset + command.text.length);
    const text = code.slice(code.lastIndexOf('\n', command.offset) + 1, end < 0 ? undefined : end);
    const lines = text.split('\n').map((line) => line.trim());
    return /[❌🚫]/u.test(text) ? [] : { ...command, lines, fenced: true };
  });
}

function readProse(line: string): GivenCommand[] {
  return line.split(/(?<=[.!]\s|。)(?=[^`]*(?:`[^`]*`[^`]*)*$)/).flatMap((sentence) => {
    if (FORBIDS.test(sentence.replace(/`[^`]*`/g, ''))) return [];
    const spans = sentence.match(/`[^`]+`/g)?.map((span) => span.slice(1, -1).replaceAll('\\|', '|'));
    const code = spans ?? BARE_COMMAND.exec(sentence)?.map((text) => text.replace(/^[\s*>$-]+|[.\s]+$/g, '')) ?? [];
    return code.flatMap(splitCommands).map((command) => ({ ...command, lines: [line.trim()], fenced: false }));
  });
}

function readCommands(text: string): GivenCommand[] {
  const blocks: GivenCommand[] = [];
  const prose = text.replace(FENCED, (_block, _fence, language: string, code: string, offset: number) => {
    const leadIn =
      text
        .slice(Math.max(0, offset - MAX_PROSE_LINE), offset)
        .trimEnd()
        .split(/\n|[.。] /)
        .at(-1) ?? '';
    if (!SHELL_LANGUAGE.test(language) || FORBIDS.test(leadIn)) return '';
    blocks.push(...readBlock(code));
    // A block with no shell named may hold a prompt for a sub-agent.
    return /^(|te?xt|markdown|md)$/.test(language) ? code : '';
  });
  const lines = prose.split('\n').filter((line) => line.length <= MAX_PROSE_LINE);
  return [...blocks, ...lines.flatMap(readProse)];
}

const cache = new WeakMap<ReceivedSkill, GivenCommand[]>();

/** Those in code blocks come first. Commands that the text forbids are left out. */
export function listGivenCommands(skill: ReceivedSkill): readonly GivenCommand[] {
  return getOrCreate(cache, skill, () => readCommands(skill.text));
}
