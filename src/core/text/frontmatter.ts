export interface FrontmatterParts {
  /** Everything before the body, with both `---` marks. Empty when the text has no frontmatter. */
  readonly head: string;
  /** The YAML between the marks. Null when the text has no frontmatter. */
  readonly source: string | null;
  readonly body: string;
}

const CLOSING_RULES = {
  'own-line': /^---[ \t]*\r?\n((?:[\s\S]*?\n)??)---[ \t]*(?:\r?\n|$)/,
  // Claude Code ends a skill's frontmatter at the first `---`, even in the middle of a line.
  anywhere: /^---[ \t]*\r?\n([\s\S]*?)---\s*/,
};

/** Splits Markdown without changing it: `head + body` is the text. `closing` says where the second `---` may be. */
export function splitFrontmatter(text: string, closing: keyof typeof CLOSING_RULES = 'own-line'): FrontmatterParts {
  const [head = '', source = null] = CLOSING_RULES[closing].exec(text) ?? [];
  return { head, source, body: text.slice(head.length) };
}
