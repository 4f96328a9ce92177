import { applyEdits, type Node, parseTree } from 'jsonc-parser';
import type { Json } from '../../../core/base/json.ts';

// Edits to valid JSON text that leave every other character where it was. jsonc-parser's own `modify` lays out the
// neighbours of a change afresh, so a removal would not undo an insertion.

export type JsonPath = readonly (string | number)[];

const nodeEnd = (node: Node): number => node.offset + node.length;

export function findJsonNode(text: string, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => {
    if (typeof step === 'number') return node?.type === 'array' ? node.children?.[step] : undefined;
    // Of two equal keys the last one counts, as it does for Claude Code.
    const members = node?.type === 'object' ? node.children : undefined;
    return members?.findLast((member) => member.children?.[0]?.value === step)?.children?.[1];
  }, parseTree(text));
}

function splice(text: string, from: number, to: number, content: string): string {
  return applyEdits(text, [{ offset: from, length: to - from, content }]);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function detectLayout(text: string): { readonly newline: string; readonly step: string } {
  return { newline: text.includes('\r\n') ? '\r\n' : '\n', step: /\n([ \t]+)"/.exec(text)?.[1] ?? '  ' };
}

/** Escapes non-ASCII characters, so that the result is valid whatever the file's encoding is. */
function toAsciiJson(value: Json, step: string = ''): string {
  const escaped = (letter: string): string => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, step).replace(/[\u007f-\uffff]/g, escaped);
}

function appendMember(text: string, container: Node, label: string, value: Json): string {
  const { newline, step } = detectLayout(text);
  const block = (indent: string): string =>
    `\n${label}${toAsciiJson(value, step)}`.replaceAll('\n', () => newline + indent);
  const last = container.children?.at(-1);
  if (last === undefined) {
    const indent = indentAt(text, container.offset);
    return splice(text, container.offset + 1, nodeEnd(container) - 1, block(indent + step) + newline + indent);
  }
  const onOneLine = !text.slice(container.offset, last.offset).includes('\n');
  const added = onOneLine ? ` ${label}${toAsciiJson(value)}` : block(indentAt(text, last.offset));
  return splice(text, nodeEnd(last), nodeEnd(last), `,${added}`);
}

/** Puts this JSON text in place of the value at `path`, if there is one. */
export function replaceJsonText(text: string, path: JsonPath, content: string): string {
  const node = findJsonNode(text, path);
  return node ? splice(text, node.offset, nodeEnd(node), content) : text;
}

/** Sets a value, making the objects that lead to it. What exists on the way must be an object. */
export function setJsonValue(text: string, path: JsonPath, value: Json): string {
  if (findJsonNode(text, path)) return replaceJsonText(text, path, toAsciiJson(value));
  const key = String(path.at(-1));
  const parent = findJsonNode(text, path.slice(0, -1));
  return parent
    ? appendMember(text, parent, `${toAsciiJson(key)}: `, value)
    : setJsonValue(text, path.slice(0, -1), { [key]: value });
}

/** Adds an item to the end of an array, making the array if there is none. */
export function appendJsonItem(text: string, path: JsonPath, item: Json): string {
  const array = findJsonNode(text, path);
  return array ? appendMember(text, array, '', item) : setJsonValue(text, path, [item]);
}

/** Removes a key or an item, if it is there. */
export function removeJsonValue(text: string, path: JsonPath): string {
  const node = findJsonNode(text, path);
  const entry = node?.parent?.type === 'property' ? node.parent : node;
  if (!entry?.parent) return text;
  const siblings = entry.parent.children ?? [];
  const index = siblings.indexOf(entry);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  if (previous) return splice(text, nodeEnd(previous), nodeEnd(entry), '');
  if (next) return splice(text, entry.offset, next.offset, '');
  return splice(text, entry.parent.offset + 1, nodeEnd(entry.parent) - 1, '');
}
