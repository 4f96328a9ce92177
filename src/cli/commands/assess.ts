import type { Command } from 'commander';
import { nameAgent } from '../../agents/registry/agents.ts';
import { type Period, toPeriod } from '../../core/base/time.ts';
import { tryOr, UserError } from '../../core/base/user-error.ts';
import { DEFAULT_MIN_SAMPLE, DEFAULT_SAMPLE, MAX_SAMPLE } from '../../core/domain/assessment.ts';
import { isBattleRunnable } from '../../core/domain/escalation.ts';
import { isBelowHealthy } from '../../core/domain/verdict.ts';
import { displayPath } from '../../core/text/terminal.ts';
import { findAssessmentSuite } from '../../engine/catalog/find-suite.ts';
import { openJudge } from '../../engine/llm/open-judge.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { assessSkill } from '../../features/assess/assess.ts';
import { estimateAssessment } from '../../features/assess/grade-sample.ts';
import { listKnownDeclines } from '../../features/assess/known-declines.ts';
import { planSkillSecondLooks } from '../../features/assess/plan-second-looks.ts';
import {
  type AssessmentTarget,
  listSimilarNames,
  loadTargetRuns,
  resolveAssessmentTarget,
} from '../../features/assess/target.ts';
import { renderAssessment } from '../../features/assess/view/assessment.ts';
import { assessmentToJson } from '../../features/assess/view/json.ts';
import { addDeclineBattle } from '../../features/battle/decline/add-to-assessment.ts';
import { diagnoseAllSkills } from '../../features/diagnose/diagnose-all.ts';
import { diagnoseSkill } from '../../features/diagnose/diagnose-skill.ts';
import { estimateSecondLooks } from '../../features/diagnose/second-look/plan.ts';
import { renderDiagnosis } from '../../features/diagnose/view/diagnosis.ts';
import { overviewToJson } from '../../features/diagnose/view/json.ts';
import { renderOverview } from '../../features/diagnose/view/overview.ts';
import { paths, terminal } from '../environment.ts';
import { createAgentOption } from '../flags/agent.ts';
import { addJudgeFlags, type JudgeFlags } from '../flags/judge.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { addPeriodFlags } from '../flags/period.ts';
import { addSuiteFlags, type SuiteFlags } from '../flags/suite.ts';
import { announceSpending, modelExpense, previewExpenses, printDryRun } from '../steps/confirm-spending.ts';
import { offerDeclineBattle } from '../steps/offer-decline-battle.ts';
import { pointOutNamesakes } from '../steps/point-out-namesakes.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { runSecondLooks } from '../steps/take-second-look.ts';
import { failGate, print, printJson, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

interface Flags extends JudgeFlags, SuiteFlags, Period {
  readonly agent?: string;
  readonly sample: number;
  readonly minSample: number;
  readonly anyRevision?: boolean;
  readonly log: boolean;
  readonly secondLook?: boolean;
  readonly battle?: boolean;
  readonly strict?: boolean;
}

/** Flags that would be ignored without a skill. A gate that passed for that reason would mislead. */
const GRADING_FLAGS = [
  'assertions',
  'tasks',
  'sample',
  'minSample',
  'anyRevision',
  'judgeCommand',
  'secondLook',
  'battle',
  'strict',
];

async function showOverview(flags: Flags, command: Command): Promise<void> {
  const given = command.options.find(
    (option) =>
      GRADING_FLAGS.includes(option.attributeName()) && command.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (given)
    throw new UserError(`${given.long} needs a skill.`, 'Name one, or grade all your skills with: skill-health audit');
  const workspace = await openSyncedWorkspace();
  const { agent } = flags;
  const skills = await withProgress((report) => diagnoseAllSkills(workspace, { ...toPeriod(flags), agent }, report));
  if (flags.json) printJson(overviewToJson(skills));
  else if (skills.length > 0)
    print(renderOverview(terminal, skills, agent ? [] : await listKnownDeclines(workspace), agent));
  else if (agent) print(`No skill has a stored run in ${nameAgent(agent)}.`);
  else
    print(
      `No skill has a stored run in ${displayPath(terminal, paths.transcripts)} yet.\nTo check your skills' files, which needs no runs: skill-health lint\nTo see a report on made-up skills: skill-health demo`,
    );
}

/** Problems need no suite, so they are shown before the error that a broken one ends the command with. */
function showProblemsIfSuiteIsBroken(workspace: Workspace, target: AssessmentTarget, flags: Flags): void {
  if (flags.json || flags.dryRun || flags.suite !== undefined) return;
  if (tryOr(null, () => findAssessmentSuite(workspace, target))) return;
  const runs = [...loadTargetRuns(workspace, target, flags.agent).values()];
  const diagnosis = diagnoseSkill(workspace, target, runs, toPeriod(flags));
  print(renderDiagnosis(terminal, target.chosenAs ?? target.name, diagnosis));
}

async function assessOne(name: string, flags: Flags): Promise<void> {
  const { sample, minSample, anyRevision, log, secondLook } = flags;
  if (secondLook && flags.judge === 'none')
    throw new UserError('--second-look needs a judge.', 'Leave out --judge none, or give --judge-command.');
  if (sample < minSample) {
    warn(`A sample of ${sample} is below --min-sample ${minSample}, so every assertion will be untestable.`);
  }
  const workspace = await openSyncedWorkspace();
  const target = await resolveAssessmentTarget(workspace, name);
  const { judge, budget } = openJudge(workspace, flags);
  const options = {
    sample,
    minSample,
    anyRevision,
    log,
    judge,
    secondLook,
    agent: flags.agent,
    assertions: flags.suite,
    costPeriod: toPeriod(flags),
  };
  showProblemsIfSuiteIsBroken(workspace, target, flags);
  const looks = secondLook ? await planSkillSecondLooks(workspace, target, options) : [];
  if (flags.dryRun) {
    const expense = modelExpense(judge, await estimateAssessment(workspace, target, options));
    const looking = modelExpense(judge, estimateSecondLooks(looks), 'A second look: ');
    const extra = ' A battle costs extra. To see how much: skill-health battle --resume <id> --dry-run';
    const summary = `Would grade up to ${sample} of the latest runs of ${target.name}.${flags.battle ? extra : ''}`;
    return printDryRun(previewExpenses(summary, [expense, looking], budget), flags.json);
  }
  if (secondLook) await runSecondLooks(workspace, looks, judge, budget);
  const assessed = await withProgress((report) =>
    assessSkill(workspace, target, {
      ...options,
      report,
      beforeSpending: (estimate) => announceSpending(judge, budget, estimate),
    }),
  );
  const assessment = await addDeclineBattle(workspace, target, assessed, warn);
  // A battle that is about to run prints its own plan and result, which "is queued" would contradict.
  const runsNow = flags.battle && assessment.battle !== null && isBattleRunnable(assessment.battle);
  if (!flags.json)
    print(renderAssessment(terminal, runsNow ? { ...assessment, battle: null } : assessment, target.chosenAs));
  if (!flags.json) pointOutNamesakes(workspace.store, target);
  const namesakes = assessment.sampled === 0 ? listSimilarNames(target) : [];
  if (namesakes.length > 0) {
    warn(
      `${target.name} has no run to grade, but the history has ${namesakes.join(' and ')}. To assess that, give its name.`,
    );
  }
  // A battle that stops sets exit code 2, which must override the gate's 1, so the gate comes first.
  if (flags.strict && isBelowHealthy(assessment.health)) failGate();
  else if (flags.strict && assessment.health === 'unknown')
    warn('--strict had nothing to test: too few runs were graded for a verdict.');
  let { battle } = assessment;
  try {
    battle = await offerDeclineBattle(workspace, assessment, { ...flags, judge, budget });
  } finally {
    if (flags.json) printJson(assessmentToJson({ ...assessment, battle }));
  }
}

export function define(command: Command): void {
  command
    .summary("say what went wrong in your skills' real runs")
    .description("find the problems in a skill's past runs, grade them, and write its Assessment Log")
    .argument('[skill]', 'a skill that is installed or in the history (default: an overview of all)');
  addSuiteFlags(command, "the suite to use (default: the skill's own)")
    .option('--sample <n>', 'how many of the latest runs to sample', wholeNumberParser(1, MAX_SAMPLE), DEFAULT_SAMPLE)
    .option(
      '--min-sample <n>',
      'how many graded runs a verdict needs',
      wholeNumberParser(1, MAX_SAMPLE),
      DEFAULT_MIN_SAMPLE,
    )
    .addOption(createAgentOption("only this agent's runs; the assessment is not stored or logged").conflicts('battle'))
    .option('--any-revision', "sample across edits of the skill's text");
  addPeriodFlags(command, 'count the cost only of runs');
  addJudgeFlags(command);
  command
    .option('--second-look', 'have the judge read up to --sample more runs, the most suspect first (costs money)')
    .option('--no-second-look', "keep the skill's text and your next message out of the calls that grade runs")
    .option('--no-log', 'leave the Assessment Log alone')
    .option('--battle', 'run the battle that a decline has queued, within the budget')
    .option('--strict', 'exit 1 when health is degrading or unhealthy')
    .option('--json', 'print the result as JSON')
    .action((name: string | undefined, flags: Flags) =>
      name === undefined ? showOverview(flags, command) : assessOne(name, flags),
    );
}
