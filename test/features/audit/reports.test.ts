import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findChromium, launchOffline } from '../../../scripts/chromium.mjs';
import { html, htmlToString } from '../../../src/features/audit/view/page/html.ts';
import { runDemo } from '../../../src/features/demo/demo.ts';
import { newHome } from '../../support/home.ts';
import { newLibrary } from './support.ts';

const MARKUP = `</style></script><img src=x onerror="alert(1)">'|[link](https://example.com)`;

/** A library in which a skill's name, its assertion and its replies are all markup. */
function unrulyLibrary() {
  const library = newLibrary();
  const text = `Avoids ${MARKUP}\u001b]0;title\u0007\n# Heading`;
  const skill = library.skill('<b>a|b', { assertions: [{ id: 'plain', text, check: { not: { says: 'img.*' } } }] });
  for (let run = 0; run < 5; run++)
    library.home.session().prompt('Go').called(skill).reply(`Said ${MARKUP} \u001b[2J`).save();
  return library;
}

test('the tag escapes every value but its own markup', () => {
  expect(htmlToString(html`<p title="${`"'`}">${['<', html`<br>`, false, null, 0]}&amp;${'&'}</p>`)).toBe(
    '<p title="&#34;&#39;">&#60;<br>0&amp;&#38;</p>',
  );
});

test("users' text stays text in Markdown and in the terminal, and the reports are private", async () => {
  const { home } = unrulyLibrary();
  const { stdout } = await home.ok('audit');
  expect(stdout).toContain('onerror');
  expect(stdout).not.toContain('\u001b');
  const { reports, findings } = await home.json('audit');
  const markdown = home.read(reports.markdown).replace(/^ {2}- Next: `.*`$/gm, '');
  expect(markdown).toContain('onerror');
  expect(markdown).not.toMatch(/<|https:|(?<!\\)\[/);
  const widths = markdown
    .match(/^\|.*/gm)!
    .slice(0, 3)
    .map((row) => row.split(/(?<!\\)\|/).length);
  expect(widths).toEqual([10, 10, 10]);
  expect(JSON.parse(home.read(reports.json)).findings).toEqual(findings);
  expect(Object.values<string>(reports).map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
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
  const demo = async (size: number) => (await runDemo(newHome().tmp, size)).audited.reports.html;

  test('shows markup as text, loads nothing, and refuses a script that is not its own', async () => {
    const { page, events } = await open((await unrulyLibrary().audit()).reports.html, {
      viewport: { width: 360, height: 700 },
    });
    await page.locator('.cell').first().click();
    expect(await page.locator(':popover-open').innerText()).toContain(MARKUP);
    expect(await page.locator('h3').first().innerText()).toContain('<b>a|b');
    expect([await page.locator('img').count(), events]).toEqual([0, []]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    await page.evaluate(
      "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }))",
    );
    expect(await page.evaluate('window.ran')).toBeUndefined();
  });

  test.each([true, false])('opens the evidence by keyboard, with scripts on: %s', async (javaScriptEnabled) => {
    const { page } = await open(await demo(11), { javaScriptEnabled });
    expect(await page.locator('h2').allTextContents()).toEqual([
      'Decisions',
      'Worth knowing',
      'Use and health',
      'Token cost',
      'Battles',
    ]);
    await page.locator('.skill summary', { hasText: 'code-review' }).focus();
    for (const key of ['Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
    expect(await page.locator(':popover-open').innerText()).toMatch(/Met in the run of[\s\S]*skill-health show \w{8}/);
    await page.keyboard.press('Escape');
    expect([await page.locator(':popover-open').count(), await page.locator('.cell:focus').count()]).toEqual([0, 1]);
    expect(new Set(await page.locator('.cell').allTextContents())).toEqual(new Set(['✓', '✕']));
    expect(await page.locator('.decision svg[role=img]').getAttribute('aria-label')).toMatch(
      /100%, 60%.*Revision \w+ first ran/,
    );
  });

  test.each(['light', 'dark'] as const)('has text with a contrast of 4.5 or more in %s', async (colorScheme) => {
    const { page } = await open(await demo(10), { colorScheme });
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

  test('stays short with 300 skills, finds any of them, and fits a phone with everything open', async () => {
    const { page, events } = await open(await demo(300), { viewport: { width: 360, height: 700 } });
    expect(await page.locator('.decision').count()).toBeLessThan(10);
    expect(await page.locator('.skill:visible').count()).toBe(15);
    await page.getByRole('searchbox').fill('db-mig');
    expect(await page.locator('.skill:visible .name').allInnerTexts()).toEqual(['db-migrate']);
    await page.getByRole('searchbox').fill('');
    const link = page.locator('.members a:visible').first();
    await link.click();
    await page.locator('.skill:target[open] .timeline').waitFor();
    await page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true");
    expect([await page.evaluate('document.documentElement.scrollWidth'), events]).toEqual([360, []]);
  });
});
