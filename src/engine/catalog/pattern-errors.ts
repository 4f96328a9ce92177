import { compileTextPattern, compileToolPattern } from '../../core/base/pattern.ts';
import { errorMessage } from '../../core/base/user-error.ts';

// Many of these are valid patterns that never match what was meant. Under `not`, they would pass every run.
type Mistake = readonly [message: string, fix: string];

function findSyntaxError(key: string, source: string, compile: (source: string) => RegExp): Mistake | null {
  if (source.includes('\b'))
    return ['in double quotes, \\b is a backspace and not a word boundary.', 'Put the pattern in single quotes.'];
  try {
    compile(source);
    return null;
  } catch (error) {
    return [
      `${key} is not a valid regular expression: ${errorMessage(error).split(': ').at(-1)}.`,
      'To match one of ( ) [ ] { } * + ? itself, put a backslash before it. (?i) goes at the very start.',
    ];
  }
}

export function findToolPatternError(source: string): Mistake | null {
  const unknown = `no tool is called "${source}".`;
  const [, tool, input] = /^(\w+)\(([^|]*)\)$/.exec(source) ?? [];
  if (tool) return [unknown, `Write { tool: ${tool}, input: '${input}' }.`];
  if (/\s|,(?!\d*\})/.test(source)) return [unknown, 'Join names with | and no spaces, as in Edit|Write.'];
  const starred = source === '*' ? '.*' : source.replace(/(?<=(?<!\\)\w)\*(?=$|[|)_])/g, '.*');
  if (starred !== source) return ['in a pattern, * repeats the sign before it.', `Write '${starred}'.`];
  return findSyntaxError('tool', source, compileToolPattern);
}

export function findTextPatternError(key: string, source: string): Mistake | null {
  const slashed = /^\/(.+)\/(?:i|gi|ig)$/.exec(source)?.[1];
  if (slashed) return ['a pattern has no slashes around it.', `Write '(?i)${slashed}', or \\/ to start with a slash.`];
  const foreign = /\\[AZz]|\[:[a-z]+:\](?=.*\])/.exec(source.replaceAll('\\\\', ''))?.[0];
  if (foreign) {
    const fix = 'Use ^ and $ for the ends of a line, \\d, \\s or \\w for a class, and \\\\ for a backslash.';
    return [`JavaScript's regular expressions have no ${foreign}.`, fix];
  }
  return findSyntaxError(key, source, compileTextPattern);
}
