import path from 'node:path';
import { digest } from '../../../core/base/digest.ts';
import { asArray, asRecord, asText, parseJson } from '../../../core/base/json.ts';
import { DAY } from '../../../core/base/time.ts';
import { hashLines, type SkillFileAccess } from '../../../core/domain/indirect-use.ts';
import { parseRecordTime } from '../../record-fields.ts';
import type { ParserContext } from '../../transcript-format.ts';
import { CLAUDE_TOOLS } from '../tools.ts';

type Fields = Record<string, unknown>;
type Access = Pick<SkillFileAccess, 'kind' | 'folder'>;

const TOOLS = new Map(CLAUDE_TOOLS.map((tool) => [tool.name, tool]));
const SKILL_FILE = /^(.+)[/\\]SKILL\.md$/;
const PRINTS_FILE = /^\s*(?:cat|bat|head|sed -n|type|Get-Content)\s/i;
const SHELL_WORD = /"([^"]*)"|'([^']*)'|(\S+)/g;

/** The files that a shell command prints. One whose output goes to a file shows the model nothing. */
function listPrintedFiles(command: string): string[] {
  return command
    .split(/[;&|\n]/)
    .filter((part) => PRINTS_FILE.test(part) && !/(?<!2)>/.test(part))
    .flatMap((part) =>
      [...part.matchAll(SHELL_WORD)].map(([, double, single, bare]) => double ?? single ?? bare ?? ''),
    );
}

function listAccesses({ name, input }: Fields, cwd: string): Access[] {
  const { kind, field = '' } = TOOLS.get(asText(name) ?? '') ?? {};
  const main = asRecord(input)[field];
  if (typeof main !== 'string' || !main.includes('SKILL.md')) return [];
  const changes = kind === 'edit' || kind === 'write';
  const files = kind === 'shell' ? listPrintedFiles(main) : changes || kind === 'read' ? [main] : [];
  return files.flatMap((file) => {
    // A path that starts with `~` or a variable stays as it is, and is matched by the skill's name.
    const folder = SKILL_FILE.exec(/^([~$/\\]|[A-Za-z]:)/.test(file) ? file : path.join(cwd, file))?.[1];
    return folder ? { kind: changes ? 'edit' : 'read', folder: path.normalize(folder) } : [];
  });
}

/** What a hook gave the model. A long text is cut in `content`, and whole in `stdout`. */
function readHookText({ type, content, stdout }: Fields): string {
  if (type === 'hook_additional_context')
    return [content]
      .flat()
      .flatMap((text) => asText(text) ?? [])
      .join('\n');
  if (type !== 'hook_success' || typeof stdout !== 'string') return '';
  const reply = stdout.trimStart().startsWith('{') ? asRecord(parseJson(stdout)) : {};
  return asText(asRecord(reply.hookSpecificOutput).additionalContext) ?? (content ? stdout : '');
}

/** The events at which a hook's output is a standing instruction. */
const INSTRUCTING_EVENTS = new Set<unknown>(['SessionStart', 'SubagentStart', 'UserPromptSubmit']);

/** Finds where a skill's text reaches the model without an invocation, in any turn of one transcript. */
export class IndirectUseFinder {
  /** By the id of a call whose result has not come yet. */
  private readonly waiting = new Map<unknown, SkillFileAccess[]>();
  /** A hook may repeat its text at every prompt. Once a day is enough to date the last use. */
  private readonly hookTexts = new Set<string>();

  constructor(private readonly context: ParserContext) {}

  inspect(record: Fields, session: string): void {
    if (record.type === 'assistant') this.noteCalls(record, session);
    else if (record.type === 'attachment') this.noteHook(record, session);
    else if (record.type === 'user' && this.waiting.size > 0) this.noteResults(record);
  }

  private locate(record: Fields, session: string): Pick<SkillFileAccess, 'session' | 'project' | 'at'> {
    const at = parseRecordTime(record) ?? this.context.modifiedAt;
    return { session: asText(record.sessionId) ?? session, project: asText(record.cwd), at };
  }

  private noteCalls(record: Fields, session: string): void {
    for (const block of asArray(asRecord(record.message).content)) {
      const call = asRecord(block);
      if (call.type !== 'tool_use') continue;
      const accesses = listAccesses(call, asText(record.cwd) ?? '');
      if (accesses.length === 0) continue;
      // The call says where it happened, since only the start of a long result is parsed.
      const place = this.locate(record, session);
      const signs = accesses.map(({ kind, folder }) => ({
        ...place,
        kind,
        folder: this.context.redact(folder),
        id: digest(`${call.id}`, folder),
      }));
      this.waiting.set(call.id, signs);
    }
  }

  private noteResults(record: Fields): void {
    for (const { tool_use_id: call, is_error } of asArray(asRecord(record.message).content).map(asRecord)) {
      if (is_error !== true) for (const sign of this.waiting.get(call) ?? []) this.context.output.addIndirectUse(sign);
      this.waiting.delete(call);
    }
  }

  private noteHook(record: Fields, session: string): void {
    const attachment = asRecord(record.attachment);
    if (!INSTRUCTING_EVENTS.has(attachment.hookEvent) && attachment.type !== 'hook_additional_context') return;
    const text = readHookText(attachment);
    const place = this.locate(record, session);
    const key = `${Math.floor(place.at / DAY)} ${text}`;
    if (text === '' || this.hookTexts.has(key)) return;
    this.hookTexts.add(key);
    this.context.output.addIndirectUse({ ...place, kind: 'hook', lines: hashLines(text) });
  }
}
