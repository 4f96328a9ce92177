import { asRecord, asText } from '../../../core/base/json.ts';
import type { ParsedRequest } from '../../../core/domain/request.ts';
import { MAX_REQUEST_CALLS } from '../../stored-turns.ts';
import { CLAUDE_TOOLS, parseMcpToolName } from '../tools.ts';
import type { ReplyBlock } from './event.ts';
import { parseSkillCall } from './skill-calls.ts';
import { describeOutcome } from './tool-result.ts';
import type { ResolvedEntry } from './turn-attempts.ts';

const SHELL_FIELDS = new Map(
  CLAUDE_TOOLS.flatMap(({ name, kind, field }) => (kind === 'shell' ? [[name, field]] : [])),
);
/** Claude Code writes this prompt itself when a plan is approved with a cleared context. */
const APPROVED_PLAN = 'Implement the following plan:';

/** Notes what the user asked for in one turn of the main thread, and which commands the model ran for it. */
export class RequestRecorder {
  private readonly text: string;
  private readonly commandLines: string[] = [];
  private readonly serverTools: string[] = [];
  private readonly unknownSkills: string[] = [];
  /** Skills' names, by the id of the call. */
  private readonly skillCalls = new Map<string, string>();
  private calls = 0;

  constructor(private readonly opening: ResolvedEntry) {
    const { event } = opening;
    const text = event.kind === 'prompt' ? event.text : event.kind === 'typed' ? event.line : '';
    this.text = ('by' in event && event.by) || text.startsWith(APPROVED_PLAN) ? '' : text;
  }

  add({ event }: ResolvedEntry): void {
    if (event.kind === 'reply') {
      for (const block of event.blocks) if (block.kind === 'call') this.addCall(block);
    } else if (event.kind === 'results' && this.skillCalls.size > 0) {
      for (const result of event.results) {
        const name = this.skillCalls.get(result.id);
        if (name && describeOutcome('Skill', result).failure === 'unknown-skill') this.unknownSkills.push(name);
      }
    }
  }

  private addCall({ id, name, input }: ReplyBlock & { kind: 'call' }): void {
    const skill = parseSkillCall(name, input);
    if (skill) this.skillCalls.set(id, skill.name);
    if (++this.calls > MAX_REQUEST_CALLS || this.text === '') return;
    const field = SHELL_FIELDS.get(name);
    if (field) this.commandLines.push(asText(asRecord(input)[field]) ?? '');
    else if (parseMcpToolName(name) !== null) this.serverTools.push(name);
  }

  /** Null for a turn that only talked, or that the user did not start. */
  finish(id: string): ParsedRequest | null {
    const { text, commandLines, serverTools, unknownSkills } = this;
    if (this.calls === 0 || (text === '' && unknownSkills.length === 0)) return null;
    const { session, cwd, at } = this.opening;
    return { id, session, project: cwd, at, text, commandLines, serverTools, unknownSkills };
  }
}
