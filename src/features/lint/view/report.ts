import { counted } from '../../../core/base/strings.ts';
import { bySeverity } from '../../../core/domain/finding.ts';
import { SEVERITIES, type Severity } from '../../../core/domain/finding-kinds.ts';
import { table } from '../../../core/text/table.ts';
import { oneLine, paint, type Style, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';
import {
  allFindings,
  BENCHMARK_RULES,
  belowScore,
  type LintedSkill,
  type LintFinding,
  type LintReport,
  RULES,
  TOP_SCORE,
} from '../diagnostics.ts';

export interface LintView {
  /** Paths below it are shown relative to it. */
  readonly cwd: string;
  /** Every finding under its skill, however many there are. */
  readonly all: boolean;
  /** The score that a skill has to reach, if one was asked for. */
  readonly minScore: number | null;
}

const STYLES: Readonly<Record<Severity, Style>> = { error: 'red', warning: 'yellow', note: 'dim' };
/** Up to this many skills, each is shown whole. */
const FEW_SKILLS = 3;
const SHOWN_PER_RULE = 5;

type DiagnosticWithFile = LintFinding & { readonly file: string };

function formatPath(terminal: Terminal, { cwd }: LintView, file: string): string {
  const isBelow = file.startsWith(cwd) && /^[/\\]/.test(file.slice(cwd.length));
  return shownPath(terminal, isBelow ? file.slice(cwd.length + 1) : file);
}

function formatLabel(terminal: Terminal, { severity, rule }: LintFinding): string {
  return `${paint(terminal, STYLES[severity], severity)} ${rule}`;
}

function renderExplanation(terminal: Terminal, { message, fix }: LintFinding, withFix: boolean = true): string[] {
  const lines = [wrap(terminal, oneLine(message), '    ')];
  return withFix ? [...lines, wrap(terminal, `Fix: ${oneLine(fix)}`, '    ')] : lines;
}

/** One skill with each of its findings. */
function renderSkill(terminal: Terminal, skill: LintedSkill, view: LintView): string {
  const score = skill.score === null ? 'legacy command' : `${skill.score}/${TOP_SCORE}`;
  const head = `${paint(terminal, 'bold', oneLine(skill.skill))}  ${score}  ${formatPath(terminal, view, skill.path)}`;
  const lines = skill.findings.flatMap((found, index) => {
    const place = found.file ? `${formatPath(terminal, view, found.file)}:${found.line}` : `line ${found.line}`;
    // A missing name fails three rules, and is explained once.
    const repeats = skill.findings[index + 1]?.message === found.message;
    return [`  ${formatLabel(terminal, found)}, ${place}`, ...(repeats ? [] : renderExplanation(terminal, found))];
  });
  return [head, ...lines].join('\n');
}

function groupByRule(findings: readonly DiagnosticWithFile[]): [DiagnosticWithFile, ...DiagnosticWithFile[]][] {
  const groups = new Map<string, [DiagnosticWithFile, ...DiagnosticWithFile[]]>();
  for (const found of findings) {
    const key = `${found.severity} ${found.rule}`;
    if (!groups.get(key)?.push(found)) groups.set(key, [found]);
  }
  // Rare findings come first, since they are more likely to be new to the reader.
  return [...groups.values()].sort((a, b) => bySeverity(a[0], b[0]) || a.length - b.length);
}

function renderGroup(
  terminal: Terminal,
  view: LintView,
  group: readonly [DiagnosticWithFile, ...DiagnosticWithFile[]],
): string {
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
    ...(sameFix ? [wrap(terminal, `Fix: ${oneLine(first.fix)}`, '  ')] : []),
  ].join('\n');
}

function renderByRule(terminal: Terminal, view: LintView, report: LintReport): string[] {
  const groups = groupByRule(
    report.skills.flatMap(({ findings, path }) => findings.map((each) => ({ file: path, ...each }))),
  );
  const notes = groups
    .filter(([{ severity }]) => severity === 'note')
    .map((group) => [group[0].rule, String(group.length), RULES[group[0].rule]])
    .reverse();
  const columns = [{ title: 'Rule' }, { title: 'Count', align: 'right' as const }, { title: 'Meaning' }];
  return [
    ...groups.filter(([{ severity }]) => severity !== 'note').map((group) => renderGroup(terminal, view, group)),
    ...(notes.length > 0 ? [`Notes on style\n${table(terminal, columns, notes)}`] : []),
  ];
}

function renderScoreGate(terminal: Terminal, report: LintReport, least: number): string {
  const below = belowScore(report, least).sort((a, b) => (a.score ?? 0) - (b.score ?? 0));
  if (below.length === 0) return `Every skill scores ${least} or more.`;
  const rows = below.map(({ skill, score, findings }) => [
    skill,
    String(score),
    BENCHMARK_RULES.filter((id) => findings.some(({ rule }) => rule === id)).join(', '),
  ]);
  const columns = [{ title: 'Skill' }, { title: 'Score', align: 'right' as const }, { title: 'Fails' }];
  return `${counted(below.length, 'skill')} below a score of ${least}\n${table(terminal, columns, rows)}`;
}

function renderSummary(report: LintReport): string {
  const findings = allFindings(report);
  const counts = SEVERITIES.map((level) =>
    counted(findings.filter(({ severity }) => severity === level).length, level),
  );
  const scores = report.skills.flatMap(({ score }) => score ?? []);
  const perfect = scores.filter((score) => score === TOP_SCORE).length;
  const benchmark = scores.length > 1 ? ` ${perfect} of ${scores.length} pass all ten benchmark rules.` : '';
  return `${counted(report.skills.length, 'skill')}: ${counts.join(', ')}.${benchmark}`;
}

export function renderLint(terminal: Terminal, report: LintReport, view: LintView): string {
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
    wrap(terminal, renderSummary(report) + (isWhole || whole.length === 0 ? '' : `\n${hint}`)),
  ].join('\n\n');
}
