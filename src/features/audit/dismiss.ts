import { UserError } from '../../core/base/user-error.ts';
import {
  type Dismissal,
  deleteDismissals,
  listDismissals,
  loadOpenFindings,
  type StoredFinding,
  saveDismissals,
} from '../../engine/store/findings.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

const MIN_KEY_LENGTH = 4;

/** Reports show only the start of a key. */
function findByKey<T extends StoredFinding>(findings: readonly T[], typed: string, where: string, hint: string): T {
  const start = typed.trim().toLowerCase();
  const matches = start.length < MIN_KEY_LENGTH ? [] : findings.filter(({ key }) => key.startsWith(start));
  const [first] = matches;
  if (first && matches.length === 1) return first;
  const candidates = first ? matches : findings.filter(({ skill }) => skill === typed.trim().replace(/^\//, ''));
  const listed = candidates.map(({ key, kind }) => `${key} (${kind})`).join(', ');
  throw new UserError(
    first ? `More than one key starts with ${typed}.` : `No finding ${where} has the key ${typed}.`,
    listed ? `Give one of these keys: ${listed}.` : hint,
  );
}

/** Hides findings of the last audit from later ones. If a key is wrong, nothing is dismissed. */
export function dismissFindings({ store, now }: Workspace, keys: readonly string[]): Dismissal[] {
  const known = [
    ...new Map<string, StoredFinding>([
      ...listDismissals(store).map((each) => [each.key, each] as const),
      ...loadOpenFindings(store),
    ]).values(),
  ];
  const hint = 'Run skill-health audit --all, which gives each finding its key.';
  const found = new Set(keys.map((key) => findByKey(known, key, 'of the last audit', hint)));
  const dismissals = [...found].map((finding) => ({ ...finding, dismissedAt: now() }));
  saveDismissals(store, dismissals);
  return dismissals;
}

/** With no keys, it undoes every dismissal. */
export function undoDismissals({ store }: Workspace, keys: readonly string[]): Dismissal[] {
  const all = listDismissals(store);
  const hint = 'Run skill-health dismiss to list what is dismissed.';
  const undone =
    keys.length === 0 ? all : [...new Set(keys.map((key) => findByKey(all, key, 'that is dismissed', hint)))];
  deleteDismissals(
    store,
    undone.map(({ key }) => key),
  );
  return undone;
}
