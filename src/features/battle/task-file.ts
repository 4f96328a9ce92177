import fs from 'node:fs';
import { isMap, isSeq, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';
import type { Json } from '../../core/base/json.ts';
import type { Task } from '../../core/domain/suite.ts';
import { encodeText, readDecodedText, requireValidText } from '../../core/system/read-text.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import { MAX_YAML_BYTES } from '../../core/system/yaml-file.ts';
import { loadSuite, parseSuite } from '../../engine/catalog/suite-file.ts';

/** A task, or a change to one, as it is written in a suite's file. */
export interface WrittenTask extends Partial<Omit<Task, 'assertions'>> {
  readonly id: string;
  readonly assertions?: readonly Json[];
  /** Lines of comment above a new task. */
  readonly notes?: readonly string[];
}

export interface TaskEdits {
  /** Lines of comment at the top of a new file. */
  readonly heading?: readonly string[];
  /** A task with a known id has these keys replaced. Any other is added. */
  readonly put?: readonly WrittenTask[];
  readonly drop?: readonly string[];
}

/** Removes line breaks, so that a user's text cannot end the comment that holds it. */
function toYamlComment(lines: readonly string[]): string {
  return lines.map((line) => ` ${line.replace(/[\s\p{Cc}]+/gu, ' ')}`.trimEnd()).join('\n');
}

/** Changes the tasks of a suite's file, or starts one, keeping whatever else a person has written there. */
export function editTaskFile(file: string, { heading = [], put = [], drop = [] }: TaskEdits): void {
  const saved = readDecodedText(file, MAX_YAML_BYTES);
  if (saved) requireValidText(file, saved);
  const text = saved?.text ?? null;
  // A file with a mistake in it is reported, never written over.
  if (text !== null) parseSuite(file, text);
  const document = parseDocument(text?.replace(/\r\n?/g, '\n') ?? '', { merge: true });
  if (text === null) document.commentBefore = toYamlComment(heading) || null;
  if (!isSeq(document.get('tasks'))) document.set('tasks', document.createNode([]));
  const tasks = document.get('tasks') as YAMLSeq;
  const getId = (item: unknown): string | null => (isMap(item) ? String(item.get('id')).trim() : null);

  tasks.items = tasks.items.filter((item) => !drop.includes(getId(item) ?? ''));
  for (const { notes = [], ...fields } of put) {
    const known = tasks.items.find((item) => getId(item) === fields.id) as YAMLMap | undefined;
    if (known) for (const [key, value] of Object.entries(fields)) known.set(key, document.createNode(value));
    else {
      const spaceBefore = tasks.items.length > 0;
      tasks.add(
        Object.assign(document.createNode(fields), { commentBefore: toYamlComment(notes) || null, spaceBefore }),
      );
    }
  }
  // A suite with nothing in it could not be read again.
  if (tasks.items.length === 0 && Object.keys(document.toJS()).length === 1) fs.rmSync(file, { force: true });
  else {
    const edited = document.toString({ lineWidth: 0 });
    parseSuite(file, edited);
    writePrivateFile(file, saved ? encodeText(edited, saved) : edited);
  }
}

export function loadTaskFile(file: string): readonly Task[] {
  return fs.existsSync(file) ? loadSuite(file).tasks : [];
}
