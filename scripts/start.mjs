// `npm start`: the main job on the user's own history, or the demo when there is none. It changes no settings or
// skills and spends nothing. `npm start -- <command>` runs that command instead.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { ROOT } from './npm.mjs';

function run(args, stdio) {
  const { status, stdout } = spawnSync(process.execPath, [path.join(ROOT, 'dist', 'skill-health.js'), ...args], {
    // npm moves to the package's folder, but which project's skills count depends on where the user is.
    cwd: process.env.INIT_CWD,
    stdio,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status !== 0) process.exit(status ?? 2);
  return stdout;
}

// With no stdin, no command can offer to do more than it was asked.
const show = (...args) => run(args, ['ignore', 'inherit', 'inherit']);
const read = (...args) => JSON.parse(run([...args, '--json'], ['ignore', 'pipe', 'inherit']));

function mainJob() {
  if (read('history', '--limit', '1').length === 0) {
    console.log("Claude Code's history on this machine shows no use of a skill yet, so here is the demo.\n");
    show('demo');
    return;
  }
  show('usage');
  const skill = read('assess').skills[0]?.skill;
  if (skill !== undefined) {
    console.log('\nNext, what went wrong in real runs.\n');
    show('assess');
    console.log('\nThe skill that most needs attention, in full. No model is called and no log is written.\n');
    show('assess', '--judge', 'none', '--no-log', '--', skill);
  }
  console.log('\nLast, an audit of all your skills, again with no model and no log.\n');
  show('audit', '--budget', '0', '--no-log');
}

if (process.argv.length > 2) run(process.argv.slice(2), 'inherit');
else {
  console.log('In this clone, `npm start -- <command>` runs any command. `npm start -- --help` lists them.\n');
  mainJob();
}
