import { rules } from '@secretlint/secretlint-rule-preset-recommend';

/** The part of secretlint's rule interface that its token rules use. */
interface TokenRule {
  readonly meta: { readonly id: string };
  create(
    context: { report(finding: unknown): void; createTranslator(): () => string },
    options: object,
  ): { file?(source: { content: string; ext: string }): void };
}

let reported = false;

/*
 * The rules are run directly and not through @secretlint/core, whose profiler keeps every call for ever, and which
 * lets a comment in the text switch it off.
 */
const scanners = (rules as readonly unknown[] as readonly TokenRule[])
  .filter((rule) => !rule.meta.id.endsWith('filter-comments'))
  .map((rule) => {
    const report = (): void => {
      reported = true;
    };
    return rule.create({ report, createTranslator: () => () => '' }, {});
  });

/** Whether secretlint knows a word as some service's token. */
export function isVendorToken(word: string): boolean {
  reported = false;
  for (const scanner of scanners) scanner.file?.({ content: word, ext: '' });
  return reported;
}
