import path from 'node:path';
import { stringify } from 'yaml';
import { escapeRegExp } from '../../../core/base/pattern.ts';
import { UserError } from '../../../core/base/user-error.ts';
import { withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import { DEFAULT_EXPECT, type Suite, type Task } from '../../../core/domain/suite.ts';
import { createFiles, refuseExisting } from '../../../core/system/create-files.ts';
import { createIdGenerator } from '../unique-ids.ts';
import { type ConversionResult, createLossList, type EvalFormat, type ReportLoss } from './conversion.ts';
import { assertionToGraders, type PluginEvalGrader, toExpectation } from './write-graders.ts';

export const CASE_LAYOUTS = ['markdown', 'yaml'] as const;
export type CaseLayout = (typeof CASE_LAYOUTS)[number];

const READING_TOOLS = ['Read', 'Glob', 'Grep', 'Skill'];
/** The defaults of `claude plugin eval`, 10 turns and 5 minutes, are too short for many real tasks. */
const TASK_LIMITS = { max_turns: 50, timeout_seconds: 900 };
const OUTPUT_EXISTS_HINT = 'Export to another folder with --output.';

/** Pairs of a relative path and the file's text. */
type Files = (readonly [string, string])[];

interface EvalCase {
  readonly name: string;
  readonly prompt: string;
  readonly expected?: string;
  readonly execution: object;
  /** `about` is the assertion's text. */
  readonly graders: readonly { readonly name: string; readonly about: string; readonly fields: PluginEvalGrader }[];
}

/** `claude plugin eval` refuses a grant with a parenthesis in it. */
function isGrantable(command: string): boolean {
  return !/[()]/.test(command);
}

/** The tools that `claude plugin eval` lets a task use only when they are granted with --allow-tools. */
export function toolsNeedingPermission(tasks: readonly Task[]): string[] {
  const commands = tasks.flatMap((task) => task.commands.filter(isGrantable).map((command) => `Bash(${command}:*)`));
  return tasks.length === 0 ? [] : ['Write', 'Edit', ...new Set(commands)];
}

function jsonFiles(skill: string, suite: Suite, format: EvalFormat, lose: ReportLoss): Files {
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  const evals = suite.tasks.map((task, index) => {
    const assertions = [...suite.assertions, ...task.assertions];
    for (const { id, check, weight } of assertions) {
      if (check) lose('A check became its sentence, for a model to grade', id);
      if (weight !== 1) lose('Weights have no counterpart', id);
    }
    if (task.commands.length > 0) lose('The commands that a task may run have no counterpart', task.id);
    const sentences = { [format === 'agentskills' ? 'assertions' : 'expectations']: assertions.map(toExpectation) };
    return { id: index + 1, prompt: task.prompt, expected_output: task.truth.join('\n'), files: [], ...sentences };
  });
  if (evals.length > 0) lose("Tasks are numbered in the suite's order, and lose their ids");
  const queries = [
    ...suite.triggers.should.map((query) => ({ query, should_trigger: true })),
    ...suite.triggers.shouldNot.map((query) => ({ query, should_trigger: false })),
  ];
  const files: Files = evals.length > 0 ? [['evals.json', json({ skill_name: skill, evals })]] : [];
  return queries.length > 0 ? [...files, ['trigger-set.json', json(queries)]] : files;
}

function buildCases(skill: string, suite: Suite, lose: ReportLoss): { ofTasks: EvalCase[]; ofTriggers: EvalCase[] } {
  const newName = createIdGenerator(['results', 'mocks', 'files']);
  const ofTasks = suite.tasks.flatMap((task): EvalCase[] => {
    const newGraderName = createIdGenerator();
    const graders = [...suite.assertions, ...task.assertions].flatMap((each) =>
      assertionToGraders(each, lose).map((fields) => ({ name: newGraderName(each.id), about: each.text, fields })),
    );
    const expected = task.truth.join('\n') || undefined;
    if (expected) lose('Truth became expected_outcome, which graders do not read', task.id);
    if (graders.length === 0) lose('A case needs a grader, so a task with none was dropped', task.id);
    if (!task.commands.every(isGrantable)) lose('A command with a parenthesis cannot be allowed there', task.id);
    if (task.prompt.startsWith('/')) lose('A prompt that starts with "/" is run as a command there', task.id);
    const execution = { ...TASK_LIMITS, allowed_tools: [...READING_TOOLS, ...toolsNeedingPermission([task])] };
    return graders.length === 0 ? [] : [{ name: newName(task.id), prompt: task.prompt, expected, execution, graders }];
  });
  if (ofTasks.length > 0)
    lose('Cases run in an empty folder, not in your project, and the model must choose the skill by itself');
  const skillPattern = `"skill"\\s*:\\s*"(?:[\\w-]+:)?${escapeRegExp(skill)}"`;
  const loads = { type: 'tool_used', tool: 'Skill', input_match: skillPattern };
  const doesNotLoad = { ...loads, min: 0, max: 0, arm: 'both' };
  const triggerCases = (
    prompts: readonly string[],
    stem: string,
    about: string,
    fields: PluginEvalGrader,
  ): EvalCase[] => {
    const shared = { execution: { allowed_tools: READING_TOOLS }, graders: [{ name: stem, about, fields }] };
    return prompts.map((prompt, index) => ({ name: newName(`${stem}-${index + 1}`), prompt, ...shared }));
  };
  const ofTriggers = [
    ...triggerCases(suite.triggers.should, 'should-trigger', `Loads ${skill}`, loads),
    ...triggerCases(suite.triggers.shouldNot, 'should-not-trigger', `Does not load ${skill}`, doesNotLoad),
  ];
  return { ofTasks, ofTriggers };
}

function caseFiles({ name, prompt, expected, execution, graders }: EvalCase, layout: CaseLayout): Files {
  const yaml = (value: object): string => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
  if (layout === 'yaml') {
    const named = graders.map((grader) => ({ name: grader.name, ...grader.fields }));
    const header = { schema_version: '1.1', name, expected_outcome: expected };
    const whole = { ...header, execution: { prompt, ...execution }, graders: named };
    return [[`${name}/case.yaml`, yaml(whole)]];
  }
  // Claude Code ends a frontmatter at any "---", even inside a value. Escaping one dash avoids that.
  const quoted = { lineWidth: 0, defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' } as const;
  const front = (fields: object): string =>
    JSON.stringify(fields).includes('---') ? stringify(fields, quoted).replaceAll('---', '--\\x2d') : yaml(fields);
  const markdown = (fields: object, body: string): string => `---\n${front(fields)}---\n\n${body}\n`;
  const files: Files = [[`${name}/prompt.md`, markdown({ expected_outcome: expected, ...execution }, prompt)]];
  for (const grader of graders) {
    const { criteria = grader.about, ...fields } = grader.fields;
    files.push([`${name}/graders/${grader.name}.md`, markdown(fields, `${criteria}`)]);
  }
  return files;
}

function reportCommonLosses({ category, turns, assertions, tasks }: Suite, lose: ReportLoss): void {
  if (category) lose('The category has no counterpart');
  if (turns !== 1) lose('A run is one turn there');
  if (tasks.length === 0) {
    for (const { id } of assertions) lose('Assertions are graded only on tasks there, and the suite has no task', id);
    return;
  }
  for (const { id, critical, expect, kind } of [...assertions, ...tasks.flatMap((task) => task.assertions)]) {
    if (critical || expect !== DEFAULT_EXPECT || kind !== 'behavioral')
      lose('"kind", "critical" and "expect" have no counterpart', id);
  }
  for (const { id, confirmed, commit, category: group } of tasks) {
    if (group) lose("A task's category has no counterpart", id);
    if (!confirmed) lose('A task that you have not confirmed looks like any other there', id);
    if (commit) lose('The commit that a task starts from has no counterpart', id);
  }
}

/** Writes a suite into `folder` in another tool's format. */
export function exportSuite(
  name: string,
  suite: Suite,
  format: EvalFormat,
  layout: CaseLayout,
  folder: string,
): ConversionResult {
  const { lose, list } = createLossList();
  const skill = withoutPluginPrefix(name);
  const cases = format === 'plugin-eval' ? buildCases(skill, suite, lose) : null;
  const all = cases ? [...cases.ofTasks, ...cases.ofTriggers] : [];
  const texts = cases ? all.flatMap((each) => caseFiles(each, layout)) : jsonFiles(skill, suite, format, lose);
  if (texts.length === 0) {
    throw new UserError(
      `The suite of ${name} has no trigger prompt, and no task that can be graded there.`,
      'Other tools grade written cases, not past runs. Add "tasks" or "triggers" to the suite.',
    );
  }
  reportCommonLosses(suite, lose);
  // All files in a case's folder are read together, so never write into an existing case.
  for (const each of all) refuseExisting(path.join(folder, each.name), OUTPUT_EXISTS_HINT);
  const files = texts.map(([file, data]) => ({ path: path.join(folder, file), data }));
  createFiles(files, OUTPUT_EXISTS_HINT);
  const { should, shouldNot } = suite.triggers;
  const counts = { tasks: (cases?.ofTasks ?? suite.tasks).length, triggers: should.length + shouldNot.length };
  return { formats: [format], ...counts, files: files.map((file) => file.path), losses: list() };
}
