import { Lexer, Parser } from 'yaml';

export const MAX_YAML_DEPTH = 64;

/** The parser takes a kilobyte for each open level, so a long text is first walked only as far as the limit. */
export function isNestedTooDeep(source: string): boolean {
  if (source.length < 10_000) return false;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    // The stack also holds the document, and the value being read.
    if (parser.stack.length > MAX_YAML_DEPTH + 3) return true;
  }
  return false;
}
