export interface Line {
  /** From 1, in the whole file. */
  readonly number: number;
  readonly text: string;
}

export interface Link {
  readonly line: number;
  /** As written, without its anchor or query. */
  readonly target: string;
}

const FENCE = /^[\s>]{0,40}(?:(?:[-*+]|\d{1,9}[.)])[ \t]{1,4})?(`{3,}(?!.*`)|~{3,})(.*)$/;
/** A longer line is data, and some patterns take time that grows with the square of a line. */
const LONGEST_LINE = 20_000;

export function linesOf(text: string, first: number = 1): Line[] {
  return text.split('\n').map((line, index) => ({ number: first + index, text: line.slice(0, LONGEST_LINE) }));
}

export function hasFence(lines: readonly Line[]): boolean {
  return lines.some(({ text }) => FENCE.test(text));
}

function outsideFences(lines: readonly Line[]): Line[] {
  const open: { marks: string; holdsMarkdown: boolean }[] = [];
  return lines.filter(({ text }) => {
    const [, marks, rest = ''] = FENCE.exec(text) ?? [];
    const inner = open.at(-1);
    if (marks === undefined) return inner === undefined;
    const info = rest.trim();
    // Authors nest a fence in a Markdown example without lengthening the outer one, and a model reads it as they mean it.
    if (!inner || (inner.holdsMarkdown && info !== '' && marks === inner.marks)) {
      open.push({ marks, holdsMarkdown: /^(markdown|mdx?)$/i.test(info) });
    } else if (info === '' && marks.startsWith(inner.marks)) open.pop();
    return false;
  });
}

function outsideIndentedCode(lines: readonly Line[]): Line[] {
  let [inList, mayBeCode] = [false, true];
  return lines.filter(({ text }) => {
    const isBlank = text.trim() === '';
    if (!isBlank && !inList && mayBeCode && /^( {4}|\t)/.test(text)) return false;
    if (/^\s*([-*+]|\d+[.)])\s/.test(text)) inList = true;
    else if (/^\S/.test(text)) inList = false;
    mayBeCode = isBlank;
    return true;
  });
}

/** The lines that are no code block, with inline code blanked. */
export function proseOf(lines: readonly Line[]): Line[] {
  return outsideIndentedCode(outsideFences(lines)).map(({ number, text }) => ({
    number,
    text: text.replace(/(?<!`)(`{1,8})(?!`).*?(?<!`)\1(?!`)/g, '…'),
  }));
}

const INLINE_LINK =
  /(?<![\w\\])\[(?:[^[\]]|\[[^[\]]{0,300}\]){0,300}\]\(\s*(?:<([^<>]+)>|((?:[^\s()]|\([^\s()]*\))+))(?:\s+["'][^)]*)?\s*\)/g;
const DEFINITION = /^ {0,3}\[[^\]^]+\]:\s*(?:<([^<>]+)>|(\S+))(?:\s+["'(].*)?\s*$/g;

/** A URL, an absolute path, a template, or a word such as the `url` of `[text](url)`, names no file of the skill. */
function isRelativeFile(target: string): boolean {
  return (
    !/^([a-z][\w+.-]*:|[/~\\]|www\.|path\/to\/)|[{}<>$*…@]|\.{3}/i.test(target) &&
    /^(\.\.?|references?|scripts|assets)\/|\/$|\.[a-z]\w*$/i.test(target)
  );
}

export function relativeLinks(prose: readonly Line[]): Link[] {
  let inComment = false;
  return prose.flatMap(({ number, text }) => {
    const line = `${inComment ? '<!--' : ''}${text}`;
    inComment = line.lastIndexOf('<!--') > line.lastIndexOf('-->');
    if (!line.includes(']')) return [];
    const shown = line.replace(/<!--.*?(-->|$)/g, '');
    return [...shown.matchAll(INLINE_LINK), ...shown.matchAll(DEFINITION)]
      .map(([, bracketed, bare]) => ({ line: number, target: (bracketed ?? bare ?? '').replace(/[#?].*/, '') }))
      .filter(({ target }) => isRelativeFile(target));
  });
}
