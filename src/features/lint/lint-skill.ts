import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import { counted } from '../../core/base/strings.ts';
import { bySeverity } from '../../core/domain/finding.ts';
import { loadRedactor, type Redact } from '../../core/redact/redact.ts';
import { decode, readDecoded } from '../../core/system/read-text.ts';
import { benchmarkFindings } from './benchmark-rules.ts';
import { fieldFindings } from './field-rules.ts';
import { folderFindings } from './folder-rules.ts';
import { linkFindings } from './link-rules.ts';
import { finding, type LintedSkill, type LintFinding, scoreOf } from './diagnostics.ts';
import { loadingFindings } from './loading-rules.ts';
import { secretFindings } from './secret-rule.ts';
import { styleFindings } from './style-rules.ts';
import { type Subject, subjectOf } from './parsed-skill.ts';
import { skillTarget, type Target } from './targets.ts';

const MAX_MESSAGE_LENGTH = 400;
/** The longest real skills have a few thousand. */
const MAX_LINES = 50_000;

export interface Examined {
  readonly linted: LintedSkill;
  /** Null when the file cannot be read. */
  readonly subject: Subject | null;
}

function runRules(subject: Subject, redact: Redact): LintFinding[] {
  const forSkills = subject.kind === 'skill' ? [benchmarkFindings, styleFindings] : [];
  return [
    ...secretFindings(subject.text, redact),
    ...[loadingFindings, fieldFindings, linkFindings, ...forSkills].flatMap((rules) => rules(subject)),
    ...(subject.folder === null ? [] : folderFindings(subject.folder, redact)),
  ];
}

function buildResult(target: Target, subject: Subject | null, found: LintFinding[], redact: Redact): LintedSkill {
  // Messages quote names, keys and paths, and any of them can contain a secret.
  const safe = (text: string): string => redact(text).slice(0, MAX_MESSAGE_LENGTH);
  const findings = [...target.known, ...found]
    .map((each) => ({ ...each, message: safe(each.message), fix: safe(each.fix) }))
    .sort((a, b) => bySeverity(a, b) || a.line - b.line);
  const score = subject ? scoreOf(findings) : 0;
  const { name: skill, scope, kind } = target;
  return { skill, path: target.path, scope, score: kind === 'skill' ? score : null, findings };
}

function readTarget(target: Target): Subject | LintFinding {
  try {
    const decoded = readDecoded(target.path);
    if (decoded && decoded.text.split('\n', MAX_LINES + 1).length > MAX_LINES) {
      throw new UserError(`It has over ${counted(MAX_LINES, 'line')}.`, 'Move data to files that the skill links to.');
    }
    if (decoded) return subjectOf(target, decoded);
    const fix = 'Add the file. If it or its folder is a link, fix or remove the link.';
    return finding('error', 'not-loaded', 1, 'The file is missing, or a link to it leads nowhere.', fix);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return finding('warning', 'not-loaded', 1, `It was not checked. ${error.message}`, error.hint);
  }
}

export function examine(target: Target, redact: Redact): Examined {
  const subject = readTarget(target);
  if ('rule' in subject) return { subject: null, linted: buildResult(target, null, [subject], redact) };
  return { subject, linted: buildResult(target, subject, runRules(subject, redact), redact) };
}

/** One skill's folder. A missing or unreadable SKILL.md is a finding. */
export async function lintFolder(folder: string): Promise<LintedSkill> {
  return examine(skillTarget(path.resolve(folder)), await loadRedactor()).linted;
}

/** A text as the SKILL.md of `folder`, whatever is saved there. With no folder, links and other files go unchecked. */
export async function lintText(
  text: string,
  { name, folder }: { readonly name: string; readonly folder: string | null },
): Promise<LintedSkill> {
  const place = folder === null ? { path: 'SKILL.md', folder, pluginRoot: null } : skillTarget(path.resolve(folder));
  const target: Target = { ...place, name, kind: 'skill', scope: null, known: [] };
  const [subject, redact] = [subjectOf(target, decode(Buffer.from(text))), await loadRedactor()];
  return buildResult(target, subject, runRules(subject, redact), redact);
}
