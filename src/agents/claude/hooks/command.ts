import path from 'node:path';
import { quoteForPosix, quoteForPowerShell } from '../../../core/base/strings.ts';

/**
 * The command line of a hook. It tries this Node and then the one on PATH. If neither runs the script, it reads the
 * payload so that Claude Code does not hit a closed pipe. It always exits 0: exit 2 would block the skill, and other
 * codes are shown to the user.
 */
export function buildHookCommand(scriptFile: string, keepsOutput: boolean): string {
  // Git Bash would drop the backslashes of a Windows path.
  const [node = '', script = ''] = [process.execPath, scriptFile].map((file) => file.replaceAll(path.sep, '/'));
  const attempts = [node, 'node'].map((program) => [program, script].map(quoteForPosix).join(' ')).join(' || ');
  const posix = `{ unset NODE_OPTIONS; ${attempts} || cat >/dev/null; } ${keepsOutput ? '' : '>/dev/null '}2>/dev/null; exit 0`;
  if (process.platform !== 'win32') return posix;

  // Node's output is not redirected, since PowerShell would then decode it with the console's code page.
  const attempt = `try { & $node ${quoteForPowerShell(script)}; if ($?) { exit 0 } } catch {}`;
  const powerShell = `$env:NODE_OPTIONS = $null; foreach ($node in ${quoteForPowerShell(node)}, 'node') { ${attempt} }; $null = [Console]::In.ReadToEnd(); exit 0`;
  // Claude Code uses Git Bash where it finds it and PowerShell elsewhere, and that can change after we install. So each
  // takes the other's half for a comment: PowerShell from <# to #>, and Bash from #> on. No Windows path holds a >.
  return `echo \`# <#\` >/dev/null; ${posix} #> >$null; ${powerShell}`;
}
