import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findChromium, launchOffline } from '../../../scripts/chromium.mjs';
import type { Audit } from '../../../src/features/audit/types.ts';
import { renderAuditPage } from '../../../src/features/audit/view/page/page.ts';
import { runDemo } from '../../../src/features/demo/demo.ts';
import { MARKUP, unrulyLibrary } from './support.ts';

const SKILLS = 60;
const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'skill-health-test-'));
let demo: string;
let audit: Audit;
beforeAll(async () => {
  const { audited } = await runDemo(folder, SKILLS);
  [demo, audit] = [audited.reports.html, audited.audit];
}, 60_000);
afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));

test('the page is under 5 MB for 2,000 skills that all have a suite and failed runs', () => {
  const declining = audit.rows.find(({ audited }) => audited?.assessment?.alarm === 'confirmed')!;
  const rows = Array.from({ length: 2000 }, (_, index) => ({ ...declining, path: `${declining.path}${index}` }));
  expect(Buffer.byteLength(renderAuditPage({ ...audit, rows }))).toBeLessThan(5_000_000);
});

if (findChromium() === null) console.warn('The tests of the report in a browser are skipped: chromium is not on PATH.');

describe.skipIf(findChromium() === null)('the page in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchOffline();
  });
  afterAll(() => browser?.close());

  async function open(file: string, options: BrowserContextOptions = {}) {
    const page = await browser.newPage({ offline: true, ...options });
    onTestFinished(() => page.close());
    const events: string[] = [];
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', ({ message }) => events.push(message));
    page.on('request', (request) => request.isNavigationRequest() || events.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    return { page, events };
  }
  const names = (page: Page) => page.locator('.skill:visible .name').allInnerTexts();
  const column = async (page: Page, index: number) =>
    (
      await page
        .locator(`.skill:visible data:nth-of-type(${index})`)
        .evaluateAll((cells) => cells.map((cell) => cell.getAttribute('value')))
    ).map(Number);
  async function openFailedCell(options: BrowserContextOptions = {}) {
    const { page } = await open(demo, options);
    await page.getByRole('link', { name: 'See its runs' }).first().click();
    await page.locator('.skill:target .cell.unmet').first().click();
    return page;
  }

  test('shows markup as text, loads nothing, and refuses a script that is not its own', async () => {
    const { page, events } = await open((await unrulyLibrary().audit()).reports.html, {
      viewport: { width: 360, height: 700 },
    });
    await page.locator('.skill summary').click();
    await page.locator('.cell').first().click();
    expect(await page.locator('dialog[open]').innerText()).toContain(MARKUP);
    expect(await page.locator('.decision h2').first().innerText()).toContain('<b>a|b');
    expect([await page.locator('img').count(), events]).toEqual([0, []]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    await page.evaluate(
      "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }))",
    );
    expect(await page.evaluate('window.ran')).toBeUndefined();
  });

  test.each(['light', 'dark'] as const)('has text with a contrast of 4.5 or more in %s', async (colorScheme) => {
    const { page } = await open(demo, { colorScheme });
    const pairs = await page.evaluate(() =>
      [...document.querySelectorAll('body :not(script, svg *)')]
        .filter(({ childNodes }) => [...childNodes].some((node) => node.nodeType === 3 && node.textContent!.trim()))
        .map((element) => {
          let behind = element;
          while (getComputedStyle(behind).backgroundColor.startsWith('rgba')) behind = behind.parentElement!;
          return [getComputedStyle(element).color, getComputedStyle(behind).backgroundColor];
        }),
    );
    const luminance = (colour: string) =>
      colour
        .match(/\d+/g)!
        .reduce((sum, part, at) => sum + [0.2126, 0.7152, 0.0722][at]! * ((+part / 255 + 0.055) / 1.055) ** 2.4, 0.05);
    const ratios = pairs.map(([ink, paper]) => luminance(ink!) / luminance(paper!));
    expect(Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)))).toBeGreaterThan(4.5);
    expect(ratios[0]! > 1).toBe(colorScheme === 'dark');
  });

  test('fits a phone with everything open', async () => {
    const { page, events } = await open(demo, PHONE);
    await page.locator('#show-all').click();
    await page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true");
    expect([await page.evaluate('document.documentElement.scrollWidth'), events]).toEqual([360, []]);
  });

  describe('the list of what to switch off', () => {
    const card = (page: Page) => page.locator('.decision', { hasText: /Switch off \d/ });

    test('has one command, for exactly its skills', async () => {
      const { page } = await open(demo);
      const listed = await card(page).locator('.who').allTextContents();
      expect(listed.length).toBeGreaterThan(3);
      const words = (await card(page).locator('code').innerText()).split(' ');
      expect(words.map((word) => word.replace('/SKILL.md', '').split('/').at(-1))).toEqual([
        'skill-health',
        'retire',
        ...listed,
      ]);
    });

    test('gives the sum of its rows as the saving', async () => {
      const { page } = await open(demo);
      const tokens = (await card(page).locator('li small').allTextContents()).map((text) => Number.parseInt(text, 10));
      const sum = tokens.reduce((a, b) => a + b).toLocaleString('en');
      expect(await card(page).locator('h2').innerText()).toContain(`about ${sum} tokens`);
    });

    test('leaves skills that are too new to one line', async () => {
      const { page } = await open(demo);
      const young = audit.rows.filter(({ status }) => status === 'too new').map(({ name }) => name);
      expect(await page.getByText('too new to judge').allInnerTexts()).toEqual([expect.stringContaining(young[0]!)]);
      expect((await card(page).locator('.who').allTextContents()).filter((name) => young.includes(name))).toEqual([]);
    });
  });

  describe('the table', () => {
    test.each([true, false])('has a row for every installed skill, with scripts on: %s', async (javaScriptEnabled) => {
      const { page } = await open(demo, { javaScriptEnabled });
      if (javaScriptEnabled) await page.locator('#show-all').click();
      expect(await names(page)).toHaveLength(SKILLS);
    });

    test.each([
      ['Uses', 1],
      ['Troubled runs', 2],
      ['Cost per run', 3],
      ['Listing tokens', 4],
    ])('sorts both ways by %s', async (name, index) => {
      const { page } = await open(demo);
      await page.locator('#show-all').click();
      await page.getByRole('button', { name: 'Skill', exact: true }).click();
      const rising = (await column(page, index)).toSorted((a, b) => a - b);
      const button = page.locator('.head button', { hasText: name });
      await button.click();
      expect(await column(page, index)).toEqual(rising.toReversed());
      await button.click();
      expect(await column(page, index)).toEqual(rising);
    });

    test('finds a skill by its name, however that is typed, and by nothing else', async () => {
      const { page } = await open(demo);
      const find = (typed: string) =>
        page
          .getByRole('searchbox')
          .fill(typed)
          .then(() => names(page));
      for (const typed of ['db-mig', '/DB-Migrate ', 'db migrate', 'db_migrate', 'dbmigrate', 'migrate db'])
        expect(await find(typed), typed).toEqual(['db-migrate']);
      const unused = audit.rows.findLast(({ status }) => status === 'dead')!.name;
      expect(await find(unused)).toContain(unused);
      expect(await find('active')).toEqual([]);
    });

    test('shows as many rows as the header figure that was clicked', async () => {
      const { page } = await open(demo);
      const links = await page.locator('.tally a').all();
      expect(links.length).toBeGreaterThan(4);
      for (const link of links) {
        const figure = await link.innerText();
        await link.click();
        await page.getByRole('status').getByText(figure.replace(/\s+/, ' ')).waitFor();
        expect(await names(page), figure).toHaveLength(Number.parseInt(figure, 10));
      }
    });

    test('keeps its labels on a phone', async () => {
      const { page } = await open(demo, PHONE);
      const labels = await page.locator('.skill').first().locator('data i').all();
      const boxes = await Promise.all(labels.map((label) => label.boundingBox()));
      expect(boxes.map((box) => box!.width > 20)).toEqual([true, true, true, true]);
    });
  });

  describe('evidence', () => {
    test('a failing cell shows what the run did, and no pattern', async () => {
      const text = await (await openFailedCell()).locator('dialog[open]').innerText();
      expect(text).toMatch(/It did\s+Bash: [\s\S]*It ended with/);
      expect(text).not.toMatch(/match/);
    });

    test('a decline shows its diff, and the command that installs the winner', async () => {
      const decline = (await open(demo)).page.locator('.decision').first();
      expect(await decline.locator('.diff del').count()).toBeGreaterThan(0);
      expect(await decline.locator('code').first().innerText()).toMatch(/battle --resume \w+ --install$/);
    });

    test('the popup holds the focus, and gives it back on Escape', async () => {
      const page = await openFailedCell();
      const visited: string[] = [];
      for (const key of ['Tab', 'Tab', 'Tab', 'Shift+Tab', 'Shift+Tab']) {
        await page.keyboard.press(key);
        visited.push(await page.locator(':focus').innerText());
      }
      expect(visited).toEqual(['Copy', 'Close', 'Copy', 'Close', 'Copy']);
      await page.keyboard.press('Escape');
      expect([await page.locator('dialog[open]').count(), await page.locator('.cell:focus').count()]).toEqual([0, 1]);
    });

    test('the popup copies its command', async () => {
      const page = await openFailedCell({ permissions: ['clipboard-read', 'clipboard-write'] });
      await page.locator('dialog[open] .copy').click();
      await page.getByText('Copied').waitFor();
      expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(/^skill-health show \w{8}$/);
    });

    test.each([true, false])('the popup closes with its button, with scripts on: %s', async (javaScriptEnabled) => {
      const { page } = await open(demo, { javaScriptEnabled });
      await page.locator('.skill summary', { hasText: 'code-review' }).first().click();
      await page.locator('.cell:visible').first().click();
      await page.getByRole('button', { name: 'Close' }).click();
      expect(await page.locator('dialog[open]').count()).toBe(0);
    });

    test('a tap beside the popup closes it, and reaches nothing below', async () => {
      const page = await openFailedCell(PHONE);
      const { y } = (await page.locator('.skill:target > summary').boundingBox())!;
      await page.touchscreen.tap(100, Math.max(0, y) + 5);
      await page.locator('dialog[open]').waitFor({ state: 'detached' });
      expect(await page.locator('.skill:target[open]').count()).toBe(1);
    });

    test('Back returns to the decision', async () => {
      const { page } = await open(demo, PHONE);
      const link = page.getByRole('link', { name: 'See its runs' }).nth(1);
      const isInView = async () => {
        const { y } = (await link.boundingBox())!;
        return y >= 0 && y < PHONE.viewport.height;
      };
      await link.click();
      await page.locator('.skill:target[open]').waitFor();
      expect(await isInView()).toBe(false);
      await page.goBack();
      await expect.poll(isInView).toBe(true);
    });

    test('each Copy button has a name of its own', async () => {
      const { page } = await open(demo);
      const labels = await page.locator('.copy:not(dialog *)').evaluateAll((all) => all.map((each) => each.ariaLabel));
      expect(labels.length).toBeGreaterThan(5);
      expect([...new Set(labels)]).toEqual(labels);
    });
  });
});
