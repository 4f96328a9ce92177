import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Json } from '../../../core/base/json.ts';
import { formatIsoTime } from '../../../core/base/time.ts';

export interface TranscriptWriterOptions {
  /** Claude Code's `projects` folder. */
  readonly transcripts: string;
  readonly cwd: string;
  readonly at: number;
  readonly id?: string;
  readonly model?: string;
  readonly version?: string;
  /** Makes this the transcript of a sub-agent. */
  readonly agent?: string;
  readonly promptId?: string;
}

/** A skill as a run receives it. */
export interface SampleSkill {
  readonly name: string;
  /** The text below the frontmatter. */
  readonly body: string;
  readonly folder?: string | null;
}

type Fields = Readonly<Record<string, Json | undefined>>;

/** Writes a sample transcript in Claude Code's format, for the demo, the tests and the benchmarks. */
export class TranscriptWriter {
  readonly id: string;
  readonly file: string;
  promptId: string;
  lastToolId = '';
  private unsaved: string[] = [];
  /** The id of the last line. Set it to an earlier one to rewind. */
  parent: string | null = null;
  private at: number;

  constructor(private readonly options: TranscriptWriterOptions) {
    this.id = options.id ?? randomUUID();
    this.promptId = options.promptId ?? randomUUID();
    this.at = options.at;
    const stem = path.join(options.transcripts, options.cwd.replace(/[^A-Za-z0-9]/g, '-'), this.id);
    this.file = options.agent ? path.join(stem, 'subagents', `agent-${options.agent}.jsonl`) : `${stem}.jsonl`;
  }

  /** Adds a line of any type. */
  record(fields: Fields): this {
    const { agent, cwd, version = '2.1.358' } = this.options;
    const uuid = randomUUID();
    const head = { parentUuid: this.parent, isSidechain: agent !== undefined, agentId: agent };
    const tail = { uuid, timestamp: formatIsoTime(this.at), cwd, sessionId: this.id, version, gitBranch: 'main' };
    this.unsaved.push(`${JSON.stringify({ ...head, ...tail, ...fields })}\n`);
    this.parent = uuid;
    this.at += 200;
    return this;
  }

  user(content: Json, fields: Fields = {}): this {
    return this.record({ type: 'user', promptId: this.promptId, message: { role: 'user', content }, ...fields });
  }

  assistant(block: Json, stopReason: string, fields: Fields = {}): this {
    const usage = { input_tokens: 120, output_tokens: Math.ceil(JSON.stringify(block).length / 4) };
    const model = this.options.model ?? 'claude-sonnet-5';
    const message = {
      id: `msg_${randomUUID()}`,
      role: 'assistant',
      model,
      content: [block],
      stop_reason: stopReason,
      usage,
    };
    return this.record({ type: 'assistant', message, ...fields });
  }

  /** The user starts a turn. */
  prompt(text: string): this {
    if (!this.options.agent) this.promptId = randomUUID();
    return this.user(text);
  }

  /** The user types /skill. */
  typed(skill: SampleSkill, args: string = ''): this {
    const given = args && `\n<command-args>${args}</command-args>`;
    this.prompt(
      `<command-message>${skill.name}</command-message>\n<command-name>/${skill.name}</command-name>${given}`,
    );
    return this.user([{ type: 'text', text: expandSkill(skill, args) }], { isMeta: true });
  }

  /** The model calls the Skill tool. */
  called(skill: SampleSkill, args: string = ''): this {
    const toolUseResult = { success: true, commandName: skill.name };
    this.tool('Skill', { skill: skill.name, args }, `Launching skill: ${skill.name}`, { toolUseResult });
    return this.user([{ type: 'text', text: expandSkill(skill, args) }], {
      isMeta: true,
      sourceToolUseID: this.lastToolId,
    });
  }

  /** The model calls the Skill tool, and the skill fails to load. */
  failedCall(skill: string, error: string): this {
    return this.tool('Skill', { skill }, error, { failed: true, toolUseResult: `Error: ${error}` });
  }

