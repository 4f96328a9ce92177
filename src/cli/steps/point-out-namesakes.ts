import { pluralize } from '../../core/base/strings.ts';
import { shortId } from '../../core/domain/invocation.ts';
import { displayPath, toSingleLine } from '../../core/text/terminal.ts';
import { listOwnInvocations } from '../../engine/catalog/identity/own-records.ts';
import type { IndexedSkill, SkillIdentity } from '../../engine/catalog/identity/types.ts';
import type { Store } from '../../engine/store/store.ts';
import { terminal } from '../environment.ts';
import { warn } from '../terminal/output.ts';

const SHOWN_NAMESAKES = 3;

function describeOrigin({ kind, project }: SkillIdentity): string {
  if (project === null) return kind === 'unknown' ? 'another one' : `the ${kind} one`;
  return `the one ${kind === 'project' ? 'of' : 'used in'} ${displayPath(terminal, project)}`;
}

/** Says so when the history has other skills with this one's name, and how to ask for them. */
export function pointOutNamesakes(store: Store, { key, name, index }: IndexedSkill): void {
  const others = index.used.filter((other) => other.key !== key && other.name === name);
  const shown = others.slice(0, SHOWN_NAMESAKES).flatMap((other) => {
    const runs = listOwnInvocations(store, { ...other, index });
    return runs[0] ? `${describeOrigin(other)} (${pluralize(runs.length, 'run')}, ${shortId(runs[0].id)})` : [];
  });
  if (shown.length === 0) return;
  const rest = others.length > SHOWN_NAMESAKES ? `, and ${others.length - SHOWN_NAMESAKES} more` : '';
  warn(
    `Other skills named ${toSingleLine(name)} are left out: ${shown.join(', ')}${rest}. ` +
      "To choose one, give its run's id in place of the name.",
  );
}
