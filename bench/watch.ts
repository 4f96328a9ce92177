// Measures the watcher among 5,000 transcripts. Linux only: it reads the CPU time from /proc. Takes about four minutes.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../src/core/base/time.ts';
import { loadExecution } from '../src/engine/store/executions.ts';
import { listInvocations } from '../src/engine/store/invocations.ts';
import { Sandbox } from '../test/support/sandbox.ts';

const TRANSCRIPTS = 5000;
const TURNS = 20;
const IDLE_MS = 2 * MINUTE;
const TICK_MS = 10;

function cpuMs(pid: number | undefined): number {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) * TICK_MS;
}

const home = new Sandbox();
try {
  const skills = Array.from({ length: 200 }, (_, index) => home.skill(`skill-${index}`));
  for (let index = 0; index < TRANSCRIPTS; index += skills.length) {
    for (const [project, skill] of skills.entries()) {
      home
        .session({ cwd: `${home.dir}/project-${project % 100}` })
        .typed(skill)
        .reply('Done.')
        .save();
    }
  }
  await home.ok('audit');
  home.write(home.paths.telemetry, '');
  const { store } = await home.workspace();
  const watcher = home.run('watch');
  await sleep(5000);

  // Every other turn ends well after its hook line, when no event announces it.
  const delays: number[] = [];
  for (const [turn, skill] of skills.slice(0, TURNS).entries()) {
    const since = Date.now();
    const session = home.session({ at: since }).typed(skill).bash('make');
    const line = { ts: new Date().toISOString(), event: 'skill-invoke', skill: skill.name, session_id: session.id };
    fs.appendFileSync(home.paths.telemetry, `${JSON.stringify(line)}\n`);
    if (turn % 2 === 1) await sleep(3000 + 100 * turn);
    session.reply('Done.').save();
    const endedAt = Date.now();
    const isStored = (): boolean =>
      listInvocations(store, { since, skill: skill.name }).some(
        ({ id }) => loadExecution(store, id, { now: Date.now() })?.ended === 'completed',
      );
    while (!isStored() && Date.now() - endedAt < 2 * MINUTE) await sleep(50);
    delays.push(Date.now() - endedAt);
  }
  await sleep(5000);
  const before = cpuMs(watcher.child.pid);
  await sleep(IDLE_MS);
  const share = (100 * (cpuMs(watcher.child.pid) - before)) / IDLE_MS;

  const slowest = Math.max(...delays);
  console.log(`Slowest of ${TURNS} turns, from its end to being stored: ${(slowest / 1000).toFixed(1)} s`);
  console.log(`Idle for ${IDLE_MS / MINUTE} minutes, following ${TURNS} sessions: ${share.toFixed(2)}% of one core`);
  if (slowest > 5000 || share > 1) process.exitCode = 1;
} finally {
  home.remove();
}
