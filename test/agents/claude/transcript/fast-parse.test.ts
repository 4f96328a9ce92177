import { expect, test } from 'vitest';
import { fastParse } from '../../../../src/agents/claude/transcript/fast-parse.ts';

const LONG = 'Use it. '.repeat(400);

/** The line lies between others, as it does in a file. */
function read(line: string) {
  const before = '{"type":"summary"}\n';
  const bytes = Buffer.from(`${before}${line}\n{"parentUuid":null,"message":{"agentId":"x"}}\n`);
  return fastParse(bytes, before.length, before.length + Buffer.byteLength(line))?.records ?? null;
}

const listing = (uuid: string, content: string) => ({
  parentUuid: null,
  cwd: '/home/é',
  attachment: { type: 'skill_listing', content, names: ['plan'] },
  type: 'attachment',
  uuid,
});

test('listings are read whole, whether they repeat, differ or extend the one before', () => {
  const extended = listing('e', LONG);
  const records = [
    ...[listing('a', LONG), listing('b', LONG), listing('c', `${LONG}é`), listing('d', LONG)],
    { ...extended, attachment: { ...extended.attachment, count: 1 } },
  ];
  expect(records.flatMap((record) => read(JSON.stringify(record)))).toEqual(records);
});

test('a known listing on a line with a second record is left to the full parser', () => {
  const line = JSON.stringify(listing('a', LONG));
  read(line);
  expect(read(line + line)).toBeNull();
});

const result = { parentUuid: 'a', type: 'user', message: { content: [] }, uuid: 'b', timestamp: '2026-01-01' };

test("a result's second copy is skipped, unless it names a sub-agent or another record follows", () => {
  const line = JSON.stringify({ ...result, toolUseResult: { stdout: `${LONG} "agentId": "x"` }, sessionId: 's' });
  expect(read(line)).toEqual([result]);
  expect(read(JSON.stringify({ ...result, toolUseResult: { stdout: LONG, agentId: 'x' } }))).toBeNull();
  expect(read(line + JSON.stringify(result))).toBeNull();
});

test("a tool's progress is skipped, and a sub-agent's is not", () => {
  const progress = (type: string) => JSON.stringify({ parentUuid: 'a', type: 'progress', data: { type } });
  expect(read(progress('bash_progress'))).toEqual([]);
  expect(read(progress('agent_progress'))).toBeNull();
  expect(read(progress('bash_progress') + JSON.stringify(result))).toBeNull();
});
