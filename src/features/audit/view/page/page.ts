import { createHash } from 'node:crypto';
import { formatLocalDate, formatLocalTime } from '../../../../core/base/time.ts';
import { hasRealSuite, summarizeHealth } from '../../../../core/domain/assessment.ts';
import { listOpenProblems } from '../../../../core/domain/problem.ts';
import { shortenHomePaths } from '../../../../core/text/terminal.ts';
import type { Audit } from '../../types.ts';
import { auditHeadline, describeAuditScope, describeAuditSpending } from '../wording.ts';
import { battleSection } from './battles.ts';
import { costSection } from './costs.ts';
import { decisionSections } from './decisions.ts';
import { type Html, html, htmlToString } from './html.ts';
import { PAGE_SCRIPT } from './script.ts';
import { skillsSection } from './skills.ts';
import { PAGE_STYLE } from './style.ts';
import { teamSection } from './team.ts';

/** In case escaping ever fails, the page may load nothing, and may use only our own style sheet and script. */
function contentSecurityPolicy(): string {
  const hash = (code: Html): string => `'sha256-${createHash('sha256').update(htmlToString(code)).digest('base64')}'`;
  return `default-src 'none'; style-src ${hash(PAGE_STYLE)}; script-src ${hash(PAGE_SCRIPT)}; base-uri 'none'; form-action 'none'`;
}

function summaryCounts({ usage, skills }: Audit): Html {
  const assessments = skills.flatMap(({ assessment, path }) => (path !== null && assessment) || []);
  const alarmed = (alarm: string): number => assessments.filter((each) => each.alarm === alarm).length;
  const healthy = assessments.filter((each) => summarizeHealth(each) === 'healthy' && each.alarm === 'none');
  const figures = [
    [usage.active.length, 'active'],
    [usage.stale.length, 'stale'],
    [usage.dead.length, 'dead'],
    [assessments.filter((each) => listOpenProblems(each).length > 0).length, 'with open problems'],
    ...(assessments.some(hasRealSuite) ? [[healthy.length, 'healthy'] as const] : []),
    [alarmed('suspected'), 'decline suspected'],
    [alarmed('confirmed'), 'decline confirmed'],
  ] as const;
  return html`<ul class="tally" aria-label="Skills">${figures.map(([count, word]) => html`<li><b>${count}</b> ${word}</li>`)}</ul>`;
}

/** One page that needs no other file and no network. */
export function renderAuditPage(audit: Audit): string {
  const page = html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy()}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Skill audit of ${formatLocalDate(audit.at)}: ${auditHeadline(audit)}</title>
    <style>${PAGE_STYLE}</style></head><body>
    <header><div class="top"><p><b>skill-health</b> <span class="quiet">· audit of ${formatLocalTime(audit.at)}</span></p>
    <nav aria-label="Sections">${audit.skills.length > 0 && html`<a href="#skills">Use and health</a>`}<a href="#cost">Token cost</a><a href="#battles">Battles</a></nav></div>
    ${audit.madeUp && html`<p class="made-up">A demo: these skills and their history are made up.</p>`}
    <h1>${auditHeadline(audit)}</h1>
    <p class="quiet lede">${shortenHomePaths(audit, describeAuditScope(audit))}</p>${summaryCounts(audit)}</header>
    <main>${[decisionSections(audit), skillsSection(audit), teamSection(audit), costSection(audit), battleSection(audit)]}</main>
    <footer class="quiet">${describeAuditSpending(audit)} This page quotes your sessions, with secrets masked: read it before you share it.</footer>
    <script>${PAGE_SCRIPT}</script></body></html>`;
  return `${htmlToString(page)}\n`;
}
