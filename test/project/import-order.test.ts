import { expect, test } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import { newHome } from '../support/home.ts';

function checkImports(file: string, text: string) {
  const home = newHome();
  home.write(`src/${file}`, text);
  return home.spawn(process.execPath, [packageFile('scripts/check-imports.mjs'), `${home.dir}/src`]);
}

test('a folder may import from one that is listed before it', async () => {
  const result = await checkImports('features/audit/a.ts', "import { b } from '../assess/b.ts';");
  expect(result).toMatchObject({ code: 0, stderr: '' });
});

test.each([
  ['a later group', 'engine/store/a.ts', "import type { B } from '../../features/usage/b.ts';"],
  ['a later folder of its group', 'features/assess/a.ts', "export { b } from '../audit/b.ts';"],
  ['a later folder, loaded on demand', 'core/base/a.ts', "await import('../system/b.ts');"],
])('an import from %s is refused', async (_, file, text) => {
  const result = await checkImports(file, text);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(`${file} may not import`) });
});

test('a new folder must be given a place in the order', async () => {
  const result = await checkImports('features/new/a.ts', '');
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('no place in the import order') });
});
