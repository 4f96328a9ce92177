import type { Span } from './assigned-value.ts';
import { isLiteral, looksLikeId, looksRandom } from './secret-values.ts';

/** A one-letter flag has no name to go by, so these are the programs in which it takes a password. */
const PROGRAMS: Readonly<Record<string, RegExp>> = {
  p: /\b(?:mysql\w*|mariadb[\w-]*|mongo\w*|cqlsh|cypher-shell|(?:docker|podman|az|oc|cf|registry) login|7za?|(?:un)?rar) |\bsshpass $/,
  P: /\b(?:sqlcmd|bcp|(?:un)?zip|mosquitto_\w+|ipmitool) /,
  a: /\b(?:redis|valkey)-\w+ /,
  w: /\b(?:ldap\w+|add-\w+-password) /,
  b: /\bcurl /,
  N: /\bssh-keygen /,
  k: /\bopenssl /,
};
/** These ask for the password when a blank follows the flag. The next word is then a database or an archive. */
const ATTACHED_ONLY = /\b(?:mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar) /;
const TAKES_LOGIN = /\b(?:curl|https?|smbclient|lftp) /;

/** What `FLAG` can start with, in either case. */
export const PASSWORD_FLAGS = [' -p', ' -a', ' -w', ' -k', ' -n', ' -b', ' -u', ' --user', ' --auth'];
const FLAG = / -(?:([pPawkN]|b(?= ["']?\w+=))([ =]{0,8})|(?:[uUa]|-user|-auth)[ =]{0,8}(?=["']?[\w.@-]{0,100}[:%]))/y;
const LOGIN = /["']?[\w.@-]{0,100}[:%]/y;
const VALUE = /"([^"\n]{3,200})"|'([^'\n]{3,200})'|(?!-)([^\s"'`\\]{3,200})/y;

/** Passwords after the flags at these positions: any value for a known program, and a random-looking one for the rest. */
export function findCommandPasswords(text: string, flags: readonly number[]): Span[] {
  const secrets: Span[] = [];
  for (const position of flags) {
    FLAG.lastIndex = position;
    const flag = position < (secrets.at(-1)?.end ?? 0) ? null : FLAG.exec(text);
    if (!flag) continue;
    const [, letter, blank] = flag;
    const before = text.slice(Math.max(0, flag.index - 200), flag.index + 1).replace(/\\\r?\n/g, ' ');
    const command = before.slice(Math.max(...['\n', '|', ';', '&'].map((sign) => before.lastIndexOf(sign))) + 1);
    LOGIN.lastIndex = FLAG.lastIndex;
    const login = TAKES_LOGIN.test(command) ? LOGIN.exec(text) : null;
    VALUE.lastIndex = FLAG.lastIndex + (login?.[0].length ?? 0);
    const found = letter || login ? VALUE.exec(text) : null;
    const value = found?.[1] ?? found?.[2] ?? found?.[3];
    if (!found || value === undefined || !isLiteral(value) || value.startsWith('//')) continue;
    // A port is published with -p too, and an image may be named after its program.
    const isKnown =
      PROGRAMS[letter ?? '']?.test(command) &&
      !(blank && ATTACHED_ONLY.test(command)) &&
      !/^[\d.]+:[\d:]+$/.test(value);
    if (!login && !isKnown && (looksLikeId(value) || /[\s/]/.test(value) || !looksRandom(value))) continue;
    const start = found.index + (found[3] === undefined ? 1 : 0);
    secrets.push({ start, end: start + value.length });
  }
  return secrets;
}
