import { pluralize } from '../../../../core/base/strings.ts';
import { type ListedSkill, sumListingTokens } from '../../../usage/types.ts';
import type { Audit, AuditedSkill } from '../../types.ts';
import { describeListingTokens, formatCompactNumber } from '../wording.ts';
import { barMeter } from './charts.ts';
import { type Html, html } from './html.ts';

const SHOWN_SKILLS = 8;

function runTokens({ activity }: AuditedSkill): number {
  return activity.inputTokens + activity.outputTokens;
}

function runCosts({ skills }: Audit): Html {
  const costly = skills.filter((skill) => runTokens(skill) > 0).sort((a, b) => runTokens(b) - runTokens(a));
  const most = costly[0] ? runTokens(costly[0]) : 0;
  const rows = costly.slice(0, SHOWN_SKILLS).map((skill) => {
    const { inputTokens, outputTokens } = skill.activity;
    return html`<tr><th scope="row">${skill.name}</th><td class="wide">${barMeter(runTokens(skill), most)}</td><td>${formatCompactNumber(inputTokens)}</td><td>${formatCompactNumber(outputTokens)}</td></tr>`;
  });
  const rest = costly.slice(SHOWN_SKILLS);
  const restTokens = formatCompactNumber(rest.reduce((sum, skill) => sum + runTokens(skill), 0));
  return html`<div class="card"><h3>In runs, over 30 days</h3>${
    rows.length > 0 &&
    html`<table class="figures"><thead><tr><th scope="col">Skill</th><td></td><th scope="col">In</th><th scope="col">Out</th></tr></thead><tbody>${rows}</tbody></table>`
  }<p class="quiet">${rows.length > 0 ? "Tokens of each skill's own turns. Input includes what was read from the cache." : 'No run of the last 30 days has a token count.'}${
    rest.length > 0 && ` Not shown: ${pluralize(rest.length, 'skill')} with ${restTokens} in all.`
  }</p></div>`;
}

function listingCosts(audit: Audit): Html {
  const { active, stale, dead, excluded, unobserved } = audit.usage;
  const byStatus = { Active: active, Stale: stale, Dead: dead, Other: [...excluded, ...unobserved] };
  const groups = Object.entries<readonly ListedSkill[]>(byStatus).filter(([, skills]) => skills.length > 0);
  const most = Math.max(...groups.map(([, skills]) => sumListingTokens(skills)));
  const rows = groups.map(
    ([name, skills]) =>
      html`<tr><th scope="row">${name}</th><td class="wide">${barMeter(sumListingTokens(skills), most)}</td><td>${skills.length}</td><td>${formatCompactNumber(sumListingTokens(skills))}</td></tr>`,
  );
  return html`<div class="card"><h3>In the listing, every session</h3>
    <table class="figures"><thead><tr><th scope="col">Status</th><td></td><th scope="col">Skills</th><th scope="col">Tokens</th></tr></thead><tbody>${rows}</tbody></table>
    <p class="quiet">${describeListingTokens(audit)}</p></div>`;
}

export function costSection(audit: Audit): Html {
  return html`<section id="cost" aria-labelledby="cost-title"><h2 id="cost-title">Token cost</h2><div class="pair">${runCosts(audit)}${listingCosts(audit)}</div></section>`;
}
