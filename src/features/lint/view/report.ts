import { groupBy, type NonEmptyList } from '../../../core/base/maps.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { bySeverity } from '../../../core/domain/finding.ts';
import { SEVERITIES, SEVERITY_STYLES } from '../../../core/domain/finding-kinds.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, displayPath, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import {
  allDiagnostics,
  BENCHMARK_RULES,
  findSkillsBelowScore,
  LINT_RULES,
  type LintDiagnostic,
  type LintedSkill,
  type LintReport,
  MAX_LINT_SCORE,
} from '../diagnostics.ts';

export interface LintViewOptions {
  /** Paths below it are shown relative to it. */
  readonly cwd: string;
  /** Every finding under its skill, however many there are. */
  readonly all: boolean;
  /** The score that a skill has to reach, if one was asked for. */
  readonly minScore: number | null;
}

/** Up to this many skills, each is shown whole. */
const FEW_SKILLS = 3;
const SHOWN_PER_RULE = 5;

type DiagnosticWithFile = LintDiagnostic & { readonly file: string };
type RuleGroup = NonEmptyList<DiagnosticWithFile>;

function formatPath(terminal: Terminal, { cwd }: LintViewOptions, file: string): string {
  const isBelow = file.startsWith(cwd) && /^[/\\]/.test(file.slice(cwd.length));
  return displayPath(terminal, isBelow ? file.slice(cwd.length + 1) : file);
}

function formatLabel(terminal: Terminal, { severity, rule }: LintDiagnostic): string {
  return `${colorize(terminal, SEVERITY_STYLES[severity], severity)} ${rule}`;
}

function renderExplanation(terminal: Terminal, { message, fix }: LintDiagnostic, withFix: boolean = true): string[] {
  const lines = [wrapText(terminal, toSingleLine(message), '    ')];
  return withFix ? [...lines, wrapText(terminal, `Fix: ${toSingleLine(fix)}`, '    ')] : lines;
}

function renderSkill(terminal: Terminal, skill: LintedSkill, view: LintViewOptions): string {
  const score = skill.score === null ? 'legacy command' : `${skill.score}/${MAX_LINT_SCORE}`;
  const head = `${colorize(terminal, 'bold', toSingleLine(skill.skill))}  ${score}  ${formatPath(terminal, view, skill.path)}`;
  const lines = skill.findings.flatMap((found, index) => {
    const place = found.file ? `${formatPath(terminal, view, found.file)}:${found.line}` : `line ${found.line}`;
    // A missing name fails three rules, and is explained once.
    const repeats = skill.findings[index + 1]?.message === found.message;
    return [`  ${formatLabel(terminal, found)}, ${place}`, ...(repeats ? [] : renderExplanation(terminal, found))];
  });
  return [head, ...lines].join('\n');
}

function groupByRule(findings: readonly DiagnosticWithFile[]): RuleGroup[] {
  const groups = groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`);
  // Rare findings come first, since they are more likely to be new to the reader.
  return [...groups.values()].sort((a, b) => bySeverity(a[0], b[0]) || a.length - b.length);
}

function renderGroup(terminal: Terminal, view: LintViewOptions, group: RuleGroup): string {
  const [first] = group;
  const isUrgent = view.all || first.severity === 'error' || first.rule === 'secret';
  const listed = isUrgent ? group : group.slice(0, SHOWN_PER_RULE);
  const sameFix = listed.every(({ fix }) => fix === first.fix);
  const rest = group.length - listed.length;
  return [
    `${formatLabel(terminal, first)} (${group.length})`,
    ...listed.flatMap((found) => [
      `  ${formatPath(terminal, view, found.file)}:${found.line}`,
      ...renderExplanation(terminal, found, !sameFix),
    ]),
    ...(rest > 0 ? [`  and ${rest} more: add --rule ${first.rule}`] : []),
    ...(sameFix ? [wrapText(terminal, `Fix: ${toSingleLine(first.fix)}`, '  ')] : []),
  ].join('\n');
}

function renderByRule(terminal: Terminal, view: LintViewOptions, report: LintReport): string[] {
  const all = report.skills.flatMap(({ findings, path }) => findings.map((each) => ({ file: path, ...each })));
  const groups = groupByRule(all);
  const notes = groups
    .filter(([{ severity }]) => severity === 'note')
    .map((group) => [group[0].rule, String(group.length), LINT_RULES[group[0].rule]])
    .reverse();
  const columns = [{ title: 'Rule' }, { title: 'Count', align: 'right' as const }, { title: 'Meaning' }];
  return [
    ...groups.filter(([{ severity }]) => severity !== 'note').map((group) => renderGroup(terminal, view, group)),
    ...(notes.length > 0 ? [`Notes on style\n${formatTable(terminal, columns, notes)}`] : []),
  ];
}

function renderScoreGate(terminal: Terminal, report: LintReport, least: number): string {
  const below = findSkillsBelowScore(report, least).sort((a, b) => (a.score ?? 0) - (b.score ?? 0));
  if (below.length === 0) return `Every skill scores ${least} or more.`;
  const rows = below.map(({ skill, score, findings }) => [
    skill,
    String(score),
    BENCHMARK_RULES.filter((id) => findings.some(({ rule }) => rule === id)).join(', '),
  ]);
  const columns = [{ title: 'Skill' }, { title: 'Score', align: 'right' as const }, { title: 'Fails' }];
  return `${pluralize(below.length, 'skill')} below a score of ${least}\n${formatTable(terminal, columns, rows)}`;
}

function renderSummary(report: LintReport): string {
  const findings = allDiagnostics(report);
  const counts = SEVERITIES.map((level) =>
    pluralize(findings.filter(({ severity }) => severity === level).length, level),
  );
  const scores = report.skills.flatMap(({ score }) => score ?? []);
  const perfect = scores.filter((score) => score === MAX_LINT_SCORE).length;
  const benchmark = scores.length > 1 ? ` ${perfect} of ${scores.length} pass all ten benchmark rules.` : '';
  return `${pluralize(report.skills.length, 'skill')}: ${counts.join(', ')}.${benchmark}`;
}

export function renderLint(terminal: Terminal, report: LintReport, view: LintViewOptions): string {
  if (report.skills.length + report.library.length === 0) {
    return 'No skills are installed here. To lint others, give their folder: skill-health lint <path>';
  }
  const isFew = report.skills.length <= FEW_SKILLS;
  const whole = report.skills.filter(({ findings }) => isFew || findings.length > 0);
  const isWhole = view.all || isFew;
  const hint = 'For every finding with its line and fix, name one skill, or add --all or --rule <rule>.';
  return [
    ...(isWhole ? whole.map((skill) => renderSkill(terminal, skill, view)) : renderByRule(terminal, view, report)),
    ...groupByRule(report.library).map((group) => renderGroup(terminal, view, group)),
    ...(view.minScore === null ? [] : [renderScoreGate(terminal, report, view.minScore)]),
    wrapText(terminal, renderSummary(report) + (isWhole || whole.length === 0 ? '' : `\n${hint}`)),
  ].join('\n\n');
}
