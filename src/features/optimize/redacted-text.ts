import { REDACTED, type Redact } from '../../core/redact/redact.ts';

/** A text as a model sees it, with what each redaction mark stands for. */
export interface RedactedText {
  readonly shown: string;
  readonly secrets: readonly string[];
}

function countMarks(text: string): number {
  return text.split(REDACTED).length - 1;
}

export function revealSecrets({ shown, secrets }: RedactedText): string {
  return shown
    .split(REDACTED)
    .map((piece, index) => piece + (secrets[index] ?? ''))
    .join('');
}

/** Recovers each secret from what stands between the pieces that redaction left. */
export function hideSecrets(text: string, redact: Redact): RedactedText {
  const shown = redact(text);
  const [first = '', ...pieces] = shown.split(REDACTED);
  let from = first.length;
  const secrets = pieces.map((piece, index) => {
    const end = index === pieces.length - 1 ? text.length - piece.length : text.indexOf(piece, from + 1);
    const secret = text.slice(from, end);
    from = end + piece.length;
    return secret;
  });
  return { shown, secrets };
}

/** Null unless the replacement keeps all the marks of the passage or none, since the secrets could then be mixed up. */
export function replacePassage(
  text: RedactedText,
  start: number,
  end: number,
  replacement: string,
): RedactedText | null {
  const [before, after] = [text.shown.slice(0, start), text.shown.slice(end)];
  const [first, inside, kept] = [countMarks(before), countMarks(text.shown.slice(start, end)), countMarks(replacement)];
  const cutsMark = first + inside + countMarks(after) !== text.secrets.length;
  const shown = before + replacement + after;
  const secrets = kept === 0 ? text.secrets.toSpliced(first, inside) : text.secrets;
  return cutsMark || countMarks(shown) !== secrets.length ? null : { shown, secrets };
}
