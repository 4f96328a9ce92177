// Makes up a history, runs the built commands on it, and prints ratios. Exits 1 when a figure is beyond its reach.
// Name parts to run only those: npm run bench -- import repeat. All of them need 13 GB in the temporary folder.
import fs from 'node:fs';
import os from 'node:os';
import type { SampleSkill } from '../src/agents/claude/transcript/writer.ts';
import { markdownTable } from '../src/core/text/markdown.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { addLongSession, addSessions, addShortRuns, addTurn, installSkills } from './speed/history.ts';
import {
  bareNodeMs,
  median,
  parseEveryLineMs,
  quietUsage,
  skillHealth,
  timed,
  timesBareNode,
  transcriptsOf,
  uncacheTranscripts,
  withPeak,
} from './speed/measure.ts';

const MB = 2 ** 20;
const SESSIONS = 5000;
/** In the public history of a real team, about one session in four uses a skill. */
const USUAL_SESSIONS_PER_RUN = 4;
const MEMORY_MB = 400;
const BARE = '× bare Node';

const rows: string[][] = [];

function report(work: string, value: number, reach: number, unit: string, detail: string = ''): void {
  const shown = value >= 100 ? value.toFixed(0) : value.toPrecision(value < 10 ? 3 : 4).replace(/(?<=\d\d\.\d)\d/, '');
  rows.push([work, `${shown}${unit}${detail && ` (${detail})`}`, `${reach}${unit}${value > reach ? ', MISSED' : ''}`]);
  console.error(rows.at(-1)?.join(': '));
  if (value > reach) process.exitCode = 1;
}

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const bytesOf = (home: Sandbox): number => transcriptsOf(home).reduce((sum, file) => sum + fs.statSync(file).size, 0);

/** Imports into an empty database, and makes sure that every run was stored. */
function firstImport(home: Sandbox, runs?: number): { ms: number; peakMb: number } {
  fs.rmSync(home.paths.state, { recursive: true, force: true });
  // Else the import would wait for the disk to take the history that was just made up.
  timed(home, 'sync', []);
  const measured = withPeak(home, 'sync', '--json');
  const { invocations, captured } = JSON.parse(measured.stdout);
  if (captured !== (runs ?? invocations))
    throw new Error(`${captured} executions were stored, not ${runs ?? invocations}`);
  return measured;
}

function measureImport(home: Sandbox, skills: SampleSkill[], sessionsPerRun: number, history: string): void {
  addSessions(home, skills, SESSIONS, sessionsPerRun);
  const bytes = bytesOf(home);
  const rounds = [1, 2, 3].map(() => ({
    baselineMs: parseEveryLineMs(home),
    ...firstImport(home, SESSIONS / sessionsPerRun),
  }));
  const { ms, peakMb, baselineMs } = rounds.sort(
    (a, b) => a.ms / a.baselineMs - b.ms / b.baselineMs,
  )[1] as (typeof rounds)[number];
  report(
    `First import of ${(bytes / 1e9).toFixed(1)} GB, ${history}`,
    ms / baselineMs,
    2,
    '× parsing every line',
    seconds(ms),
  );
  report('Peak memory of that import', peakMb, MEMORY_MB, ' MB');
  report("Database, of the transcripts' size", (100 * fs.statSync(home.paths.database).size) / bytes, 10, '%');
}

const PARTS: Readonly<Record<string, (home: Sandbox, skills: SampleSkill[]) => void>> = {
  import: (home, skills) => measureImport(home, skills, 1, 'a skill in every session'),
  usual: (home, skills) => measureImport(home, skills, USUAL_SESSIONS_PER_RUN, 'a skill in one session of four'),
  repeat(home, skills) {
    addSessions(home, skills, SESSIONS);
    const long = addLongSession(home, skills, 100 * MB);
    const quiet = () => quietUsage(home);
    quiet();
    report('skill-usage --quiet with nothing new, 5,000 transcripts', timesBareNode(home, 31, quiet), 5, BARE);
    const afterTurn = timesBareNode(home, 15, () => addTurn(long, skills[0] ?? null, 20).save() && quiet());
    report('The same after one more turn in a 100 MB transcript', afterTurn, 8, BARE);
  },
  hook(home) {
    skillHealth(home, 'install');
    const { command } = JSON.parse(home.read(home.paths.settings)).hooks.UserPromptExpansion[0].hooks[0];
    const payload = JSON.stringify({
      hook_event_name: 'UserPromptExpansion',
      expansion_type: 'slash_command',
      command_name: 'skill-1',
    });
    report(
      'The hook',
      timesBareNode(home, 61, () => timed(home, '/bin/sh', ['-c', command], payload)),
      1.4,
      BARE,
    );
    if (home.read(home.paths.telemetry).trim().split('\n').length !== 61)
      throw new Error('The hook did not log every call');
  },
  audit(home, skills) {
    for (let batch = 0; batch < 10; batch++) {
      addShortRuns(home, skills, 9900, [2, 365]);
      skillHealth(home, 'sync');
      fs.rmSync(home.paths.transcripts, { recursive: true });
    }
    skillHealth(home, 'audit');
    const rounds = [1, 2, 3].map(() => {
      addShortRuns(home, skills, 500, [0.1, 1]);
      const measured = withPeak(home, 'audit', '--json');
      return { ...measured, ratio: measured.ms / median(15, () => bareNodeMs(home)) };
    });
    const { ms, peakMb, ratio } = rounds.sort((a, b) => a.ratio - b.ratio)[1] as (typeof rounds)[number];
    report('audit with checks only, 100,000 executions, 500 new', ratio, 130, BARE, seconds(ms));
    report('Peak memory of that audit', peakMb, MEMORY_MB, ' MB');
  },
  large(home, skills) {
    addLongSession(home, skills, 600 * MB);
    report('Peak memory on one 600 MB transcript', firstImport(home).peakMb, MEMORY_MB, ' MB');
  },
  tenfold(home, skills) {
    addSessions(home, skills, SESSIONS);
    const first = new Set(transcriptsOf(home));
    // The small history fits in a file cache and the large one may not, so both are read from the disk.
    const fromDisk = (runs: number) => {
      uncacheTranscripts(home);
      return firstImport(home, runs);
    };
    const onceMs = () => median(3, () => fromDisk(SESSIONS).ms);
    const before = onceMs();
    addSessions(home, skills, 9 * SESSIONS);
    const { ms, peakMb } = fromDisk(10 * SESSIONS);
    // A machine's pace drifts over minutes, so the small import is timed on both sides of the large one.
    for (const file of transcriptsOf(home)) if (!first.has(file)) fs.rmSync(file);
    const once = (before + onceMs()) / 2;
    report('Import of ten times the history, both from the disk', ms / once, 11, '× the time', seconds(ms));
    report('Peak memory of that import', peakMb, MEMORY_MB, ' MB');
  },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
for (const name of wanted) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part "${name}". The parts are ${Object.keys(PARTS).join(', ')}.`);
  const home = new Sandbox();
  try {
    part(home, installSkills(home));
  } finally {
    home.remove();
  }
}
console.log(
  `Node ${process.version} on ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, with 200 skills\n`,
);
console.log(markdownTable(['Work', 'Measured', 'Reach'], rows));
