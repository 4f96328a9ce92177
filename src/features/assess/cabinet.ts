import { parseFrontmatter } from '../../agents/claude/skills/frontmatter.ts';
import { memoizeWithin } from '../../core/base/memoize.ts';
import { formatCommand, pluralize } from '../../core/base/strings.ts';
import type { AssertionEvidence, AssessedAssertion } from '../../core/domain/assessment.ts';
import {
  cabinetMemberName,
  type DuplicateFinding,
  FROM_TRIAGE,
  findDuplicateFindings,
  PORTFOLIO_DISCIPLINE,
  SIGNAL_QUALITY,
  type TriagedFinding,
} from '../../core/domain/cabinet-triage.ts';
import type { Finding } from '../../core/domain/finding.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { Assertion } from '../../core/domain/suite.ts';
import { decideVerdict } from '../../core/domain/verdict.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import { readText } from '../../core/system/read-text.ts';
import { runsAsCabinetMember } from '../../engine/catalog/cabinet-member.ts';
import { listTriageFolders, readTriageHistory, type TriageHistory } from '../../engine/catalog/triage-history.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { describeFailures } from './health-findings.ts';
import type { AssessmentTarget } from './target.ts';

/** Only a member's latest findings in each project are checked for duplicates, so that old ones stop counting. */
const LATEST_FINDINGS = 20;
const MAX_EXAMPLES = 3;
const SCOPE_KEYS = ['files', 'topics', 'standing-mandate'];

/** What is known of a cabinet member besides its runs. */
export interface CabinetMemberResults {
  /** By id: the assertions of its suite that the triage history answers. */
  readonly measured: ReadonlyMap<string, AssessedAssertion>;
  readonly findings: readonly Finding[];
  /** Its declared scope, as facts for the judge. */
  readonly scope: readonly string[];
}

type TriageResult = Pick<AssessedAssertion, 'verdict' | 'met' | 'unmet' | 'evidence'>;

/** Cached by the skill index, which all targets of an audit share, so each history is read once. */
const rememberHistory = memoizeWithin<TriageHistory>();

function loadTriageHistory(workspace: Workspace, { skill, index }: AssessmentTarget): TriageHistory {
  const owner = skill?.scope === 'project' ? skill.owner : '';
  return rememberHistory(index, owner, () => readTriageHistory(workspace.paths, listTriageFolders(workspace, skill)));
}

function triageEvidence(
  outcome: AssertionEvidence['outcome'],
  reason: string,
  quote: string | null = null,
): AssertionEvidence {
  return { execution: FROM_TRIAGE, outcome, quote, reason };
}

function measureSignalQuality(own: readonly TriagedFinding[], minSample: number): TriageResult {
  const rejected = own.filter(({ fate }) => fate === 'rejected');
  const [met, unmet] = [own.filter(({ fate }) => fate === 'accepted').length, rejected.length];
  if (met + unmet < minSample) {
    const reason = `${pluralize(met + unmet, 'finding')} of this member have a verdict in pib.db or reviews/<date>/triage.json.`;
    return { verdict: 'untestable', met, unmet, evidence: [triageEvidence('not-applicable', reason)] };
  }
  const share = `${unmet} of its ${pluralize(met + unmet, 'triaged finding')} (${Math.round((100 * unmet) / (met + unmet))}%) were rejected or archived.`;
  return unmet > met
    ? {
        verdict: 'fail',
        met,
        unmet,
        evidence: [triageEvidence('unmet', `${share} The latest:`, rejected.at(-1)?.title)],
      }
    : { verdict: 'pass', met, unmet, evidence: [triageEvidence('met', share)] };
}

function measurePortfolioDiscipline(
  compared: number,
  duplicates: readonly DuplicateFinding[],
  minSample: number,
): TriageResult {
  const [met, unmet] = [compared - duplicates.length, duplicates.length];
  const examples = duplicates
    .slice(-MAX_EXAMPLES)
    .map(({ own, other }) => triageEvidence('unmet', `cabinet-${other.member} found the same as`, own.title));
  const none = `Of its ${pluralize(compared, 'latest finding')}, none repeats another member's.`;
  const evidence = unmet > 0 ? examples : [triageEvidence(compared > 0 ? 'met' : 'not-applicable', none)];
  return { verdict: decideVerdict(met, unmet, minSample), met, unmet, evidence };
}

function readDeclaredScope(skill: Skill | null): string[] {
  if (skill === null) return [];
  const { fields } = parseFrontmatter(readText(skill.path) ?? '');
  const declared = SCOPE_KEYS.filter((key) => fields[key]).map((key) => `${key}: ${JSON.stringify(fields[key])}`);
  return [skill.description, ...declared].map((fact) => `The agent's declared scope: ${fact}`);
}

/** Grades a cabinet member on its triage history, except for assertions that have a check. Null for other skills. */
export async function assessCabinetMember(
  workspace: Workspace,
  target: AssessmentTarget,
  assertions: readonly Assertion[],
  minSample: number,
): Promise<CabinetMemberResults | null> {
  if (!runsAsCabinetMember(workspace, target)) return null;
  const name = cabinetMemberName(target.name);
  const { projects, problems } = loadTriageHistory(workspace, target);
  const byProject = projects.map((all) => {
    const own = all.filter(({ member }) => member === name);
    const latest = own.slice(-LATEST_FINDINGS);
    return { own, latest, duplicates: findDuplicateFindings(latest, all) };
  });
  const duplicates = byProject.flatMap((project) => project.duplicates);
  const compared = byProject.flatMap(({ latest }) => latest).length;
  const ownFindings = byProject.flatMap(({ own }) => own);
  const signal = measureSignalQuality(ownFindings, minSample);
  const measures = new Map([
    [SIGNAL_QUALITY, signal],
    [PORTFOLIO_DISCIPLINE, measurePortfolioDiscipline(compared, duplicates, minSample)],
  ]);
  // The title of a finding about a leaked key may contain the key.
  const redact = await loadRedactor();
  const measured = new Map<string, AssessedAssertion>();
  for (const { id, text, kind, critical, check } of assertions) {
    const measure = check === null && measures.get(id);
    if (!measure) continue;
    const evidence = measure.evidence.map((each) => ({ ...each, quote: each.quote && redact(each.quote) }));
    const passed = measure.verdict === 'untestable' ? null : measure.verdict === 'pass';
    const assertion = { id, text, kind, critical, judged: false, passed, notApplicable: 0, cannotTell: 0, errors: 0 };
    measured.set(id, { ...assertion, ...measure, evidence });
  }

  const action = formatCommand('review', target.name);
  const inAudit = { action: null, evidence: describeFailures([...measured.values()]) };
  const findings: Finding[] = problems.map((message) => ({ kind: 'triage-unreadable', message, action: null }));
  if (signal.verdict === 'fail') {
    const message = `It is miscalibrated: ${signal.unmet} of its ${pluralize(signal.met + signal.unmet, 'triaged finding')} were rejected or archived, which is over half.`;
    findings.push({ kind: 'miscalibrated', count: signal.unmet, message, action, inAudit });
  }
  if (duplicates.length > 0) {
    const others = [...new Set(duplicates.map(({ other }) => `cabinet-${other.member}`))].sort().join(', ');
    const message = `In ${duplicates.length} of its ${pluralize(compared, 'latest finding')} it duplicates ${others}.`;
    findings.push({ kind: 'duplicate-findings', count: duplicates.length, message, action, inAudit });
  }
  return { measured, findings, scope: readDeclaredScope(target.skill) };
}
