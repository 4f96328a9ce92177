import path from 'node:path';
import type { Command } from 'commander';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { DEFAULT_SAMPLE } from '../../core/domain/assessment.ts';
import { formatUsd } from '../../core/domain/model-call.ts';
import { createFiles } from '../../core/system/create-files.ts';
import { readDecodedText } from '../../core/system/read-text.ts';
import { writeTextKeepingEncoding } from '../../core/system/write-text.ts';
import { MAX_YAML_BYTES } from '../../core/system/yaml-file.ts';
import { toNamedSkill } from '../../engine/catalog/editable.ts';
import { loadStarterSuite } from '../../engine/catalog/find-suite.ts';
import { withSuiteSchema } from '../../engine/catalog/schema-files.ts';
import { isUnpackedCopy } from '../../engine/catalog/skill-archive.ts';
import { openJudge } from '../../engine/llm/open-judge.ts';
import { draftSuite, estimateDraft } from '../../features/author/draft/draft.ts';
import { resolveDraftTarget } from '../../features/author/draft/inputs.ts';
import { countRealRequests, isEmptyDraft, type SuiteDraft } from '../../features/author/draft/result.ts';
import { chooseNewSuitePath, findSuiteToExtend, SUITE_EXISTS_HINT } from '../../features/author/new-suite-path.ts';
import { renderDraft } from '../../features/author/view/draft.ts';
import { addDraftToYaml, formatDraftYaml } from '../../features/author/view/draft-yaml.ts';
import { paths, terminal } from '../environment.ts';
import { addJudgeFlags, type JudgeFlags } from '../flags/judge.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { announceSpending, modelExpense, previewExpenses, printDryRun } from '../steps/confirm-spending.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { note, print, printJson, warn } from '../terminal/output.ts';

const MAX_SAMPLE = 50;

interface Flags extends JudgeFlags {
  readonly sample: number;
  readonly requests: boolean;
  readonly output?: string;
  readonly print?: boolean;
  readonly add?: boolean;
}

/** Returns the suite's new text. The file is read again here, since the model may have taken minutes. */
function addToSuite(file: string, draft: SuiteDraft, write: boolean): string {
  const saved = readDecodedText(file, MAX_YAML_BYTES);
  if (saved === null) throw new UserError(`${file} is gone, so nothing was added.`, 'Run it again without --add.');
  if (isEmptyDraft(draft)) return saved.text;
  const text = addDraftToYaml(file, saved.text, draft);
  if (write) writeTextKeepingEncoding(file, text, saved);
  return text;
}

async function run(name: string, flags: Flags): Promise<void> {
  const workspace = await openSyncedWorkspace();
  const target = await resolveDraftTarget(workspace, name);
  const { uninstalledFile } = target;
  const owner = uninstalledFile
    ? { name: target.name, folder: path.dirname(uninstalledFile), editable: !isUnpackedCopy(paths, uninstalledFile) }
    : toNamedSkill(target.name, target.skill);
  const own = flags.add ? findSuiteToExtend(paths, owner, flags.output) : null;
  const hint = `Add to it with --add. ${SUITE_EXISTS_HINT}`;
  const file = own && !flags.print ? own.file : await chooseNewSuitePath(paths, flags, () => owner, hint);
  const { judge: model, budget } = openJudge(workspace, flags);
  const { sample, requests } = flags;
  const options = {
    model,
    sample,
    requests,
    existing: own?.suite ?? null,
    starter: own ? null : loadStarterSuite(workspace, target),
  };
  if (flags.dryRun) {
    const { drafting, runs } = await estimateDraft(workspace, target, options);
    const extra = `Trying it on ${pluralize(runs, 'past run')} takes up to one more call each, which the estimate leaves out.`;
    const summary = `Would draft a suite for ${target.name}. ${runs > 0 && flags.judge !== 'none' ? extra : ''}`;
    return printDryRun(previewExpenses(summary.trim(), [modelExpense(model, drafting)], budget), flags.json);
  }
  const draft = await draftSuite(workspace, target, {
    ...options,
    async beforeSpending(step, estimate) {
      if (estimate.calls > 0 && (await model.payer()) !== null) note(`${step}.`);
      await announceSpending(model, budget, estimate);
    },
  });
  if (draft.model === null && flags.judge !== 'none') warn(`No model took part. ${model.stopped()?.message}`);
  const costUsd = budget.spentUsd();
  if (costUsd > 0) note(`Spent ${formatUsd(costUsd)}.`);
  if (!own && draft.assertions.length === 0) {
    throw new UserError(
      `No assertion for ${target.name} could be drafted from its text and ${pluralize(draft.executions, 'past run')}, so nothing was written.`,
      draft.model
        ? 'Say in its text what a good run does, or use it a few more times.'
        : 'Draft it with a model, or use the skill a few more times.',
    );
  }
  const text = own ? addToSuite(own.file, draft, file !== null) : formatDraftYaml(draft);
  if (file && !own) createFiles([{ path: file, data: withSuiteSchema(paths, file, text) }], SUITE_EXISTS_HINT);
  const next = [
    ...(uninstalledFile ? ['triggers', name] : ['assess', target.name]),
    ...(flags.output ? ['--assertions', flags.output] : []),
  ];
  if (flags.json) {
    const assertions = draft.assertions.map(({ assertion, ...tried }) => ({ ...assertion, ...tried }));
    printJson({ ...draft, assertions, realRequests: countRealRequests(draft), costUsd, file, text });
  } else if (file && isEmptyDraft(draft)) print('Nothing was found that the suite lacks, so it was left as it is.');
  else print(file ? renderDraft(terminal, draft, file, next) : text);
}

export function define(command: Command): void {
  command
    .description('write a first suite for a skill, from its text and its past runs')
    .argument('<skill>', "a skill that is installed or in the history, or a skill's folder")
    .option('--output <file>', 'write the suite here')
    .option('--add', "add to the skill's suite, or to the one of --output, and keep what is in it")
    .option('--print', 'print the suite and write no file')
    .option('--no-requests', 'keep your real requests out of the suite')
    .option(
      '--sample <n>',
      'on how many past runs to try the judged assertions',
      wholeNumberParser(0, MAX_SAMPLE),
      DEFAULT_SAMPLE,
    );
  addJudgeFlags(command).option('--json', 'print the result as JSON').action(run);
}
