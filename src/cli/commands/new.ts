import path from 'node:path';
import { type Command, Option } from 'commander';
import { describeUserError, UserError } from '../../core/base/user-error.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import {
  type NewSkillSpec,
  requireUnusedSkillFolder,
  scaffoldSkill,
  validateNewSkill,
} from '../../features/author/new-skill/scaffold.ts';
import { SHAPE_NAMES, type ShapeName, SKILL_SHAPES } from '../../features/author/new-skill/shapes.ts';
import { renderScaffold } from '../../features/author/view/written-files.ts';
import { paths, terminal } from '../environment.ts';
import { ask, canAsk } from '../terminal/ask.ts';
import { note, print, printJson, warn } from '../terminal/output.ts';

interface Flags {
  readonly shape?: ShapeName;
  readonly description?: string;
  readonly project?: boolean;
  readonly dir?: string;
  readonly json?: boolean;
}

const MENU = SHAPE_NAMES.map((name, index) => `  ${index + 1}  ${name.padEnd(10)} ${SKILL_SHAPES[name].suits}`).join(
  '\n',
);

async function askShape(): Promise<ShapeName> {
  if (!canAsk()) throw new UserError("Choose the skill's shape first.", `Add --shape with the name of one:\n${MENU}`);
  note(`A skill's shape is the hardest thing to change later.\n${MENU}`);
  for (;;) {
    const answer = (await ask(`Which shape? [1-${SHAPE_NAMES.length}]`)).toLowerCase();
    const shape = SHAPE_NAMES.find((name, index) => answer === name || answer === `${index + 1}`);
    if (shape) return shape;
  }
}

async function askDescription(spec: NewSkillSpec): Promise<string | undefined> {
  note('The description alone decides when it loads: "Does X. Use when Y. Do not use for Z."');
  for (;;) {
    const description = (await ask('Description (Enter to write it later):')) || undefined;
    try {
      await validateNewSkill({ ...spec, description });
      return description;
    } catch (error) {
      warn(describeUserError(error));
    }
  }
}

async function run(name: string, flags: Flags): Promise<void> {
  const usual = flags.project ? path.join(paths.cwd, '.claude', 'skills') : path.join(paths.claude, 'skills');
  const folder = await requireUnusedSkillFolder(path.resolve(paths.cwd, flags.dir ?? usual), name);
  const shape = flags.shape ?? (await askShape());
  const description = flags.description ?? (flags.shape ? undefined : await askDescription({ name, shape }));
  const { skills } = await listSkills({ paths, now: Date.now, store: null }, [paths.cwd]);
  const namesake = flags.dir === undefined && skills.find((skill) => skill.name === name);
  if (namesake) {
    throw new UserError(
      `${namesake.path} already has the name ${name}, and one would hide the other.`,
      'Choose another name.',
    );
  }
  const made = { name, shape, folder, files: await scaffoldSkill(paths, folder, { name, shape, description }) };
  if (flags.json) printJson(made);
  else print(renderScaffold(terminal, made, description !== undefined));
}

export function define(command: Command): void {
  command
    .description('start a skill that passes lint, with a suite')
    .argument('<name>', 'lower-case words joined by hyphens')
    .addOption(new Option('--shape <shape>', 'how it is built (asked at a terminal)').choices(SHAPE_NAMES))
    .option('--description <text>', 'what it does and when to use it')
    .addOption(new Option('--project', "make it in this folder's .claude/skills, not among your own").conflicts('dir'))
    .option('--dir <folder>', 'make it in this folder')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', `\nShapes:\n${MENU}`)
    .action(run);
}
