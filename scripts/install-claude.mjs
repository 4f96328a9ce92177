import { spawnSync } from 'node:child_process';
import { installClient } from './install-client.mjs';

installClient({
  id: 'claude',
  title: 'Claude Code',
  name: '@anthropic-ai/claude-code',
  version: '2.1.358',
  // Its install script puts the binary in place. Run by hand, it works with an npm that blocks scripts.
  finish: ({ folder, installed }) =>
    spawnSync(process.execPath, ['install.cjs'], { cwd: installed, env: { HOME: folder }, stdio: 'inherit' }).status ===
    0,
});
