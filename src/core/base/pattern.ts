import { getOrCreate } from './maps.ts';

const compiled = new Map<string, RegExp>();

/**
 * A suite's regular expression. `^` and `$` match at every line, and a leading `(?i)`, `(?s)` or `(?is)` sets those
 * flags, as in most other dialects. Throws a SyntaxError for a bad one.
 */
export function compileTextPattern(source: string): RegExp {
  return getOrCreate(compiled, `text ${source}`, () => {
    const [prefix = '', letters = ''] = /^\(\?([ims]+)\)/.exec(source) ?? [];
    // Unicode mode refuses harmless escapes such as \-, so it is on only where the pattern needs it.
    const unicode = /\\[pPu]\{|[\ud800-\udbff]/.test(source) ? 'u' : '';
    return new RegExp(source.slice(prefix.length), [...new Set(`m${letters}${unicode}`)].join(''));
  });
}

/** Matches a whole tool name in any letter case. */
export function compileToolPattern(source: string): RegExp {
  return getOrCreate(compiled, `tool ${source}`, () => new RegExp(`^(?:${new RegExp(source).source})$`, 'i'));
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}
