import type { ServerToolNaming } from './agent.ts';

/** `mcp__server__tool`. Claude Code and Codex both name an MCP server's tools so. */
export const MCP_TOOL_NAMING: ServerToolNaming = {
  parse(name) {
    const [, prefix, tool] = /^mcp__(?:(.+)__)?(.+)$/.exec(name) ?? [];
    // A plugin's or a connector's name comes before the server's.
    return tool === undefined ? null : { server: prefix?.split('_').at(-1) || null, tool };
  },
  findInText: (text) => text.match(/\bmcp__[\w-]+/g) ?? [],
};
