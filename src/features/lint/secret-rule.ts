import { REDACTED, type Redact } from '../../core/redact/redact.ts';
import { diagnostic, type LintDiagnostic } from './diagnostics.ts';
import { splitNumberedLines } from './lines.ts';

const PLACEHOLDER =
  /example|sample|dummy|placeholder|change-?(me|it)|replace|redacted|your[_-]|x{6}|0{8}|\.{3}|…|\*\*/i;
const MADE_UP = /^(my|test|demo|dev|old|new|\$)|your|fake|mock|pass|secret|token|here$|xxx|1234|abc|[<>{}()[\]]/i;
const KEY_START = /-----BEGIN [A-Z ]*PRIVATE KEY/;

function findRedactedParts(line: string, redacted: string): string[] {
  const [first = '', ...kept] = redacted.split(REDACTED);
  let from = first.length;
  return kept.map((next, index) => {
    const to = index === kept.length - 1 ? line.length - next.length : line.indexOf(next, from + 1);
    const removed = line.slice(from, to);
    from = to + next.length;
    return removed;
  });
}

/** Redaction errs towards hiding. Skills are full of examples, so a finding needs a value that could really work. */
function looksReal(value: string, redact: Redact): boolean {
  if (PLACEHOLDER.test(value)) return false;
  // A vendor's token is known by its own shape, whatever comes before it.
  if (redact(value) === REDACTED) return true;
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
  return isMixed && value.length >= 8 && !/\s/.test(value) && !MADE_UP.test(value);
}

/** The findings name the line and never the value. */
export function checkSecrets(text: string, redact: Redact): LintDiagnostic[] {
  if (redact(text) === text) return [];
  const lines = splitNumberedLines(text);
  const message = 'This line holds what looks like a real key, token or password.';
  const fix = 'Revoke it, and have the skill read it from an environment variable.';
  return lines
    .filter(({ text: line }, index) => {
      if (!KEY_START.test(line)) return findRedactedParts(line, redact(line)).some((value) => looksReal(value, redact));
      return lines.slice(index, index + 5).some((next) => /[A-Za-z0-9+/]{60}/.test(next.text));
    })
    .map(({ number }) => diagnostic('warning', 'secret', number, message, fix));
}
