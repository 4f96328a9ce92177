import path from 'node:path';
import type { Command } from 'commander';
import { shellQuote } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import type { NamedSkill } from '../../core/domain/skill.ts';
import { createFiles } from '../../core/system/create-files.ts';
import { formatSuiteYaml } from '../../engine/catalog/format-suite.ts';
import { withSuiteSchema } from '../../engine/catalog/schema-files.ts';
import { unpackIfArchive } from '../../engine/catalog/skill-archive.ts';
import { findEnclosingSkillFolder, importEvals } from '../../features/author/convert/import.ts';
import { withFilesFrom } from '../../features/author/convert/input-files.ts';
import { chooseNewSuitePath, SUITE_EXISTS_HINT } from '../../features/author/new-suite-path.ts';
import { renderConversion } from '../../features/author/view/written-files.ts';
import { paths, terminal } from '../environment.ts';
import { findSkillOrFolder } from '../steps/find-skill.ts';
import { print, printJson } from '../terminal/output.ts';

interface Flags {
  readonly skill?: string;
  readonly output?: string;
  readonly print?: boolean;
  readonly confirmed?: boolean;
  readonly json?: boolean;
}

const NAME_SKILL_HINT = 'Name the skill with --skill, or the new file with --output.';

/** The skill that the files name, when nothing else says whose suite this is. */
async function findSkillNamedInFiles(name: string | null): Promise<NamedSkill> {
  if (name === null) throw new UserError('The files do not say which skill they are for.', NAME_SKILL_HINT);
  // A name from a file is never taken for a path.
  const found = /^[\w:-]+$/.test(name) ? await findSkillOrFolder(name).catch(() => null) : null;
  if (found) return found;
  throw new UserError(`The files are for "${name}", and no one skill of that name is installed.`, NAME_SKILL_HINT);
}

async function run(typed: readonly string[], flags: Flags): Promise<void> {
  const sources = typed.map((source) => unpackIfArchive(paths, path.resolve(paths.cwd, source)));
  const meant = flags.skill ?? findEnclosingSkillFolder(sources[0] ?? '');
  const skill = meant === null ? null : await findSkillOrFolder(meant);
  const { confirmed = false, output } = flags;
  const imported = importEvals(sources, skill && withoutPluginPrefix(skill.name), confirmed);
  const { suite, formats, losses, skill: named } = imported;
  const file = await chooseNewSuitePath(paths, flags, () => skill ?? findSkillNamedInFiles(named));
  const text = formatSuiteYaml(withFilesFrom(file ? path.dirname(file) : (skill?.folder ?? paths.cwd), suite), {
    heading: [`Imported by skill-health from ${formats.join(' and ')}.`],
    sections: {
      assertions: ['Every task asked for these, so they also grade real runs.'],
      tasks: confirmed ? [] : ['Battles run only confirmed tasks. Read each, and then set "confirmed: true".'],
    },
    footer: losses.map(
      ({ message, ids }) => `Not as it was: ${message}${ids.length > 0 ? ` (${ids.join(', ')})` : ''}.`,
    ),
  });
  if (file) createFiles([{ path: file, data: withSuiteSchema(paths, file, text) }], SUITE_EXISTS_HINT);
  const triggers = suite.triggers.should.length + suite.triggers.shouldNot.length;
  const converted = { formats, tasks: suite.tasks.length, triggers, files: file ? [file] : [], losses };
  if (flags.json) return printJson({ ...converted, text });
  if (!file) return print(text);
  const name = shellQuote(skill?.name ?? named ?? 'SKILL');
  const next = [
    suite.assertions.length === 0 &&
      !output &&
      `It has no assertions for real runs. \`skill-health draft ${name} --print\` proposes some.`,
    suite.tasks.length > 0 && !confirmed && 'No task is confirmed yet. Read each, and set "confirmed: true".',
    `Then run: skill-health ${suite.tasks.length > 0 ? `battle ${name} --tasks ${shellQuote(file)}` : `triggers ${name}${output ? ` --assertions ${shellQuote(file)}` : ''}`}`,
  ];
  const advice = next.filter((line) => typeof line === 'string');
  print(renderConversion(terminal, 'Imported', converted, file, advice));
}

export function define(command: Command): void {
  command
    .description('make a suite from the evals of skill-creator, agentskills.io or claude plugin eval')
    .argument('<source...>', 'an evals.json, a trigger set, a case, or a folder that holds them')
    .option('--skill <skill>', 'whose suite it is, by name or folder (default: taken from the files or their folder)')
    .option('--output <file>', 'write the suite here')
    .option('--print', 'print the suite and write no file')
    .option('--confirmed', 'you have read the tasks, and battles may run them')
    .option('--json', 'print the result as JSON')
    .action(run);
}
