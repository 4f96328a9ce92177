import { asText } from '../../../core/base/json.ts';
import { withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import { toComparablePath } from '../../../core/system/recorded-path.ts';
import { splitFrontmatter } from '../../../core/text/frontmatter.ts';
import type { OfferedSkills } from './listing.ts';
import { listPrintedSkillFiles, type PrintedFile } from './printed-files.ts';
import { resolveRecordedPath } from './recorded-paths.ts';
import type { JoinedCall, TurnItem } from './turn-calls.ts';

/** A skill's text reached the model. */
export interface SkillLoad {
  readonly item: TurnItem;
  readonly route: 'typed' | 'model';
  readonly name: string;
  readonly file: string;
  readonly body: string;
  /** Whether `body` is exactly the text below the frontmatter, and not a part of it or mixed with other output. */
  readonly isWhole: boolean;
  /** The same turn patches the file, so it was read by its author and not put to use. */
  readonly isEdited: boolean;
}

const TRUNCATED = /\d+ (tokens|chars|characters|bytes) truncated|\[\.\.\. omitted \d+ of/;
const NOT_READ = /No such file|Permission denied|Operation not permitted|Cannot find path/;

/** The exit code is the last command's, and a script may show none, so the output decides first. */
function wasPrinted({ outcome, isSeveral }: JoinedCall, name: string, file: string): boolean {
  if (!outcome || outcome.blocked) return false;
  const lines = outcome.output.replaceAll('\\', '/').split('\n');
  const names = lines.flatMap((line) => /^[\s\d]*name:\s*["']?([^"'\r]*)/.exec(line)?.[1]?.trim() ?? []);
  if (names.includes(withoutPluginPrefix(name))) return true;
  const ending = file.split(/[/\\]/).slice(-2).join('/');
  if (lines.some((line) => NOT_READ.test(line) && (line.includes(ending) || /[\s']SKILL\.md/.test(line)))) return false;
  // A skill need not state its name.
  return !outcome.failed || isSeveral === true || (names.length === 0 && /^[\s\d]*description:/m.test(outcome.output));
}

function isWholeFile(output: string, { lines }: PrintedFile): boolean {
  return output.startsWith('---') && output.split('\n').length <= lines && !TRUNCATED.test(output);
}

function listLoadsOf(item: TurnItem, cwd: string | null, offered: OfferedSkills): Omit<SkillLoad, 'isEdited'>[] {
  const toBody = (text: string): string => splitFrontmatter(text.replace(/^\ufeff/, ''), 'anywhere').body;
  if (item.kind === 'typed')
    return [{ item, route: 'typed', name: item.name, file: item.file, body: toBody(item.text), isWhole: true }];
  const line = item.kind === 'call' && item.name === 'exec_command' ? asText(item.input.command) : null;
  if (item.kind !== 'call' || !line?.includes('SKILL.md')) return [];
  const output = item.outcome?.output ?? '';
  return listPrintedSkillFiles(line, resolveRecordedPath(cwd, asText(item.input.workdir) ?? '.')).flatMap((printed) => {
    const entry = offered.find(printed.file);
    if (!entry || !wasPrinted(item, entry.name, entry.file)) return [];
    const { name, file } = entry;
    return { item, route: 'model', name, file, body: toBody(output), isWhole: isWholeFile(output, printed) } as const;
  });
}

/** Codex has no tool for skills: the user types `$name`, or the model prints a listed SKILL.md. Each counts once a turn. */
export function findSkillLoads(items: readonly TurnItem[], cwd: string | null, offered: OfferedSkills): SkillLoad[] {
  const patched = items.flatMap((item) => (item.kind === 'call' && item.name.startsWith('apply_patch') ? item : []));
  const isPatched = (file: string): boolean =>
    patched.some(({ input }) => toComparablePath(asText(input.file_path) ?? '') === toComparablePath(file));
  const loads = new Map<string, SkillLoad>();
  for (const load of items.flatMap((item) => listLoadsOf(item, cwd, offered))) {
    const first = loads.get(load.name);
    if (!first) loads.set(load.name, { ...load, isEdited: load.route === 'model' && isPatched(load.file) });
    else if (!first.isWhole && load.isWhole && first.file === load.file)
      loads.set(load.name, { ...first, body: load.body, isWhole: true });
  }
  return [...loads.values()];
}