  /** A sub-agent is given a skill by its `skills:` list. */
  preloaded(skill: SampleSkill): this {
    const tags = `<command-message>${skill.name}</command-message>\n<command-name>${skill.name}</command-name>`;
    const texts = [`${tags}\n<skill-format>true</skill-format>`, expandSkill(skill, '')];
    return this.user(
      texts.map((text) => ({ type: 'text', text })),
      { isMeta: true },
    );
  }

  tool(
    name: string,
    input: Json,
    output: string = 'ok',
    result: { failed?: boolean; toolUseResult?: Json } = {},
  ): this {
    this.lastToolId = `toolu_${randomUUID().replaceAll('-', '')}`;
    this.assistant({ type: 'tool_use', id: this.lastToolId, name, input }, 'tool_use');
    const block = {
      type: 'tool_result',
      tool_use_id: this.lastToolId,
      content: output,
      is_error: result.failed ?? false,
    };
    return this.user([block], { toolUseResult: result.toolUseResult });
  }

  bash(command: string, output: string = 'ok'): this {
    return this.tool('Bash', { command }, output);
  }

  failedBash(command: string, output: string, exitCode: number = 1): this {
    return this.tool('Bash', { command }, `Exit code ${exitCode}\n${output}`, { failed: true });
  }

  read(file: string, content: string): this {
    return this.tool('Read', { file_path: file }, content);
  }

  /** The model says something and goes on. */
  say(text: string): this {
    return this.assistant({ type: 'text', text }, 'tool_use');
  }

  /** The model says something and ends its turn. */
  reply(text: string): this {
    return this.assistant({ type: 'text', text }, 'end_turn');
  }

  /** Lets time pass before the next line. */
  pause(ms: number): this {
    this.at += ms;
    return this;
  }

  interrupt(): this {
    return this.user([{ type: 'text', text: '[Request interrupted by user]' }]);
  }

  /** The skills that the model is offered, by name. A null description has been dropped. */
  listing(descriptions: Readonly<Record<string, string | null>>): this {
    const lines = Object.entries(descriptions).map(([name, text]) =>
      text === null ? `- ${name}` : `- ${name}: ${text}`,
    );
    const names = Object.keys(descriptions);
    return this.record({
      type: 'attachment',
      attachment: { type: 'skill_listing', content: lines.join('\n'), names, isInitial: true },
    });
  }

  /** A sub-agent of this session that starts now. It is saved by itself. */
  subAgent(agent: string): TranscriptWriter {
    return new TranscriptWriter({ ...this.options, id: this.id, at: this.at, promptId: this.promptId, agent });
  }

  /** The model hands work to a sub-agent, whose steps `work` makes up. */
  delegate(agentType: string, prompt: string, work: (agent: TranscriptWriter) => void): this {
    const agentId = randomUUID().replaceAll('-', '').slice(0, 17);
    const agent = this.subAgent(agentId).prompt(prompt);
    work(agent);
    agent.save();
    this.at = agent.at;
    this.tool('Agent', { subagent_type: agentType, prompt }, 'The agent has finished.', { toolUseResult: { agentId } });
    fs.writeFileSync(
      agent.file.replace(/\.jsonl$/, '.meta.json'),
      JSON.stringify({ agentType, toolUseId: this.lastToolId }),
    );
    return this;
  }

  /** Appends the lines made since the last save. */
  save(): this {
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    fs.appendFileSync(this.file, this.unsaved.join(''));
    this.unsaved = [];
    return this;
  }
}

function expandSkill({ body, folder }: SampleSkill, args: string): string {
  const text = body.includes('$ARGUMENTS')
    ? body.replaceAll('$ARGUMENTS', () => args)
    : body + (args && `\n\nARGUMENTS: ${args}`);
  return folder ? `Base directory for this skill: ${folder}\n\n${text}` : text;
}
