import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tryOr } from '../base/user-error.ts';
import { ownsProcess } from './process-owner.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function readParentFromProc(pid: string): [number, number][] {
  const stat = tryOr(null, () => fs.readFileSync(`/proc/${pid}/stat`, 'latin1'));
  return stat === null ? [] : [[Number(pid), Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2])]];
}

/** Each process id with its parent's. Small Linux images have no `ps`. */
function listParentPids(): [number, number][] {
  if (fs.existsSync('/proc/self/stat')) {
    return fs.readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? readParentFromProc(name) : []));
  }
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  return [...listing.matchAll(/(\d+)\s+(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
}

function kill(target: number): void {
  // It may have ended already, or lead no group.
  tryOr(false, () => process.kill(target, 'SIGKILL'));
}

/** Ends what a finished process left running in its group. */
export function killProcessGroup(pid: number): void {
  if (process.platform !== 'win32') kill(-pid);
}

/** Ends a running process and all below it. Its group is not enough: Claude Code gives each shell a group of its own. */
export function killProcessTree(pid: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  const all = listParentPids();
  const tree = new Set([pid]);
  for (const member of tree) for (const [child, parent] of all) if (parent === member) tree.add(child);
  for (const member of tree) {
    kill(-member);
    kill(member);
  }
}

const stopCallbacks = new Set<() => void>();

function stopAll(): void {
  for (const stop of stopCallbacks) stop();
  stopCallbacks.clear();
  stopListening();
}

function onSignal(signal: NodeJS.Signals): void {
  stopAll();
  // Raise the signal again to exit as usual, unless other code listens for it to clean up.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

function stopListening(): void {
  for (const signal of SIGNALS) process.off(signal, onSignal);
  process.off('exit', stopAll);
}

/** A child in its own group does not get the terminal's Ctrl-C, so `stop` is called then. Returns a function that unregisters it. */
export function onShutdown(stop: () => void): () => void {
  if (stopCallbacks.size === 0) {
    if (ownsProcess()) for (const signal of SIGNALS) process.prependListener(signal, onSignal);
    process.on('exit', stopAll);
  }
  stopCallbacks.add(stop);
  return () => {
    if (stopCallbacks.delete(stop) && stopCallbacks.size === 0) stopListening();
  };
}
