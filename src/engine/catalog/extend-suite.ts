import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, isSeq, type Pair, parseDocument } from 'yaml';
import { UserError } from '../../core/base/user-error.ts';
import type { Suite } from '../../core/domain/suite.ts';
import { buildSuiteDocument, type SuiteComments } from './format-suite.ts';
import { parseSuite } from './suite-file.ts';

const LISTS = [['assertions'], ['tasks'], ['triggers', 'should'], ['triggers', 'shouldNot']] as const;

function listItems({ assertions, tasks, triggers }: Suite): (readonly unknown[])[] {
  return [assertions, tasks, triggers.should, triggers.shouldNot];
}

/** The text of a suite's file with more assertions, tasks and prompts. Its own entries and comments stay. */
export function extendSuiteYaml(file: string, text: string, added: Suite, comments: SuiteComments): string {
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), { merge: true });
  const source = buildSuiteDocument(added, comments);
  for (const at of LISTS) {
    const items = source.getIn(at);
    if (!isSeq(items)) continue;
    // A section that the file lacks comes whole, with the comment that explains it.
    if (!document.has(at[0]) && isMap(document.contents) && isMap(source.contents)) {
      const isSection = ({ key }: Pair): boolean => isScalar(key) && key.value === at[0];
      document.add(source.contents.items.find(isSection));
    }
    if (document.getIn(at) === items) continue;
    if (at.length > 1 && !isMap(document.get(at[0]))) document.set(at[0], document.createNode({}));
    const list = document.getIn(at);
    if (isSeq(list) && list.items.length > 0) {
      const [first] = items.items;
      if (isMap(first)) first.spaceBefore = true;
      list.items.push(...items.items);
    } else document.setIn(at, items);
  }
  const extended = document.toString({ lineWidth: 0 });
  const after = listItems(parseSuite(file, extended));
  const isIntact = listItems(parseSuite(file, text)).every((items, index) =>
    isDeepStrictEqual(items, after[index]?.slice(0, items.length)),
  );
  if (isIntact) return text.includes('\r\n') ? extended.replaceAll('\n', '\r\n') : extended;
  throw new UserError(
    `${file} was left as it is, because one of its lists comes from a YAML alias.`,
    'Leave out --add, use --print, and copy what you want.',
  );
}
