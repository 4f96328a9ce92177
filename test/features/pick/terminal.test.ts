import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { newHome } from '../../support/home.ts';
import { connectClaude, hasClaude, type ModelRequest } from '../../support/real-claude.ts';
import { hasTmux, openTerminal } from '../../support/terminal.ts';
import { publish, repository, skillText, standIn } from './support.ts';

const draft = (title: string, ...facts: string[]) => ({
  title,
  prompt: `Round the ${title} total.`,
  truth: facts.map((fact) => ({ fact, source: 'memory' })),
});

/** Drafts tasks, does well only under the downloaded skill, and judges by whether the run did well. */
function script({ text, body, toolResults }: ModelRequest) {
  const schema = body.tools?.find(({ name }: any) => name === 'StructuredOutput')?.input_schema;
  if (!schema) return text.includes('METHOD-HALF-UP') ? 'EXACT: 10.05' : 'About 10.';
  if (toolResults > 0) return 'Done.';
  const tasks = [
    draft('March', 'It is 10.04', 'It is in euros'),
    draft('April', 'It is 10.05'),
    draft('May', 'Unknown'),
  ];
  const ids = schema.properties.grades?.items.properties.id.enum ?? [];
  const outcome = text.includes('EXACT') ? 'met' : 'unmet';
  const grades = ids.map((id: string) => ({
    id,
    critique: `It is ${outcome}.`,
    quote: outcome === 'met' ? 'EXACT' : null,
    outcome,
  }));
  return { tool: 'StructuredOutput', input: schema.properties.tasks ? { tasks } : { grades } };
}

describe.skipIf(!hasClaude || !hasTmux)('pick in a real terminal', () => {
  it('goes from the first question to the report, and loses nothing to Ctrl-C on the way', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    model.reply = script;
    home.env.GITHUB_API_URL = (await standIn([repository('o/money', 4200), repository('o/other', 3)])).url;
    const body = `METHOD-HALF-UP\n${'- Keep the cents.\n'.repeat(40)}LAST-LINE`;
    publish(home, 'o/money', {
      'a/SKILL.md': skillText('rounding', body, 'allowed-tools: Bash\n'),
      'b/SKILL.md': skillText('dates', 'B'),
    });
    home.write('shop/README.md', 'A shop that sells TEAPOTS.');
    for (const args of ['init -q', 'add -A', 'commit -qm Open']) home.git(...args.split(' '));

    const { answer, asked, screen } = openTerminal(home);
    await answer('ready>', 'skill-health pick');
    await answer('What problem', 'Its rounding gives inaccurate numbers');
    await answer('An example', 'The March invoice');
    await answer('good result', '');
    await answer('Which category? [fact-checking]', '');
    await answer('Correct?', '');
    await answer('Skill:', './nowhere');
    await answer('Skill:', 'search');
    await answer('Words to send', '');
    await answer('Which repositories', '7');
    await answer('Which repositories', '1');
    await answer('Which skills', 'rounding');
    await answer('Let Claude follow it', 'r');
    await answer('Let Claude follow it', 'y');
    await answer('Another skill', '');
    expect(model.requests).toEqual([]);
    await answer('How many', '');
    await answer('on the web?', '');
    await answer('Is this right?', 'c');
    await answer('1. It is 10.04', 'It is 10.05');
    await answer('2. It is in euros', '-');
    await answer('Another fact', '');
    await answer('Is this right?', 'y');
    await answer('Is this right?', 'C-c');

    await answer('ready>', 'skill-health pick --repeats 3');
    await answer('Go on with', '');
    await answer('on the web?', '');
    await answer('Is this right?', 'y');
    await answer('Is this right?', 'd');
    await answer('A task of your own', '');
    await answer('count for more', 'truth=2');
    await answer('Run', 'y');
    await answer('Install', 'y');
    await asked('ready>');

    expect(screen()).toMatch(/o\/money +4,200.*LAST-LINE.*paid by.*How many.*pick --resume.*Winner: rounding/s);
    const report = fs.readdirSync(`${home.project}/.skill-picker`).find((name) => name.startsWith('report'));
    expect(home.read(`shop/.skill-picker/${report}`)).toContain('Winner: rounding');
    expect(home.read(`${home.claude}/skills/rounding/SKILL.md`)).toContain('METHOD-HALF-UP');
    const sent = (text: string) => model.requests.filter((request) => request.text.includes(text));
    expect(sent('tasksWanted').map(({ text }) => text.includes('TEAPOTS'))).toEqual([true]);
    expect([sent('It is 10.04'), sent('May total')]).toEqual([[], []]);
  }, 300_000);
});
