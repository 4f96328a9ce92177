// Appends one line to the telemetry when a skill is invoked. `skill-health install` copies this file out of the package.
// Claude Code waits for it, so it loads nothing but Node's own modules. It never records a prompt or arguments.
const fs = require('node:fs');
const path = require('node:path');

const { env } = process;
const text = (value) => (typeof value === 'string' && value !== '' ? value : undefined);

function parseInvocation(payload) {
  if (payload.hook_event_name === 'UserPromptExpansion') {
    // The other kind of expansion is a prompt from an MCP server.
    const typed = (payload.expansion_type ?? 'slash_command') === 'slash_command';
    return typed ? { skill: text(payload.command_name) } : {};
  }
  if (payload.hook_event_name !== 'PostToolUse' || payload.tool_name !== 'Skill') return {};
  const { tool_input: input, tool_response: response } = payload;
  if (response?.success === false || response?.is_error) return {};
  return {
    skill: text(response?.commandName) ?? text(input?.skill),
    source: 'tool',
    toolUseId: text(payload.tool_use_id),
  };
}

/** The same rules as src/core/system/paths.ts, which this file cannot import. */
function telemetryFile() {
  const home = () => (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || require('node:os').homedir();
  const place = (value) => value && path.resolve(value.replace(/^~(?=$|[/\\])/, home));
  const claude = () => place(env.CLAUDE_CONFIG_DIR) || path.join(home(), '.claude');
  const folder = () => place(env.TELEMETRY_DIR) || path.join(claude(), 'telemetry');
  return place(env.TELEMETRY_FILE) || path.join(folder(), 'telemetry.jsonl');
}

function append(file, line) {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const descriptor = fs.openSync(file, 'a+', 0o600);
  const { size } = fs.fstatSync(descriptor);
  const last = Buffer.from('\n');
  if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
  // A full disk can leave half a line behind. One write keeps lines whole when several hooks run at once.
  fs.writeSync(descriptor, `${last[0] === 10 ? '' : '\n'}${line}\n`);
}

try {
  const payload = JSON.parse(fs.readFileSync(0, 'utf8'));
  const { skill, source, toolUseId } = parseInvocation(payload);
  if (skill && env.SKILL_HEALTH_OWN_RUN !== '1') {
    const line = {
      ts: new Date().toISOString(),
      event: 'skill-invoke',
      skill: skill.replace(/^\//, ''),
      source,
      session_id: text(payload.session_id) ?? 'unknown',
      tool_use_id: toolUseId,
      prompt_id: text(payload.prompt_id),
      agent_id: text(payload.agent_id),
      cwd: text(payload.cwd),
    };
    append(telemetryFile(), JSON.stringify(line));
  }
} catch {
  // Any output or failure would disturb the session, and the transcript holds this invocation too.
}
