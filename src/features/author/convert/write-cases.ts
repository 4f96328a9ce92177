import { stringify } from 'yaml';
import { READING_TOOLS, SKILL_TOOL } from '../../../agents/claude/eval-tools.ts';
import { escapeLeadingCommand } from '../../../agents/claude/headless/launch.ts';
import { escapeRegExp } from '../../../core/base/pattern.ts';
import type { Suite } from '../../../core/domain/suite.ts';
import type { NewFile } from '../../../core/system/create-files.ts';
import { createIdGenerator } from '../unique-ids.ts';
import { buildScaffold, type ExportContext, SCAFFOLD_FILE } from './case-start.ts';
import { listGrants } from './case-tools.ts';
import type { ReportLoss } from './conversion.ts';
import { assertionToGraders, type PluginEvalGrader } from './write-graders.ts';

export const CASE_LAYOUTS = ['markdown', 'yaml'] as const;
export type CaseLayout = (typeof CASE_LAYOUTS)[number];

/** The defaults of `claude plugin eval`, 10 turns and 5 minutes, are too short for many real tasks. */
const TASK_LIMITS = { max_turns: 50, timeout_seconds: 900 };

export interface EvalCase {
  readonly name: string;
  readonly prompt: string;
  readonly expected?: string;
  readonly execution: object;
  /** The tools to pass to --allow-tools. */
  readonly grants: readonly string[];
  /** The scaffold script and its inputs, with paths from the case's folder. */
  readonly scaffold: readonly NewFile[];
  /** `about` is the assertion's text. */
  readonly graders: readonly { readonly name: string; readonly about: string; readonly fields: PluginEvalGrader }[];
}

export function buildCases(
  skill: string,
  suite: Suite,
  context: ExportContext,
  folder: string,
  lose: ReportLoss,
): { ofTasks: EvalCase[]; ofTriggers: EvalCase[] } {
  const newName = createIdGenerator(['results', 'mocks', 'files']);
  const ofTasks = suite.tasks.flatMap((task): EvalCase[] => {
    const newGraderName = createIdGenerator();
    const assertions = [...suite.assertions, ...task.assertions];
    const graders = assertions.flatMap((each) =>
      assertionToGraders(each, lose).map((fields) => ({ name: newGraderName(each.id), about: each.text, fields })),
    );
    const expected = task.truth.join('\n') || undefined;
    if (expected) lose('Truth became expected_outcome, which graders do not read', task.id);
    if (graders.length === 0) {
      lose('A case needs a grader, so a task with none was dropped', task.id);
      return [];
    }
    if (task.followUps) lose('Follow-ups are not sent there, so a case that depends on them cannot pass', task.id);
    // A trial always loads the skill. Trigger cases test whether the model would choose it.
    const prompt = context.command === null ? escapeLeadingCommand(task.prompt) : `/${context.command} ${task.prompt}`;
    if (context.command === null)
      lose('The skill cannot be typed, so a case passes only if the model chooses it', task.id);
    const grants = listGrants(task, assertions, context.skillFolder, lose);
    const execution = { ...TASK_LIMITS, allowed_tools: [...READING_TOOLS, ...grants] };
    const scaffold = buildScaffold(task, context, folder);
    return [{ name: newName(task.id), prompt, expected, execution, graders, grants, scaffold }];
  });
  if (ofTasks.length > 0 && context.checkout === null) {
    lose('Cases start in an empty folder, so one that needs your project cannot pass. Export from inside the project');
  } else if (ofTasks.length > 0 && context.checkout?.prefix)
    lose('Cases start at the top of the repository, not in this folder');
  const skillPattern = `"skill"\\s*:\\s*"(?:[\\w-]+:)?${escapeRegExp(skill)}"`;
  const loads = { type: 'tool_used', tool: SKILL_TOOL, input_match: skillPattern };
  const doesNotLoad = { ...loads, min: 0, max: 0, arm: 'both' };
  const triggerCases = (
    prompts: readonly string[],
    stem: string,
    about: string,
    fields: PluginEvalGrader,
  ): EvalCase[] => {
    const shared = { execution: { allowed_tools: READING_TOOLS }, graders: [{ name: stem, about, fields }] };
    return prompts.map((prompt, index) => ({
      name: newName(`${stem}-${index + 1}`),
      prompt,
      grants: [],
      scaffold: [],
      ...shared,
    }));
  };
  const ofTriggers = [
    ...triggerCases(suite.triggers.should, 'should-trigger', `Loads ${skill}`, loads),
    ...triggerCases(suite.triggers.shouldNot, 'should-not-trigger', `Does not load ${skill}`, doesNotLoad),
  ];
  return { ofTasks, ofTriggers };
}

/** With paths from the case's folder. */
export function caseFiles(
  { name, prompt, expected, execution, graders, scaffold }: EvalCase,
  layout: CaseLayout,
): NewFile[] {
  const yaml = (value: object): string => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
  const header = { schema_version: '1.1', name };
  const context = scaffold.length > 0 ? { scaffold_script: SCAFFOLD_FILE } : undefined;
  if (layout === 'yaml') {
    const named = graders.map((grader) => ({ name: grader.name, ...grader.fields }));
    const whole = {
      ...header,
      expected_outcome: expected,
      context,
      execution: { prompt, ...execution },
      graders: named,
    };
    return [{ path: 'case.yaml', data: yaml(whole) }, ...scaffold];
  }
  // Claude Code ends a frontmatter at any "---", even inside a value. Escaping one dash avoids that.
  const quoted = { lineWidth: 0, defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' } as const;
  const front = (fields: object): string =>
    JSON.stringify(fields).includes('---') ? stringify(fields, quoted).replaceAll('---', '--\\x2d') : yaml(fields);
  const markdown = (fields: object, body: string): string => `---\n${front(fields)}---\n\n${body}\n`;
  const files = [
    { path: 'prompt.md', data: markdown({ expected_outcome: expected, ...execution }, prompt) },
    ...scaffold,
  ];
  if (context) files.push({ path: 'case.yaml', data: yaml({ ...header, context }) });
  for (const grader of graders) {
    const { criteria = grader.about, ...fields } = grader.fields;
    files.push({ path: `graders/${grader.name}.md`, data: markdown(fields, `${criteria}`) });
  }
  return files;
}
