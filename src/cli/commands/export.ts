import path from 'node:path';
import { type Command, Option } from 'commander';
import { UserError } from '../../core/base/user-error.ts';
import { shellWord } from '../../core/base/wording.ts';
import { isWithin } from '../../core/system/paths.ts';
import { findSuite } from '../../engine/catalog/find-suite.ts';
import { EVAL_FORMATS, type EvalFormat } from '../../features/author/authoring.ts';
import { exportSuite, gatedTools, LAYOUTS, type Layout } from '../../features/author/convert/export.ts';
import { renderConverted } from '../../features/author/view/authoring.ts';
import { paths, terminal } from '../environment.ts';
import { print, printJson } from '../output.ts';
import { findSkillOrFolder } from '../skill-or-folder.ts';
import { addSuiteFlags, type SuiteFlags } from '../suite-flags.ts';

interface Flags extends SuiteFlags {
  readonly format: EvalFormat;
  readonly layout?: Layout;
  readonly output?: string;
  readonly json?: boolean;
}

function describeHowToRun(skillFolder: string | null, folder: string, tools: readonly string[]): string[] {
  if (skillFolder === null || !isWithin(skillFolder, folder)) {
    return ['`claude plugin eval` reads cases only below a skill or plugin. Move the folder there as evals/.'];
  }
  const below = path.relative(skillFolder, folder);
  const flags = [
    ...(below === 'evals' ? [] : ['--eval-dir', below]),
    ...(tools.length > 0 ? ['--allow-tools', ...tools] : []),
  ];
  const needsSandbox = tools.some((tool) => tool.startsWith('Bash'));
  return [
    ...(needsSandbox
      ? ["With a command allowed, every case needs Claude Code's sandbox: on Linux, bubblewrap and socat."]
      : []),
    `Run them with: ${['claude', 'plugin', 'eval', skillFolder, '--no-publish', ...flags].map(shellWord).join(' ')}`,
  ];
}

async function run(typed: string, { format, layout, suite: suiteFile, output, json }: Flags): Promise<void> {
  if (layout && format !== 'plugin-eval') throw new UserError('--layout is only for plugin-eval.', 'Leave it out.');
  const skill = await findSkillOrFolder(typed);
  const { suite, origin } = findSuite(paths, skill, suiteFile);
  if (origin === 'general') {
    throw new UserError(
      `${skill.name} has no suite to export.`,
      `Write one with: skill-health draft ${shellWord(skill.name)}`,
    );
  }
  const folder = path.resolve(paths.cwd, output ?? path.join((skill.editable && skill.folder) || '.', 'evals'));
  const converted = exportSuite(skill.name, suite, format, layout ?? 'markdown', folder);
  const next = format === 'plugin-eval' ? describeHowToRun(skill.folder, folder, gatedTools(suite.tasks)) : [];
  if (json) printJson(converted);
  else print(renderConverted(terminal, 'Exported', converted, folder, next));
}

export function define(command: Command): void {
  command
    .description("write a skill's suite as evals for skill-creator, agentskills.io or claude plugin eval")
    .argument('<skill>', "a skill's name or folder")
    .addOption(new Option('--format <format>', 'the format to write').choices(EVAL_FORMATS).makeOptionMandatory())
    .addOption(
      new Option('--layout <layout>', 'for plugin-eval: prompt.md with graders/ (default), or case.yaml').choices(
        LAYOUTS,
      ),
    );
  addSuiteFlags(command, "the suite to export (default: the skill's own)")
    .option('--output <folder>', "where to write (default: evals/ in the skill's folder if that is yours, else here)")
    .option('--json', 'print the result as JSON')
    .action(run);
}
