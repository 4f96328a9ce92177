import path from 'node:path';
import { loadRedactor } from '../../core/redact/redact.ts';
import type { Paths } from '../../core/system/paths.ts';
import { askGit } from './place.ts';

/** No slash, space or @, so no path, sentence or address. */
const PLAIN_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.:-]{0,99}$/u;
const NOBODY = new Set(['root', 'admin', 'user', 'home', 'dev', 'test', 'node', 'runner', 'ubuntu', 'claude', 'code']);

function wordsOf(text: string): string[] {
  const unaccented = text.normalize('NFD').replace(/\p{M}/gu, '');
  return unaccented.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
}

/** Gives the test for a name that may leave this machine: a plain one, with no secret and no word of the user's own name. */
export async function loadDiscretion(paths: Paths): Promise<(name: string) => boolean> {
  const redact = await loadRedactor();
  const { USER, LOGNAME, USERNAME } = paths.env;
  const names = [USER, LOGNAME, USERNAME, path.basename(paths.home), askGit(paths, paths.home, 'config', 'user.name')];
  const personal = new Set(wordsOf(names.join(' ')).filter((word) => !NOBODY.has(word)));
  const answers = new Map<string, boolean>();
  const judge = (name: string): boolean =>
    PLAIN_NAME.test(name) &&
    redact(name) === name &&
    !wordsOf(`${name} ${name.replace(/\p{Lu}/gu, ' $&')}`).some((word) => personal.has(word));
  return (name) => {
    const answer = answers.get(name) ?? judge(name);
    answers.set(name, answer);
    return answer;
  };
}
