import path from 'node:path';
import { type Command, Option } from 'commander';
import { shellQuote } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { findSuite } from '../../engine/catalog/find-suite.ts';
import { EVAL_FORMATS, type EvalFormat } from '../../features/author/convert/conversion.ts';
import { exportSuite } from '../../features/author/convert/export.ts';
import { loadExportContext } from '../../features/author/convert/export-context.ts';
import { CASE_LAYOUTS, type CaseLayout } from '../../features/author/convert/write-cases.ts';
import { describeHowToRunEvals, renderConversion } from '../../features/author/view/written-files.ts';
import { paths, terminal } from '../environment.ts';
import { addSuiteFlags, type SuiteFlags } from '../flags/suite.ts';
import { findSkillOrFolder } from '../steps/find-skill.ts';
import { print, printJson } from '../terminal/output.ts';

interface Flags extends SuiteFlags {
  readonly format: EvalFormat;
  readonly layout?: CaseLayout;
  readonly output?: string;
  readonly json?: boolean;
}

async function run(typed: string, { format, layout, suite: suiteFile, output, json }: Flags): Promise<void> {
  if (layout && format !== 'plugin-eval') throw new UserError('--layout is only for plugin-eval.', 'Leave it out.');
  const skill = await findSkillOrFolder(typed);
  const { suite, origin } = findSuite(paths, skill, suiteFile);
  if (origin === 'general') {
    throw new UserError(
      `${skill.name} has no suite to export.`,
      `Write one with: skill-health draft ${shellQuote(skill.name)}`,
    );
  }
  const folder = path.resolve(paths.cwd, output ?? path.join((skill.editable && skill.folder) || '.', 'evals'));
  const context = await loadExportContext(paths, skill);
  const converted = exportSuite(skill.name, suite, { ...context, format, layout: layout ?? 'markdown', folder });
  const next = format === 'plugin-eval' ? describeHowToRunEvals(skill.folder, folder, converted.evalFlags) : [];
  if (json) printJson(converted);
  else print(renderConversion(terminal, 'Exported', converted, folder, next));
}

export function define(command: Command): void {
  command
    .description("write a skill's suite as evals for skill-creator, agentskills.io or claude plugin eval")
    .argument('<skill>', "a skill's name or folder")
    .addOption(new Option('--format <format>', 'the format to write').choices(EVAL_FORMATS).makeOptionMandatory())
    .addOption(
      new Option('--layout <layout>', 'for plugin-eval: prompt.md with graders/ (default), or case.yaml').choices(
        CASE_LAYOUTS,
      ),
    );
  addSuiteFlags(command, "the suite to export (default: the skill's own)")
    .option('--output <folder>', "where to write (default: evals/ in the skill's folder if that is yours, else here)")
    .option('--json', 'print the result as JSON')
    .action(run);
}
