import {
  type Frontmatter,
  listedDescription,
  parseFrontmatter,
  readBooleanField,
  readTextField,
} from '../../agents/claude/skills/frontmatter.ts';
import { revisionBody, revisionId, withoutAssessmentLog } from '../../core/domain/revision.ts';
import type { SkillFields } from '../../core/domain/skill.ts';
import type { DecodedText } from '../../core/system/read-text.ts';

export interface ParsedSkill {
  readonly fields: SkillFields;
  /** The whole file without its log. */
  readonly text: string;
  readonly body: string;
}

function describeLoadDefect(
  { encoding, text }: DecodedText,
  { error, usedFallback, source }: Frontmatter,
): string | null {
  if (encoding !== 'utf-8') return 'it is saved as UTF-16, and Claude Code reads only UTF-8';
  if (source === null && text.includes('\0')) return 'it is not UTF-8 text, which is all that Claude Code reads';
  if (source === null && /^---\r(?!\n)/.test(text)) return 'its lines end in CR alone, so its frontmatter is ignored';
  if (/^[\w-]+:\u00a0/m.test(source ?? '')) return 'a key in its frontmatter is followed by a no-break space';
  if (error && !usedFallback) return `line ${error.line} is not valid YAML, so its whole frontmatter is dropped`;
  if (source === null && /^\s*---/.test(text)) {
    return 'its frontmatter is ignored: it must open with --- alone on line 1, and close with ---';
  }
  return text.trim() === '' ? 'the file is empty' : null;
}

export function parseSkill(file: DecodedText): ParsedSkill {
  const frontmatter = parseFrontmatter(file.text);
  const { fields, body } = frontmatter;
  return {
    fields: {
      title: readTextField(fields.name),
      description: listedDescription(frontmatter),
      revision: revisionId(body),
      userInvocable: fields['user-invocable'] === undefined || readBooleanField(fields['user-invocable']),
      modelInvocable: !readBooleanField(fields['disable-model-invocation']),
      conditional: Boolean(fields.paths),
      defect: describeLoadDefect(file, frontmatter),
    },
    text: withoutAssessmentLog(file.text),
    body: revisionBody(body),
  };
}
