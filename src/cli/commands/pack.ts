import path from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../core/base/user-error.ts';
import { packSkill } from '../../features/author/pack/pack.ts';
import { renderPacked } from '../../features/author/view/written-files.ts';
import { paths, terminal } from '../environment.ts';
import { findSkillOrFolder } from '../steps/find-skill.ts';
import { print, printJson } from '../terminal/output.ts';

interface Flags {
  readonly output?: string;
  readonly withSuite?: boolean;
  readonly force?: boolean;
  readonly json?: boolean;
}

async function run(typed: string, { output = '.', withSuite = false, force = false, json }: Flags): Promise<void> {
  const { name, folder } = await findSkillOrFolder(typed);
  if (folder === null) {
    throw new UserError(
      `${name} is a legacy command, which has no folder to pack.`,
      'Put its text in NAME/SKILL.md, and give that folder.',
    );
  }
  const place = path.resolve(paths.cwd, output) + (/[/\\]$/.test(output) ? path.sep : '');
  const packed = await packSkill(folder, { output: place, withSuite, replace: force });
  if (json) printJson(packed);
  else print(renderPacked(terminal, packed));
}

export function define(command: Command): void {
  command
    .description('validate a skill and pack it as a .skill archive, without its logs or secrets')
    .argument('<skill>', "an installed skill's name, or a skill's folder")
    .option('--output <path>', 'the archive, or a folder for it (default: the current folder)')
    .option('--with-suite', 'also pack assertions.yaml and evals/')
    .option('--force', 'replace an archive that exists')
    .option('--json', 'print the result as JSON')
    .action(run);
}
