import { REDACTION_RULES_VERSION } from '../../core/redact/rules-version.ts';
import { readMeta, writeMeta } from '../store/meta.ts';
import type { Workspace } from '../store/workspace.ts';

const APPLIED_RULES = 'redaction-rules';

/**
 * Applies the current rules to all that was stored under older ones, and returns a message for each file that it could
 * not change. The version is saved last, so that after a kill the next command starts again.
 */
export async function redactStoredText({ store, paths }: Workspace): Promise<string[]> {
  if (Number(readMeta(store, APPLIED_RULES)) >= REDACTION_RULES_VERSION) return [];
  const [{ loadRedactor }, { emptyTextCaches, redactTables }, { redactStateFiles }, { truncateWriteAheadLog }] =
    await Promise.all([
      import('../../core/redact/redact.ts'),
      import('../store/stored-text/redact-tables.ts'),
      import('../store/stored-text/redact-files.ts'),
      import('../store/erase.ts'),
    ]);
  const redact = await loadRedactor();
  redactTables(store, redact);
  emptyTextCaches(store);
  const problems = redactStateFiles(paths.state, redact);
  truncateWriteAheadLog(store);
  writeMeta(store, APPLIED_RULES, String(REDACTION_RULES_VERSION));
  return problems;
}
