import { asArray, asRecord, asText } from '../../../core/base/json.ts';

/** A message's content as text. A block with no text, such as an image, is marked by its type. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  const texts = asArray(content).map((item) => {
    const { type, text } = asRecord(item);
    return typeof text === 'string' ? text : `[${asText(type) ?? 'content'}]`;
  });
  return texts.join('\n');
}

/** These hold free text, which may quote the closing tag. */
const FREE_TEXT_TAGS = new Set(['command-args', 'result']);

export function readTag(text: string, tag: string): string | null {
  const start = text.indexOf(`<${tag}>`);
  if (start < 0) return null;
  const end = FREE_TEXT_TAGS.has(tag) ? text.lastIndexOf(`</${tag}>`) : text.indexOf(`</${tag}>`, start);
  return end > start ? text.slice(start + tag.length + 2, end).trim() : null;
}
