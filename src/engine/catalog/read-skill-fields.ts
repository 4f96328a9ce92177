import type { SkillFile } from '../../agents/agent.ts';
import { errorMessage } from '../../core/base/user-error.ts';
import { revisionId } from '../../core/domain/revision.ts';
import type { SkillFields } from '../../core/domain/skill.ts';
import { decodeText, readDecodedText } from '../../core/system/read-text.ts';
import { cacheSkillFields, loadCachedSkillFields, type SkillFileKey } from '../store/skill-fields-cache.ts';
import type { Store } from '../store/store.ts';
import type { ParsedSkill } from './parse-skill.ts';

type KeyedSkillFile = SkillFile & SkillFileKey;

interface CacheMiss extends ParsedSkill {
  readonly file: KeyedSkillFile;
}

export function canonicalName(file: SkillFile, fields: SkillFields): string {
  return (fields.title && file.nameFromTitle?.(fields.title)) || file.name;
}

function fieldsOfUnreadableFile(cause: string): SkillFields {
  const defaults = { title: null, description: '', userInvocable: true, modelInvocable: true, conditional: false };
  return { ...defaults, revision: revisionId(''), defect: cause.replace(/\.$/, '') };
}

/** Stores what was parsed, and each text as a revision, so that it can be run again after an edit. */
async function storeParsedSkills(
  store: Store,
  misses: readonly CacheMiss[],
  now: number,
): Promise<Map<KeyedSkillFile, SkillFields>> {
  const { redactAll } = await import('../../core/redact/redact.ts');
  const { saveRevision } = await import('../store/revisions.ts');
  const clean = await redactAll(misses.flatMap(({ text, body, fields }) => [text, body, fields.description]));
  const stored = new Map<KeyedSkillFile, SkillFields>();
  store.write(() => {
    for (const [index, { file, fields }] of misses.entries()) {
      const [text = '', body = '', description = ''] = clean.slice(3 * index, 3 * index + 3);
      const skill = canonicalName(file, fields);
      saveRevision(store, { skill, id: fields.revision, text, body, sample: null, firstSeenAt: now });
      cacheSkillFields(store, file, { ...fields, description });
      stored.set(file, { ...fields, description });
    }
  });
  return stored;
}

/** Each file with its fields. Only files that changed are parsed; with no store, all are, and nothing is stored. */
export async function readSkillFields<File extends KeyedSkillFile>(
  files: readonly File[],
  store: Store | null,
  now: number,
): Promise<{ file: File; fields: SkillFields }[]> {
  const read: { file: File; fields: SkillFields }[] = [];
  const misses: CacheMiss[] = [];
  for (const file of files) {
    const cached = store && loadCachedSkillFields(store, file);
    if (cached) {
      read.push({ file, fields: cached });
      continue;
    }
    const { parseSkill } = await import('./parse-skill.ts');
    try {
      const decoded = file.embedded ? decodeText(Buffer.from(file.embedded.text)) : readDecodedText(file.path);
      if (decoded === null) continue;
      const parsed = parseSkill(decoded);
      misses.push({ ...parsed, file });
      read.push({ file, fields: parsed.fields });
    } catch (error) {
      read.push({ file, fields: fieldsOfUnreadableFile(errorMessage(error)) });
    }
  }
  if (!store || misses.length === 0) return read;
  const stored = await storeParsedSkills(store, misses, now);
  return read.map(({ file, fields }) => ({ file, fields: stored.get(file) ?? fields }));
}
