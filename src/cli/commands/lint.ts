import { type Command, InvalidArgumentError, Option } from 'commander';
import { findClosestWord } from '../../core/base/closest-word.ts';
import { UserError } from '../../core/base/user-error.ts';
import { bySeverity } from '../../core/domain/finding.ts';
import { SEVERITIES, type Severity } from '../../core/domain/finding-kinds.ts';
import { allDiagnostics, findSkillsBelowScore, LINT_RULES, MAX_LINT_SCORE } from '../../features/lint/diagnostics.ts';
import { filterByRules, lintRequestedSkills } from '../../features/lint/run-lint.ts';
import { lintJson } from '../../features/lint/view/json.ts';
import { renderLint } from '../../features/lint/view/report.ts';
import { paths, terminal } from '../environment.ts';
import { collectRepeated, wholeNumberParser } from '../flags/parsers.ts';
import { failGate, print, printJson, warn } from '../terminal/output.ts';

interface Flags {
  readonly pluginDir?: readonly string[];
  readonly strict?: boolean;
  readonly minScore?: number;
  readonly failOn?: Severity;
  readonly rule?: readonly string[];
  readonly all?: boolean;
  readonly json?: boolean;
}

function parseRuleId(value: string, earlier?: readonly string[]): string[] {
  if (Object.hasOwn(LINT_RULES, value)) return collectRepeated(value, earlier);
  const meant = findClosestWord(value, Object.keys(LINT_RULES));
  throw new InvalidArgumentError(
    meant ? `Did you mean ${meant}?` : `The rules are ${Object.keys(LINT_RULES).join(', ')}.`,
  );
}

export function define(command: Command): void {
  command
    .summary('find mistakes in skill files, with no model and no past runs')
    .description('check skill files for what Claude Code would drop or misread, and score them')
    .argument('[path...]', "a SKILL.md, a folder to search to any depth, or a skill's name (default: installed skills)")
    .option('--plugin-dir <dir>', "lint this plugin's skills", collectRepeated)
    .option('--strict', 'exit 1 when a skill scores below --min-score')
    .option(
      '--min-score <n>',
      'benchmark rules that a skill has to pass (default: 10)',
      wholeNumberParser(0, MAX_LINT_SCORE),
    )
    .addOption(new Option('--fail-on <severity>', 'exit 1 on a finding this severe or worse').choices(SEVERITIES))
    .option('--rule <rule>', 'report this rule alone, in full; may be repeated', parseRuleId)
    .option('--all', 'list every finding under its skill')
    .option('--json', 'print the result as JSON')
    .action(async (places: string[], flags: Flags) => {
      const whole = await lintRequestedSkills(paths, places, flags.pluginDir ?? [], warn);
      if (whole.skills.length === 0 && (flags.strict || flags.failOn)) {
        throw new UserError(
          'No skills are installed here, so the gate has nothing to check.',
          'Give the folder that holds them, as in: skill-health lint . --strict',
        );
      }
      const report = flags.rule ? filterByRules(whole, flags.rule) : whole;
      const minScore = flags.minScore ?? (flags.strict ? MAX_LINT_SCORE : null);
      if (flags.json) printJson(lintJson(report));
      else print(renderLint(terminal, report, { cwd: paths.cwd, all: Boolean(flags.all || flags.rule), minScore }));

      const { failOn: severity } = flags;
      if (flags.strict && findSkillsBelowScore(report, minScore ?? MAX_LINT_SCORE).length > 0) failGate();
      if (severity && allDiagnostics(report).some((found) => bySeverity(found, { severity }) <= 0)) failGate();
    });
}
