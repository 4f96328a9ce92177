import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { newHistory } from '../../engine/ingest/support.ts';
import { daysAgo, type Home } from '../../support/home.ts';

type TestSkill = { name: string; file: string };

/** An id that starts with the time, as Codex's do. */
function createId(at: number) {
  const time = at.toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

export const shellOutput = (output: string, status = 'exited with code 0') =>
  `Chunk ID: 1a2b3c\nWall time: 0.1 seconds\nProcess ${status}\nOutput:\n${output}`;

/** Writes a made-up rollout. */
export class Rollout {
  readonly id: string;
  readonly records: any[] = [];
  private tokens = 0;

  constructor(
    private readonly home: Home,
    private at = daysAgo(1),
    meta: object = {},
  ) {
    this.id = createId(at);
    this.add('session_meta', { id: this.id, cwd: home.project, cli_version: '0.130.0', source: 'cli', ...meta });
  }

  add(type: string, payload: object) {
    this.at += 10;
    this.records.push({ timestamp: new Date(this.at).toISOString(), ordinal: this.records.length, type, payload });
    return this;
  }

  event(type: string, fields: object = {}) {
    return this.add('event_msg', { type, ...fields });
  }

  message(role: string, text: string) {
    return this.add('response_item', { type: 'message', role, content: [{ type: 'input_text', text }] });
  }

  offer(...skills: TestSkill[]) {
    const lines = skills.map(({ name, file }) => `- ${name}: Does ${name}. (file: ${file})\n`);
    return this.message('developer', `<skills_instructions>\n## Skills\n${lines.join('')}</skills_instructions>`);
  }

  prompt(message: string) {
    return this.event('task_started', { turn_id: createId(this.at + 1) })
      .add('turn_context', { model: 'gpt-test', cwd: this.home.project })
      .message('user', message)
      .event('user_message', { message });
  }

  typed({ name, file }: TestSkill) {
    return this.message(
      'user',
      `<skill>\n<name>${name}</name>\n<path>${file}</path>\n${this.home.read(file)}\n</skill>`,
    );
  }

  call(name: string, input: object | string, output: unknown) {
    const call_id = `call_${randomUUID()}`;
    const type = typeof input === 'string' ? 'custom_tool_call' : 'function_call';
    const given = typeof input === 'string' ? { input } : { arguments: JSON.stringify(input) };
    return this.add('response_item', { type, name, call_id, ...given }).add('response_item', {
      type: `${type}_output`,
      call_id,
      output,
    });
  }

  shell(cmd: string, output = '', code = 0) {
    return this.call('exec_command', { cmd }, shellOutput(output, `exited with code ${code}`));
  }

  print({ file }: TestSkill) {
    return this.shell(`sed -n '1,220p' '${file}'`, this.home.read(file));
  }

  patch(changes: string) {
    return this.call(
      'apply_patch',
      `*** Begin Patch\n${changes}\n*** End Patch`,
      '{"output":"Done","metadata":{"exit_code":0}}',
    );
  }

  countTokens(isRepeat = false) {
    if (!isRepeat) this.tokens += 110;
    const last_token_usage = { input_tokens: 100, cached_input_tokens: 40, output_tokens: 10 };
    return this.event('token_count', { info: { total_token_usage: { total_tokens: this.tokens }, last_token_usage } });
  }

  reply(text = 'Done.') {
    return this.message('assistant', text).countTokens().event('task_complete');
  }

  /** Repeats another rollout's records at this one's time, as a fork does. */
  copy(parent: Rollout) {
    for (const { type, payload } of parent.records) this.add(type, payload);
    return this;
  }

  get text() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join('');
  }

  save(folder = 'sessions/2026/01/02') {
    return this.home.write(`.codex/${folder}/rollout-2026-01-02T03-04-05-${this.id}.jsonl`, this.text);
  }
}

/** A home in which Codex is used, with the skills `tidy` and `ship`, and a rollout that lists them. */
export async function newCodexHistory() {
  const history = await newHistory();
  const { home } = history;
  fs.mkdirSync(path.join(home.dir, '.codex/sessions'), { recursive: true });
  const root = path.join(home.dir, '.agents/skills');
  const [tidy, ship] = [home.skill('tidy', { root }), home.skill('ship', { root, body: 'Run `shipit --now`.' })];
  return { ...history, tidy, ship, root, rollout: new Rollout(home).offer(tidy, ship) };
}
