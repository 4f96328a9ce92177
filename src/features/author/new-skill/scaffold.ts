import path from 'node:path';
import { stringify } from 'yaml';
import { UserError } from '../../../core/base/user-error.ts';
import { createFiles, refuseExisting } from '../../../core/system/create-files.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { formatSuiteYaml } from '../../../engine/catalog/format-suite.ts';
import { withSuiteSchema } from '../../../engine/catalog/schema-files.ts';
import { computeLintScore, type LintDiagnostic, MAX_LINT_SCORE } from '../../lint/diagnostics.ts';
import { lintText } from '../../lint/lint-skill.ts';
import { COMMON_ASSERTIONS, type ShapeName, SKILL_SHAPES, TRIGGERS_EXAMPLE } from './shapes.ts';

const NAME_TAKEN_HINT = 'Choose another name, or another place with --dir.';

export interface NewSkillSpec {
  readonly name: string;
  readonly shape: ShapeName;
  /** Without one, the skill loads only when it is asked for by name. */
  readonly description?: string;
}

function buildSkillText({ name, shape, description }: NewSkillSpec): string {
  const words = name.replaceAll('-', ' ');
  const placeholder = `A draft of the ${words} skill. Use when the user asks for it by name. Do not use for anything else.`;
  const fields = { name, description: description?.replace(/\s+/g, ' ').trim() ?? placeholder };
  return `---\n${stringify(fields, { lineWidth: 0 })}---\n\n# ${words.charAt(0).toUpperCase()}${words.slice(1)}\n\n${SKILL_SHAPES[shape].body}`;
}

/** Throws if `lint` would object to the name or the description. */
export async function validateNewSkill(spec: NewSkillSpec): Promise<void> {
  const { findings } = await lintText(buildSkillText(spec), { name: spec.name, folder: null });
  const isBlocking = (finding: LintDiagnostic): boolean =>
    finding.severity !== 'note' || finding.rule === 'angle-brackets' || computeLintScore([finding]) < MAX_LINT_SCORE;
  const fault = findings.find(isBlocking);
  if (fault) throw new UserError(`The skill was not made. ${fault.message}`, fault.fix);
}

/** The folder for a new skill of this name. Throws if the name is invalid or the folder exists. */
export async function requireUnusedSkillFolder(parent: string, name: string): Promise<string> {
  await validateNewSkill({ name, shape: 'workflow' });
  const folder = path.join(parent, name);
  refuseExisting(folder, NAME_TAKEN_HINT);
  return folder;
}

/** Creates the skill's files and returns their paths. */
export async function scaffoldSkill(paths: Paths, folder: string, spec: NewSkillSpec): Promise<string[]> {
  await validateNewSkill(spec);
  const { category, assertions, files } = SKILL_SHAPES[spec.shape];
  const triggers = { should: [], shouldNot: [] };
  const suite = {
    category,
    turns: 'auto' as const,
    assertions: [...assertions, ...COMMON_ASSERTIONS],
    tasks: [],
    triggers,
  };
  const suiteYaml = formatSuiteYaml(suite, {
    heading: [
      `What a good run of ${spec.name} does. Change it along with SKILL.md.`,
      'Code grades an assertion that has a check, for free. The judge grades the others.',
    ],
    footer: TRIGGERS_EXAMPLE,
  });
  const suiteFile = withSuiteSchema(paths, path.join(folder, 'assertions.yaml'), suiteYaml);
  const all = Object.entries({ 'SKILL.md': buildSkillText(spec), ...files, 'assertions.yaml': suiteFile });
  const made = all.map(([file, data]) => ({ path: path.join(folder, file), data }));
  createFiles(made, NAME_TAKEN_HINT);
  return made.map((file) => file.path);
}
