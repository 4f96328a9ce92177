import path from 'node:path';
import { getOrCreate } from '../../core/base/maps.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import { tryGit } from '../../core/system/git.ts';
import type { Paths } from '../../core/system/paths.ts';

/** No slash, space or @, so no path, sentence or address. */
const PLAIN_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.:-]{0,99}$/u;
const GENERIC_ACCOUNT = /^(root|admin|user|home|dev|test|node|runner|ubuntu|claude|code)$/;

function splitWords(text: string): string[] {
  const unaccented = text.normalize('NFD').replace(/\p{M}/gu, '');
  return unaccented.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
}

/** A name may be sent to the server only if it is plain and contains no secret and no part of the user's name. */
export async function loadShareableNameCheck(paths: Paths): Promise<(name: string) => boolean> {
  const redact = await loadRedactor();
  const { USER, LOGNAME, USERNAME } = paths.env;
  const names = [USER, LOGNAME, USERNAME, path.basename(paths.home), tryGit(paths, paths.home, 'config', 'user.name')];
  const personal = new Set(splitWords(names.join(' ')).filter((word) => !GENERIC_ACCOUNT.test(word)));
  const answers = new Map<string, boolean>();
  const isShareable = (name: string): boolean =>
    PLAIN_NAME.test(name) &&
    redact(name) === name &&
    !splitWords(`${name} ${name.replace(/\p{Lu}/gu, ' $&')}`).some((word) => personal.has(word));
  return (name) => getOrCreate(answers, name, () => isShareable(name));
}
