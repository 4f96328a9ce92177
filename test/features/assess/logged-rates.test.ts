import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { findUnstoredRates } from '../../../src/features/assess/logged-rates.ts';
import { newLibrary } from './support.ts';

describe('the trend', () => {
  it.each([
    ['### 2025-03-22 — Pass rate: 67% (4/6)', 67],
    ['### 2025-3-22 - pass rate 66,7 %', 67],
    ['## Assessment: /plan — 2025-03-22\r\n\r\n- Pass: 1 (17%)\r\n**Pass rate:** 80% (4/5 testable)', 80],
    ['### 2025/03/22: Pass rate: 0/4', 0],
    ['### 2025-03-22 — Reworded step 2\n### Ideas\nAim at a pass rate: 90%', undefined],
    ['### 2025-03-22 — Pass rate: 0/0', undefined],
    ['### YYYY-MM-DD — Pass rate: 50%', undefined],
  ])('reads %j as %s', (entry, passRate) => {
    expect(findUnstoredRates([entry], [])).toMatchObject(
      passRate === undefined ? [] : [{ day: '2025-03-22', passRate }],
    );
  });

  it("has the entries that people wrote, inline and beside, and this machine's own once", async () => {
    const { home, ran, assess } = await newLibrary();
    const skill = home.skill('round', { body: 'Round.\n\n## Assessment Log\n\n### 2025-04-15 — Pass rate: 83% (5/6)' });
    home.write(`${skill.folder}/ASSESSMENTS.md`, '# Round\n\n### 2025-03-22 — Pass rate: 50% (3/6)\n');
    ran('+++', skill);
    await assess();
    const { stdout } = await home.ok('assess', 'round', '--no-log');
    expect(stdout).toMatch(/2025-03-22 +50% +unhealthy.*by hand\n *2025-04-15 +83% +healthy.*by hand\n.* 100% .*\n\n/);
  });

  it('has an entry from another machine, but not one that was logged days after it was stored', async () => {
    const { home, ran, assess } = await newLibrary();
    ran('+++');
    const { log, trend } = await assess();
    const marked = (day: string) => `\n### ${day} — Pass rate: 100% (1/1)\n<!-- assessment 0, grades: 3 -->\n`;
    fs.appendFileSync(log!, marked('2025-01-06') + marked('2999-01-01'));
    expect(await home.json('assess', 'round')).toMatchObject({
      trend: [{ id: trend[0]!.id }],
      logged: [{ day: '2025-01-06', passRate: 100, health: 'healthy', byHand: false }],
    });
  });
});
