import { createHash } from 'node:crypto';
import { formatLocalDate, formatLocalTime } from '../../../../core/base/time.ts';
import { shortenHomePaths } from '../../../../core/text/terminal.ts';
import type { Audit } from '../../types.ts';
import { auditHeadline, describeAuditScope, describeAuditSpending, describeSilence } from '../wording.ts';
import { battleSection } from './battles.ts';
import { decisionSections } from './decisions.ts';
import { type Html, html, htmlToString } from './html.ts';
import { PAGE_SCRIPT } from './script.ts';
import { skillsSection, summaryCounts } from './skills.ts';
import { PAGE_STYLE } from './style.ts';
import { teamSection } from './team.ts';

/** In case escaping ever fails, the page may load nothing, and may use only our own style sheet and script. */
function contentSecurityPolicy(): string {
  const hash = (code: Html): string => `'sha256-${createHash('sha256').update(htmlToString(code)).digest('base64')}'`;
  return `default-src 'none'; style-src ${hash(PAGE_STYLE)}; script-src ${hash(PAGE_SCRIPT)}; base-uri 'none'; form-action 'none'`;
}

/** One page that needs no other file and no network. */
export function renderAuditPage(audit: Audit): string {
  const silence = describeSilence(audit);
  const page = html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy()}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Skill audit of ${formatLocalDate(audit.at)}: ${auditHeadline(audit)}</title>
    <style>${PAGE_STYLE}</style></head><body>
    <header><div class="top"><p><b>skill-health</b> <span class="quiet">· audit of ${formatLocalTime(audit.at)}</span></p>
    <nav aria-label="Sections">${audit.rows.length > 0 && html`<a href="#skills">All skills</a>`}${audit.battles.length > 0 && html`<a href="#battles">Battles</a>`}</nav></div>
    ${audit.madeUp && html`<p class="made-up">A demo: these skills and their history are made up.</p>`}
    ${silence && html`<p class="silence">${silence}</p>`}
    <h1>${auditHeadline(audit)}</h1>
    <p class="quiet lede">${shortenHomePaths(audit, describeAuditScope(audit))}</p>${summaryCounts(audit)}</header>
    <main>${[decisionSections(audit), skillsSection(audit), teamSection(audit), battleSection(audit)]}</main>
    <footer class="quiet">${describeAuditSpending(audit)} This page quotes your sessions, with secrets masked: read it before you share it.</footer>
    <script>${PAGE_SCRIPT}</script></body></html>`;
  return `${htmlToString(page)}\n`;
}
