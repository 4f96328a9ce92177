import { expect, test } from 'vitest';
import { findServerTools, parseServerTool } from '../../../src/agents/registry/tools.ts';

test.each([
  ['mcp__tracker__create_issue', { server: 'tracker', tool: 'create_issue' }],
  ['mcp__plugin_ops_tracker__search', { server: 'tracker', tool: 'search' }],
  ['Bash', null],
  ['pytest __tests__', null],
])('%s is the server tool %o', (name, parsed) => {
  expect(parseServerTool(name)).toEqual(parsed);
});

test('a tool that a text names is found once, however many agents name it so', () => {
  expect(findServerTools('Call `mcp__tracker__search`, then Read.')).toEqual(['mcp__tracker__search']);
});
