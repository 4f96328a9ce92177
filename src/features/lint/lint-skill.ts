import path from 'node:path';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { bySeverity } from '../../core/domain/finding.ts';
import { loadRedactor, type Redact } from '../../core/redact/redact.ts';
import { decodeText, readDecodedText } from '../../core/system/read-text.ts';
import { BENCHMARK_CHECKS } from './benchmark-rules.ts';
import { computeLintScore, diagnostic, type LintDiagnostic, type LintedSkill } from './diagnostics.ts';
import { FIELD_CHECKS } from './field-rules.ts';
import { checkSideFiles } from './folder-rules.ts';
import { LINK_CHECKS } from './link-rules.ts';
import { LOADING_CHECKS } from './loading-rules.ts';
import { type ParsedSkillFile, parseSkillForLint } from './parsed-skill.ts';
import { checkSecrets } from './secret-rule.ts';
import { STYLE_CHECKS } from './style-rules.ts';
import { createFolderTarget, type LintTarget } from './targets.ts';

const MAX_MESSAGE_LENGTH = 400;
/** The longest real skills have a few thousand. */
const MAX_LINES = 50_000;

export interface LintTargetResult {
  readonly linted: LintedSkill;
  /** Null when the file cannot be read. */
  readonly subject: ParsedSkillFile | null;
}

function runRules(subject: ParsedSkillFile, redact: Redact): LintDiagnostic[] {
  const forSkills = subject.kind === 'skill' ? [...BENCHMARK_CHECKS, ...STYLE_CHECKS] : [];
  return [
    ...checkSecrets(subject.text, redact),
    ...[...LOADING_CHECKS, ...FIELD_CHECKS, ...LINK_CHECKS, ...forSkills].flatMap((check) => [...check(subject)]),
    ...(subject.folder === null ? [] : checkSideFiles(subject.folder, redact)),
  ];
}

/** `read` is the parsed file, or the reason why it could not be read. */
function buildResult(target: LintTarget, read: ParsedSkillFile | LintDiagnostic, redact: Redact): LintedSkill {
  // Messages quote names, keys and paths, and any of them can contain a secret.
  const safe = (text: string): string => redact(text).slice(0, MAX_MESSAGE_LENGTH);
  const findings = [...target.known, ...('rule' in read ? [read] : runRules(read, redact))]
    .map((each) => ({ ...each, message: safe(each.message), fix: safe(each.fix) }))
    .sort((a, b) => bySeverity(a, b) || a.line - b.line);
  const score = 'rule' in read ? 0 : computeLintScore(findings);
  const { name: skill, scope, kind } = target;
  return { skill, path: target.path, scope, score: kind === 'skill' ? score : null, findings };
}

function readTarget(target: LintTarget): ParsedSkillFile | LintDiagnostic {
  try {
    const decoded = readDecodedText(target.path);
    if (decoded && decoded.text.split('\n', MAX_LINES + 1).length > MAX_LINES) {
      const message = `It was not checked. It has over ${pluralize(MAX_LINES, 'line')}.`;
      return diagnostic('warning', 'not-loaded', 1, message, 'Move data to files that the skill links to.');
    }
    if (decoded) return parseSkillForLint(target, decoded);
    const fix = 'Add the file. If it or its folder is a link, fix or remove the link.';
    return diagnostic('error', 'not-loaded', 1, 'The file is missing, or a link to it leads nowhere.', fix);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return diagnostic('warning', 'not-loaded', 1, `It was not checked. ${error.message}`, error.hint);
  }
}

export function lintTarget(target: LintTarget, redact: Redact): LintTargetResult {
  const read = readTarget(target);
  return { subject: 'rule' in read ? null : read, linted: buildResult(target, read, redact) };
}

/** One skill's folder. A missing or unreadable SKILL.md is a finding. */
export async function lintFolder(folder: string): Promise<LintedSkill> {
  return lintTarget(createFolderTarget(path.resolve(folder)), await loadRedactor()).linted;
}

/** A text as the SKILL.md of `folder`, whatever is saved there. With no folder, links and other files go unchecked. */
export async function lintText(
  text: string,
  { name, folder }: { readonly name: string; readonly folder: string | null },
): Promise<LintedSkill> {
  const place =
    folder === null ? { path: 'SKILL.md', folder, pluginRoot: null } : createFolderTarget(path.resolve(folder));
  const target: LintTarget = { ...place, name, kind: 'skill', scope: null, known: [] };
  return buildResult(target, parseSkillForLint(target, decodeText(Buffer.from(text))), await loadRedactor());
}
