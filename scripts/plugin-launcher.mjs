// Runs whichever version of the skill-health plugin is installed. The plugin copies this file to
// <plugins>/data/<plugin>-<marketplace>/, a path that schedules and shell aliases can keep across updates.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const folder = path.dirname(fileURLToPath(import.meta.url));
const { plugins } = JSON.parse(fs.readFileSync(path.join(folder, '..', '..', 'installed_plugins.json'), 'utf8'));
const script = Object.entries(plugins)
  .flatMap(([id, installs]) => (id.replace('@', '-') === path.basename(folder) ? installs : []))
  .sort((a, b) => Date.parse(b.lastUpdated) - Date.parse(a.lastUpdated))
  .map(({ installPath }) => path.join(installPath, 'scripts', 'plugin.mjs'))
  .find((file) => fs.existsSync(file));

if (script) await import(pathToFileURL(script));
else {
  console.error('error: The skill-health plugin is not installed.\nRun: claude plugin install skill-health');
  process.exitCode = 2;
}
