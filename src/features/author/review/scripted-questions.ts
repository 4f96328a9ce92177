import type { LintDiagnostic, LintRule } from '../../lint/diagnostics.ts';
import type { ReviewAnswer, ReviewDimension } from './result.ts';

type QuestionRow = readonly [id: string, dimension: ReviewDimension, question: string, ...failedBy: LintRule[]];

const FRONTMATTER_RULES: LintRule[] = [
  'frontmatter-missing',
  'frontmatter-ignored',
  'frontmatter-cut',
  'yaml-invalid',
  'encoding',
];

const CRITICAL_QUESTIONS: readonly QuestionRow[] = [
  ['file-exists', 'structure', 'Is there a SKILL.md where Claude Code loads it?', 'not-loaded'],
  ['frontmatter-mapping', 'structure', 'Is the frontmatter a valid YAML mapping?', ...FRONTMATTER_RULES],
  ['name-valid', 'discovery', 'Is the name valid?', 'name-kebab', 'name-length'],
  ['description-valid', 'discovery', 'Is there a description of at most 1,024 characters?', 'desc-present'],
  ['no-angle-brackets', 'discovery', 'Are the name and description free of angle brackets?', 'angle-brackets'],
  ['no-secrets', 'robustness', 'Is it free of secrets?', 'secret'],
];

const OTHER_QUESTIONS: readonly QuestionRow[] = [
  ['says-when', 'discovery', 'Does the description say when to use the skill?', 'desc-triggers'],
  ['says-when-not', 'discovery', 'Does the description say when not to use it?', 'desc-boundary'],
  ['no-procedure', 'discovery', 'Does the description leave the steps to the body?', 'desc-procedure'],
  ['name-fits', 'discovery', "Is the name the folder's, with no reserved word?", 'name-matches-dir', 'name-reserved'],
  ['third-person', 'clarity', 'Is the description in the third person?', 'desc-3rd-person'],
  ['headings', 'clarity', 'Does a long body have headings?', 'headings'],
  ['body-length', 'structure', 'Does the file have at most 500 lines?', 'body-length'],
  ['no-extra-docs', 'structure', 'Is the folder free of a README and a changelog?', 'extra-docs'],
  ['references-shallow', 'structure', 'Are references one level deep?', 'refs-depth'],
  ['references-resolve', 'robustness', 'Does every file that it links to exist?', 'refs-resolve', 'links-resolve'],
  ['no-home-paths', 'robustness', 'Is it free of paths into a home folder?', 'home-path'],
  ['no-empty-scripts', 'robustness', 'Does every script hold something?', 'script-empty'],
  ['has-examples', 'completeness', 'Does the body have an example?', 'has-examples'],
  ['finished', 'completeness', 'Does it have instructions, with no TODO left in?', 'todo', 'empty'],
];

function findingsAgainst([, , , ...failedBy]: QuestionRow, all: readonly LintDiagnostic[]): LintDiagnostic[] {
  return all.filter(({ rule }) => failedBy.includes(rule));
}

export function findCriticalFindings(all: readonly LintDiagnostic[]): LintDiagnostic[] {
  return CRITICAL_QUESTIONS.flatMap((row) => findingsAgainst(row, all));
}

/** Answers the scripted questions from one skill's lint findings, critical questions first. */
export function answerScriptedQuestions(all: readonly LintDiagnostic[]): ReviewAnswer[] {
  return [...CRITICAL_QUESTIONS, ...OTHER_QUESTIONS].map((row) => {
    const [id, dimension, question] = row;
    const asked = { id, dimension, critical: CRITICAL_QUESTIONS.includes(row), question };
    const findings = findingsAgainst(row, all);
    const reason = [...new Set(findings.map(({ message, fix }) => `${message} ${fix}`))].join('\n');
    const { file = null, line = null } = findings[0] ?? {};
    return { ...asked, by: 'script', answer: findings.length === 0 ? 'yes' : 'no', reason, quote: null, file, line };
  });
}
