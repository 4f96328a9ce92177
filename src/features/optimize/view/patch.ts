import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileRewrite } from '../../../core/domain/file-change.ts';

/** A unified diff for `patch -p1`, run in the folder that the paths start from. */
export function formatRewrites(rewrites: readonly FileRewrite[]): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return rewrites
    .map(({ file, before, after }) => {
      const [from, to] = [before === null ? '/dev/null' : `a/${file}`, after === null ? '/dev/null' : `b/${file}`];
      return createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, options);
    })
    .join('');
}
