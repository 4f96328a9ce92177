import path from 'node:path';
import { truncateMiddle } from '../../../core/base/strings.ts';
import { withoutAssessmentLog } from '../../../core/domain/revision.ts';
import { loadRedactor } from '../../../core/redact/redact.ts';
import { decodeText } from '../../../core/system/read-text.ts';
import { readReferenceFiles } from '../../../engine/catalog/reference-files.ts';

/** Limits in characters: for the skill's own file, and for all its other files together. */
const MAX_LENGTH = { own: 200_000, others: 60_000 };
const MAX_OTHER_FILES = 100;
/** Instructions and scripts are shown. Data and settings files are only named, since they may hold secrets. */
const READABLE = /\.(md|markdown|txt|sh|bash|py|[cm]?[jt]s|rb|ps1)$/i;

/** A text to review as if it were the folder's SKILL.md, whatever that file holds now. */
export interface ReviewedSkill {
  readonly name: string;
  readonly folder: string | null;
  readonly text: string;
}

export interface JudgeFile {
  readonly path: string;
  /** Null when the judge is only told that it is there. */
  readonly text: string | null;
}

/** What the judge is shown, the skill's own file first. It is redacted, and holds no log, suite or file from outside the folder. */
export async function collectJudgeFiles({ folder, text }: ReviewedSkill): Promise<JudgeFile[]> {
  const redact = await loadRedactor();
  const clean = (content: string): string => redact(content.replace(/\r\n?/g, '\n'));
  const ownFile = folder === null ? null : path.join(folder, 'SKILL.md');
  const others = ownFile ? readReferenceFiles({ file: ownFile, text, wholeFolder: true, trusted: false }) : [];
  let room = MAX_LENGTH.others;
  return [
    { path: 'SKILL.md', text: truncateMiddle(clean(withoutAssessmentLog(text)).trimEnd(), MAX_LENGTH.own) },
    ...others.slice(0, MAX_OTHER_FILES).map((file) => {
      const content = READABLE.test(file.path) ? decodeText(Buffer.from(file.base64, 'base64')).text : null;
      if (content === null || content.length > room) return { path: file.path, text: null };
      room -= content.length;
      return { path: file.path, text: clean(content) };
    }),
  ];
}
