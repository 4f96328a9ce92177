import path from 'node:path';
import type { Statement } from 'better-sqlite3';
import { isScalar, parseDocument, visit } from 'yaml';
import { parseJson } from '../../../core/base/json.ts';
import { errorMessage } from '../../../core/base/user-error.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import { readDecodedText } from '../../../core/system/read-text.ts';
import { writePrivateFile } from '../../../core/system/write-file.ts';
import { openSqlite } from '../sqlite.ts';
import { DATABASE_BACKUP, findFilePlace, isRedacted } from './places.ts';
import { redactStoredJson } from './redact-json.ts';
import { redactTables } from './redact-tables.ts';
import { listStateFiles } from './state-files.ts';

const NAMED_ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"' };

/** An escaped quote would hide an assignment, so each text between tags is redacted as it reads. */
function redactHtml(html: string, redact: Redact): string {
  return html.replace(/<(script|style)\b[\s\S]*?<\/\1>|<[^>]*>|([^<]+)/g, (match, _tag, escaped?: string) => {
    if (escaped === undefined) return match;
    const text = escaped.replace(/&(?:#(\d{2})|(\w+));/g, (entity, code?: string, name: string = '') =>
      code ? String.fromCharCode(Number(code)) : (NAMED_ENTITIES[name] ?? entity),
    );
    const clean = redact(text);
    return clean === text ? match : clean.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  });
}

/** Written as plain text, a mask at the start of a value would turn it into a list. */
function redactYaml(text: string, redact: Redact): string {
  const document = parseDocument(text);
  if (document.errors.length > 0) return redact(text);
  const before = String(document);
  visit(document, {
    Node(_key, node) {
      if (isScalar(node) && typeof node.value === 'string') node.value = redact(node.value);
      node.commentBefore &&= redact(node.commentBefore);
      node.comment &&= redact(node.comment);
    },
  });
  return String(document) === before ? text : String(document);
}

function redactJson(text: string, redact: Redact): string {
  const clean = redactStoredJson(parseJson(text), redact);
  return clean === undefined ? text : `${JSON.stringify(clean)}\n`;
}

const BY_EXTENSION: Readonly<Record<string, (text: string, redact: Redact) => string>> = {
  '.html': redactHtml,
  '.json': redactJson,
  '.yaml': redactYaml,
};

function redactTextFile(file: string, redact: Redact): void {
  const text = readDecodedText(file)?.text ?? '';
  const clean = BY_EXTENSION[path.extname(file)]?.(text, redact) ?? redact(text);
  if (clean !== text) writePrivateFile(file, clean);
}

function redactBackup(file: string, redact: Redact): void {
  const backup = openSqlite(file, { timeout: 60_000 });
  try {
    backup.pragma('secure_delete = on');
    const statement = <Row>(sql: string): Statement<unknown[], Row> => backup.prepare<unknown[], Row>(sql);
    redactTables({ statement, write: (work) => backup.transaction(work).immediate() }, redact);
  } finally {
    backup.close();
  }
}

/** Returns a message for each file that could not be redacted. */
export function redactStateFiles(state: string, redact: Redact): string[] {
  return listStateFiles(state).flatMap((name) => {
    if (!isRedacted(findFilePlace(name)?.holds)) return [];
    const file = path.join(state, name);
    try {
      (DATABASE_BACKUP.test(name) ? redactBackup : redactTextFile)(file, redact);
      return [];
    } catch (error) {
      return `${file} could not be checked for secrets, so delete it if you do not need it: ${errorMessage(error)}`;
    }
  });
}
