// Tells the user, once, that an audit found something new. `skill-health install` copies this file to <state>/hooks/.
// Plain output of a SessionStart hook goes to the model. A `systemMessage` is shown to the user alone.
const fs = require('node:fs');
const path = require('node:path');

/** Where a person sees the session start. `claude -p` and the SDKs would use the notice up unseen. */
const ATTENDED = ['cli', 'claude-vscode', 'claude-desktop'];

/** The plugin runs this file where it lies, so it follows the rules of src/core/system/paths.ts, which it cannot import. */
function stateFolder() {
  if (process.argv[2] !== '--plugin') return path.dirname(__dirname);
  const home = require('node:os').homedir();
  const { SKILL_HEALTH_HOME, CLAUDE_CONFIG_DIR } = process.env;
  const folder = SKILL_HEALTH_HOME || path.join(CLAUDE_CONFIG_DIR || '~/.claude', 'skill-health');
  return folder.replace(/^~(?=$|[/\\])/, () => home);
}

try {
  fs.readFileSync(0);
  const { CLAUDE_CODE_ENTRYPOINT, SKILL_HEALTH_OWN_RUN } = process.env;
  if (ATTENDED.includes(CLAUDE_CODE_ENTRYPOINT) && SKILL_HEALTH_OWN_RUN !== '1') {
    const file = path.join(stateFolder(), 'audit-notice.json');
    const text = fs.readFileSync(file, 'utf8');
    // Of sessions that start together, this succeeds for only one.
    fs.unlinkSync(file);
    const { message } = JSON.parse(text);
    if (typeof message === 'string') fs.writeSync(1, JSON.stringify({ systemMessage: message }));
  }
} catch {
  // Usually there is no notice. Any other failure must not disturb the session either.
}
