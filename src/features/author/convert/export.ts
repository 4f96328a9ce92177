import path from 'node:path';
import { UserError } from '../../../core/base/user-error.ts';
import { withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import { DEFAULT_EXPECT, type Suite } from '../../../core/domain/suite.ts';
import { createFiles, type NewFile, refuseExisting } from '../../../core/system/create-files.ts';
import { copyTaskFiles, type ExportContext } from './case-start.ts';
import { type ConversionResult, createLossList, type EvalFormat, type ReportLoss } from './conversion.ts';
import { buildCases, type CaseLayout, caseFiles } from './write-cases.ts';
import { toExpectation } from './write-graders.ts';

const OUTPUT_EXISTS_HINT = 'Export to another folder with --output.';

export interface ExportOptions extends ExportContext {
  readonly format: EvalFormat;
  readonly layout: CaseLayout;
  readonly folder: string;
}

export interface ExportResult extends ConversionResult {
  /** What `claude plugin eval` must be given for the cases to pass. */
  readonly evalFlags: readonly string[];
}

function jsonFiles(skill: string, suite: Suite, { format, folder }: ExportOptions, lose: ReportLoss): NewFile[] {
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  const files: NewFile[] = [];
  const evals = suite.tasks.map((task, index) => {
    const assertions = [...suite.assertions, ...task.assertions];
    for (const { id, check, weight } of assertions) {
      if (check) lose('A check became its sentence, for a model to grade', id);
      if (weight !== 1) lose('Weights have no counterpart', id);
    }
    if (task.commands.length > 0) lose('The commands that a task may run have no counterpart', task.id);
    if (task.setup || task.followUps) lose('"setup" and "followUps" have no counterpart', task.id);
    if (task.commit) lose('The commit that a task starts from has no counterpart', task.id);
    files.push(...copyTaskFiles(task, `files/${index + 1}`));
    // These formats name a file from the skill's folder, which holds the folder of evals.
    const listed = (task.files ?? []).map(
      (file) => `${path.basename(folder)}/files/${index + 1}/${path.basename(file)}`,
    );
    const sentences = { [format === 'agentskills' ? 'assertions' : 'expectations']: assertions.map(toExpectation) };
    return { id: index + 1, prompt: task.prompt, expected_output: task.truth.join('\n'), files: listed, ...sentences };
  });
  if (evals.length > 0) lose("Tasks are numbered in the suite's order, and lose their ids");
  const queries = [
    ...suite.triggers.should.map((query) => ({ query, should_trigger: true })),
    ...suite.triggers.shouldNot.map((query) => ({ query, should_trigger: false })),
  ];
  if (evals.length > 0) files.unshift({ path: 'evals.json', data: json({ skill_name: skill, evals }) });
  return queries.length > 0 ? [...files, { path: 'trigger-set.json', data: json(queries) }] : files;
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
  for (const { id, confirmed, category: group } of tasks) {
    if (group) lose("A task's category has no counterpart", id);
    if (!confirmed) lose('A task that you have not confirmed looks like any other there', id);
  }
}

/** Writes a suite into `folder` in another tool's format. */
export function exportSuite(name: string, suite: Suite, options: ExportOptions): ExportResult {
  const { format, layout, folder } = options;
  const { lose, list } = createLossList();
  const skill = withoutPluginPrefix(name);
  const cases = format === 'plugin-eval' ? buildCases(skill, suite, options, folder, lose) : null;
  const all = cases ? [...cases.ofTasks, ...cases.ofTriggers] : [];
  const texts = cases
    ? all.flatMap((each) => caseFiles(each, layout).map((file) => ({ ...file, path: `${each.name}/${file.path}` })))
    : jsonFiles(skill, suite, options, lose);
  if (texts.length === 0) {
    throw new UserError(
      `The suite of ${name} has no trigger prompt, and no task that can be graded there.`,
      'Other tools grade written cases, not past runs. Add "tasks" or "triggers" to the suite.',
    );
  }
  reportCommonLosses(suite, lose);
  // All files in a case's folder are read together, so never write into an existing case.
  for (const each of all) refuseExisting(path.join(folder, each.name), OUTPUT_EXISTS_HINT);
  const files = texts.map((file) => ({ ...file, path: path.join(folder, file.path) }));
  createFiles(files, OUTPUT_EXISTS_HINT);
  const { should, shouldNot } = suite.triggers;
  const counts = { tasks: (cases?.ofTasks ?? suite.tasks).length, triggers: should.length + shouldNot.length };
  const grants = [...new Set(all.flatMap((each) => each.grants))];
  const evalFlags = [
    ...(all.some(({ scaffold }) => scaffold.length > 0) ? ['--scaffold'] : []),
    ...(grants.length > 0 ? ['--allow-tools', ...grants] : []),
  ];
  return { formats: [format], ...counts, files: files.map((file) => file.path), losses: list(), evalFlags };
}
