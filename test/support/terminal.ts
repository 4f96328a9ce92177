import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import { packageFile } from '../../src/core/system/package-file.ts';
import type { Home } from './home.ts';

export const hasTmux = spawnSync('tmux', ['-V']).status === 0;

/** A shell in a real terminal of 80 columns, on a tmux server of its own. */
export function openTerminal(home: Home) {
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-S', `${home.root}/tmux`, ...args], {
      env: home.env,
      cwd: home.project,
      encoding: 'utf8',
    });
  fs.chmodSync(
    home.write(`${home.bin}/skill-health`, `#!/bin/sh\nexec node '${packageFile('dist/skill-health.js')}' "$@"`),
    0o755,
  );
  tmux('-f', '/dev/null', 'new-session', '-d', '-x', '80', '-y', '30', 'PS1="ready> " sh');
  onTestFinished(() => void tmux('kill-server'));
  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-').trimEnd();
  let seen = 0;
  /** Waits for new text that ends with a question. */
  const asked = (question: string) =>
    vi.waitFor(
      () => {
        const text = screen();
        expect(text.slice(seen).split('\n').slice(-3).join(' ')).toContain(question);
        seen = text.length;
      },
      { timeout: 150_000, interval: 150 },
    );
  return {
    screen,
    asked,
    async answer(question: string, text: string) {
      await asked(question);
      if (text === 'C-c') tmux('send-keys', text);
      else tmux('send-keys', '-l', '--', `${text}\r`);
    },
  };
}
