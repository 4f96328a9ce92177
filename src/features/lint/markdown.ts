import MarkdownIt, { type Env, type StateBlock, type Token } from 'markdown-it';
import type { Line } from './lines.ts';

export interface MarkdownLink {
  readonly line: number;
  /** Without its anchor or query. */
  readonly target: string;
}

export interface MarkdownOutline {
  /** The lines outside code blocks, with inline code blanked. */
  readonly prose: readonly Line[];
  /** Links, images and link definitions, except those in code or comments. */
  readonly links: readonly MarkdownLink[];
  readonly hasFence: boolean;
  readonly hasHeading: boolean;
}

type BlockRule = (state: StateBlock, start: number, end: number, silent: boolean) => boolean;

const builtInRule = (name: string): BlockRule =>
  MarkdownIt('zero').enable(name).block.ruler.getRules('')[0] as BlockRule;
const readFence = builtInRule('fence');
const readHtml = builtInRule('html_block');

/** Authors nest a fence in a Markdown example without lengthening the outer one, and a model reads it as they mean it. */
const readNestedFences: BlockRule = (state, start, end, silent) => {
  const found = readFence(state, start, end, silent);
  const outer = state.tokens.at(-1);
  if (!found || silent || !outer || !/^(markdown|mdx?)$/i.test(outer.info.trim())) return found;
  const opener = new RegExp(`^[ \\t]*${outer.markup} ?\\w`, 'gm');
  const countOpeners = (): number => state.tokens.at(-1)?.content.match(opener)?.length ?? 0;
  // The fence that ended the block only closed an inner one, so the code goes on from that line.
  let open = countOpeners();
  while (open > 0 && readFence(state, state.line - 1, end, false)) open += countOpeners() - 1;
  return true;
};

/** Only comments count as HTML: skills wrap Markdown in tags such as <example>, and an HTML block would hide it. */
const readComment: BlockRule = (state, start, end, silent) =>
  state.src.startsWith('<!--', (state.bMarks[start] ?? 0) + (state.tShift[start] ?? 0)) &&
  readHtml(state, start, end, silent);

const parser = MarkdownIt({ html: true }).disable(['html_inline', 'table', 'emphasis', 'strikethrough']);
parser.normalizeLink = (url) => url;
parser.block.ruler.at('fence', readNestedFences, { alt: ['paragraph', 'reference', 'blockquote', 'list'] });
parser.block.ruler.at('html_block', readComment, { alt: ['paragraph', 'reference', 'blockquote'] });
// A model also follows a link definition that has no blank line before it.
parser.block.ruler.at('reference', builtInRule('reference'), { alt: ['paragraph'] });
// markdown-it records no position for inline tokens, and a finding needs its line.
parser.inline.State = class extends parser.inline.State {
  override push(type: string, tag: string, nesting: Token['nesting']): Token {
    return Object.assign(super.push(type, tag, nesting), { map: [this.pos, this.pos] });
  }
};

/** Reference links are found at their definitions, where the path is written. */
function findLinks(blocks: readonly Token[], { references }: Env, firstLine: number): MarkdownLink[] {
  const links: MarkdownLink[] = [];
  const add = (line: number, url: unknown): void => {
    links.push({ line, target: String(url).replace(/[#?].*/, '') });
  };
  for (const { type, content, map, meta } of blocks) {
    let line = firstLine + (map?.[0] ?? 0);
    const label = String(meta?.label);
    if (type === 'reference_definition' && !label.startsWith('^')) add(line, references?.[label]?.href);
    if (type !== 'inline' || !content.includes('](')) continue;
    const tokens: Token[] = [];
    parser.inline.parse(content, parser, {}, tokens);
    let offset = 0;
    let inComment = false;
    for (const token of tokens) {
      for (; offset < (token.map?.[0] ?? 0); offset++) if (content[offset] === '\n') line++;
      const marker = token.type === 'text' && token.content.match(/<!--|-->/g)?.at(-1);
      if (marker) inComment = marker === '<!--';
      if (inComment) continue;
      if (token.type === 'image') add(line, token.attrGet('src'));
      // `list[0](x)` is code that lacks its backticks.
      if (token.type === 'link_open' && !/[a-z\d]/i.test(content[offset - 2] ?? '')) add(line, token.attrGet('href'));
    }
  }
  return links;
}

/** Only blocks that may hold a link have their inline text parsed, which saves most of the time. */
export function parseMarkdown(lines: readonly Line[]): MarkdownOutline {
  const blocks: Token[] = [];
  const env: Env = {};
  parser.block.parse(lines.map(({ text }) => text).join('\n'), parser, env, blocks);
  const isCode = lines.map(() => false);
  for (const { type, map } of blocks) if (map && (type === 'fence' || type === 'code_block')) isCode.fill(true, ...map);
  return {
    prose: lines
      .filter((_, index) => !isCode[index])
      .map(({ number, text }) => ({ number, text: text.replace(/(?<!`)(`{1,8})(?!`).*?(?<!`)\1(?!`)/g, '…') })),
    links: findLinks(blocks, env, lines[0]?.number ?? 1),
    // A fence that is indented too far for CommonMark still shows the model an example.
    hasFence: blocks.some(({ type, content }) => type === 'fence' || /^[ \t]*(```|~~~)\w*$/m.test(content)),
    hasHeading: blocks.some(({ type, markup }) => type === 'heading_open' && markup !== '-'),
  };
}
