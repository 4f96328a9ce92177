import fs from 'node:fs';
import { expect, test } from 'vitest';
import { html, htmlToString } from '../../../src/features/audit/view/page/html.ts';
import { unrulyLibrary } from './support.ts';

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
  expect(widths).toEqual([9, 9, 9]);
  expect(JSON.parse(home.read(reports.json)).findings).toEqual(findings);
  expect(Object.values<string>(reports).map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
});
