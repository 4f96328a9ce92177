import { findAssignedValue, type SecretName, type Span } from './assigned-value.ts';
import { findNearbyValue } from './nearby-value.ts';
import { classifyName, NAME_STEM } from './secret-names.ts';

const MAX_NAME_PART = 60;
const IN_NAME = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w-]/.test(String.fromCharCode(code))));

/** The whole name around a stem, with its kind if it is secret-looking. */
function readName(text: string, stem: number): SecretName | Span {
  let [start, end] = [stem, stem];
  while (stem - start < MAX_NAME_PART && IN_NAME[text.charCodeAt(start - 1)] === 1) start--;
  while (end - stem < MAX_NAME_PART && IN_NAME[text.charCodeAt(end)] === 1) end++;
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
 * The general rule: a secret-looking value near a secret-looking name. One pass finds the names, and the search around
 * each is bounded, so the time is linear in the text.
 */
export function findNamedSecrets(text: string): Span[] {
  const secrets: Span[] = [];
  NAME_STEM.lastIndex = 0;
  for (let stem = NAME_STEM.exec(text); stem; stem = NAME_STEM.exec(text)) {
    const last = secrets.at(-1);
    if (last && stem.index >= last.start && stem.index < last.end) {
      NAME_STEM.lastIndex = last.end;
      continue;
    }
    const name = readName(text, stem.index);
    if ('kind' in name) secrets.push(...findValues(text, name));
    NAME_STEM.lastIndex = name.end;
  }
  // Another name, with its own value, may stand between a name and the value that it found.
  return secrets.sort((a, b) => a.start - b.start);
}
