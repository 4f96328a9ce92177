import { findAssignedValue, type SecretName, type Span } from './assigned-value.ts';
import { findNearbyValue } from './nearby-value.ts';
import { classifyName } from './secret-names.ts';

const NAME_AROUND = /(?<=([\w-]{0,60}))[\w-]{0,60}/y;

/** The whole name around a stem, with its kind if it is secret-looking. */
function readName(text: string, stem: number): SecretName | Span {
  NAME_AROUND.lastIndex = stem;
  const [after = '', before = ''] = NAME_AROUND.exec(text) ?? [];
  let start = stem - before.length;
  const end = stem + after.length;
  // The letter of an escape such as \n is not part of the name, and /etc/passwd is a file.
  if (text[start - 1] === '\\' && start < stem) start++;
  const name = text.slice(start, end);
  if (name === 'passwd' && text[start - 1] === '/') return { start, end };
  // "Key" takes its meaning from the word before it, as in "API key" or `public.key`.
  const previous = /^key$/i.test(name) ? /[A-Za-z]*[ .]$/.exec(text.slice(Math.max(0, start - 12), start)) : null;
  const kind = classifyName((previous?.[0] ?? '') + name);
  return kind === null ? { start, end } : { start, end, kind, text: name };
}

function findValues(text: string, name: SecretName): Span[] {
  const assigned = findAssignedValue(text, name);
  // A plain word may be a scheme or a command, with the real secret after it.
  const mayGoOn = assigned === null || /^[a-z-]+ $/i.test(text.slice(assigned.start, assigned.end + 1));
  return [assigned, mayGoOn ? findNearbyValue(text, name) : null].filter((span) => span !== null);
}

/**
 * The general rule: a secret-looking value near a secret-looking name, whose stem is at one of these positions. The search
 * around each name is bounded, so the time is linear in the text.
 */
export function findNamedSecrets(text: string, stems: readonly number[]): Span[] {
  const secrets: Span[] = [];
  let searched = 0;
  for (const stem of stems) {
    const last = secrets.at(-1);
    if (stem < searched || (last && stem >= last.start && stem < last.end)) continue;
    const name = readName(text, stem);
    if ('kind' in name) secrets.push(...findValues(text, name));
    searched = name.end;
  }
  // Another name, with its own value, may stand between a name and the value that it found.
  return secrets.sort((a, b) => a.start - b.start);
}
