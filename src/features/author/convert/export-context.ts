import path from 'node:path';
import type { NamedSkill } from '../../../core/domain/skill.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { readDecodedText } from '../../../core/system/read-text.ts';
import { parseSkill } from '../../../engine/catalog/parse-skill.ts';
import { findCheckout } from '../../../engine/trials/checkout.ts';
import type { ExportContext } from './case-start.ts';

export async function loadExportContext(paths: Paths, { name, folder }: NamedSkill): Promise<ExportContext> {
  const decoded = folder === null ? null : readDecodedText(path.join(folder, 'SKILL.md'));
  const fields = decoded && parseSkill(decoded).fields;
  // The folder is loaded as a plugin. Without its prefix, a built-in command such as /release-notes would run instead.
  const plugin = folder && path.basename(folder);
  const command = plugin === null ? name : `${plugin}:${fields?.title ?? plugin}`;
  const canBeTyped = fields?.userInvocable !== false && /^[\w:-]+$/.test(command);
  return { command: canBeTyped ? command : null, skillFolder: folder, checkout: await findCheckout(paths, paths.cwd) };
}
