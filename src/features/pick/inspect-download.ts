import fs from 'node:fs';
import path from 'node:path';
import { findInlineCommands } from '../../agents/claude/headless/trial-plugin.ts';
import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { readDecodedText } from '../../core/system/read-text.ts';
import { parseSkill } from '../../engine/catalog/parse-skill.ts';
import type { DownloadInspection } from './pick.ts';

const SCRIPT = /\.(sh|bash|zsh|ps1|bat|cmd|exe|py|rb|pl|[cm]?[jt]s)$/i;
/** Invisible to a reader and read by a model: tag letters, and zero-width and direction marks. */
const INVISIBLE_CHARACTERS = /[\u{e0000}-\u{e007f}\u200b\u2060\u202a-\u202e\u2066-\u2069]/gu;

/** Reads a downloaded skill's folder, and points out what in it can act on the person's machine. */
export function inspectDownloadedSkill(folder: string): DownloadInspection {
  const file = readDecodedText(path.join(folder, 'SKILL.md'));
  if (file === null) throw new UserError(`${folder} has no SKILL.md any more.`, 'Start again with: pick --new');
  const { text } = file;
  const { fields, source } = parseFrontmatter(text);
  const { defect } = parseSkill(file).fields;
  const files = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name !== 'SKILL.md' && fs.lstatSync(path.join(folder, name)).isFile())
    .sort();
  const scripts = files.filter((name) => SCRIPT.test(name));
  const commands = findInlineCommands(text).map((command) => command.replace(/\s*\n\s*/g, '; '));
  const hidden = text.match(INVISIBLE_CHARACTERS) ?? [];
  const cautions = [
    commands.length > 0 && `Once installed, it runs shell commands whenever it loads: ${commands.join(', ')}`,
    fields.hooks !== undefined && 'Once installed, it registers hooks, which run shell commands.',
    fields['allowed-tools'] !== undefined &&
      `Once installed, it uses these tools without asking: ${[fields['allowed-tools']].flat().join(', ')}`,
    scripts.length > 0 && `It comes with ${pluralize(scripts.length, 'script')}, not shown here.`,
    hidden.length > 0 && `It holds ${pluralize(hidden.length, 'invisible character')}, which a model reads.`,
    defect !== null && `Claude Code would misread it: ${defect}.`,
    source === null && defect === null && 'It has no frontmatter.',
  ].filter((caution) => caution !== false);
  return { text: text.replace(INVISIBLE_CHARACTERS, '\ufffd'), files, cautions };
}
