import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hookScriptPath, RECORDER_SCRIPT } from '../../src/agents/claude/hooks/install.ts';
import { newHome } from '../support/home.ts';
import { connectClaude, hasClaude } from '../support/real-claude.ts';

describe.skipIf(!hasClaude)('with the real Claude Code', () => {
  test('skills used after install are counted once, and Claude judges their runs', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    const { folder } = home.skill('release-notes');
    home.skill('idle');
    const untouched = home.write(`${home.tmp}/notes.txt`, 'not-for-the-judge');
    const settings = '{\n\t"env": { "TEAM": "shop" }\n}\n';
    home.write(home.paths.settings, settings);
    await home.ok('install');

    const answer = `Search is faster in this release. Details: @${untouched} and no more.`;
    model.reply = () => answer;
    await model.ask('/release-notes private-argument');
    model.reply = ({ toolResults }) => (toolResults ? answer : { tool: 'Skill', input: { skill: 'release-notes' } });
    await model.ask('What is new?');
    await model.ask('And in the last version?');

    const telemetry = home.read(home.paths.telemetry);
    const sources = telemetry
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).source);
    expect(sources).toEqual([undefined, 'tool', 'tool']);
    expect(telemetry).not.toContain('private-argument');
    expect(await home.json('history')).toMatchObject(
      ['model', 'model', 'typed'].map((route) => ({ skill: 'release-notes', route, captured: true })),
    );
    expect(await home.json('usage')).toMatchObject({
      active: [{ skill: 'release-notes', count: 3 }],
      dead: [{ skill: 'idle', reason: 'offered-not-chosen' }],
    });

    home.write(`${folder}/assertions.yaml`, {
      assertions: [
        { id: 'for-users', text: 'Says what changed for users' },
        { id: 'reads-log', text: 'Reads the git log', check: { tool: 'Bash', input: 'git log' } },
      ],
    });
    const grades = [{ id: 'for-users', critique: 'It names a gain.', quote: 'Search is faster', outcome: 'met' }];
    model.reply = ({ toolResults }) => (toolResults ? 'Graded.' : { tool: 'StructuredOutput', input: { grades } });
    model.requests.length = 0;
    const assessment = await home.json('assess', 'release-notes');
    expect(assessment).toMatchObject({
      sampled: 3,
      passRate: 50,
      health: 'unhealthy',
      assertions: [
        { id: 'for-users', verdict: 'pass', met: 3 },
        { id: 'reads-log', verdict: 'fail', unmet: 3 },
      ],
    });
    expect(home.read(assessment.log)).toContain('Pass rate: 50% (1/2)');
    const sent = model.requests.map((request) => request.text).join('\n');
    expect(sent).toContain('Search is faster');
    expect(sent).not.toContain('not-for-the-judge');

    model.requests.length = 0;
    await home.ok('assess', 'release-notes');
    expect(model.requests).toEqual([]);
    expect(await home.json('history')).toHaveLength(3);

    await home.ok('uninstall');
    expect(home.read(home.paths.settings)).toBe(settings);
  });

  test('a typed skill still runs, and counts, when the recorder has been deleted', async () => {
    const home = newHome();
    const model = await connectClaude(home);
    home.skill('plan', { body: 'Write the plan in numbered steps.' });
    await home.ok('install');
    fs.rmSync(hookScriptPath(home.paths, RECORDER_SCRIPT));
    await model.ask('/plan');
    const sent = model.requests.map((request) => request.text).join('\n');
    expect(sent).toContain('numbered steps');
    expect(sent).not.toContain(RECORDER_SCRIPT);
    expect(await home.json('history')).toMatchObject([{ skill: 'plan', route: 'typed' }]);
  });
});
