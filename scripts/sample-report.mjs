// Remakes audits/sample/ and docs/report.png from the demo. The picture needs `chromium` on PATH.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { findChromium, launchOffline } from './chromium.mjs';
import { ROOT } from './npm.mjs';

const sample = path.join(ROOT, 'audits', 'sample');
const demo = [path.join(ROOT, 'dist', 'skill-health.js'), 'demo', '--keep', '--json'];
const { folder, reports } = JSON.parse(execFileSync(process.execPath, demo, { encoding: 'utf8' }));
try {
  fs.mkdirSync(sample, { recursive: true });
  for (const file of Object.values(reports)) {
    const text = fs
      .readFileSync(file, 'utf8')
      .replaceAll(folder, '~')
      .replaceAll(path.join(ROOT, path.sep), 'skill-health/');
    fs.writeFileSync(path.join(sample, `report${path.extname(file)}`), text);
  }
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}

if (findChromium() === null) {
  console.error('audits/sample/ is remade. docs/report.png is not, since chromium is not on PATH.');
  process.exit(1);
}
const browser = await launchOffline();
try {
  const page = await browser.newPage({ viewport: { width: 1100, height: 1340 }, offline: true });
  await page.goto(pathToFileURL(path.join(sample, 'report.html')).href);
  await page.screenshot({ path: path.join(ROOT, 'docs', 'report.png') });
} finally {
  await browser.close();
}
