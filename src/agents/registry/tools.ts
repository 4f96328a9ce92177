import { asRecord, asText, type Json } from '../../core/base/json.ts';
import type { ReadCallEffect } from '../../core/domain/job-progress.ts';
import type { ToolCheck } from '../../core/domain/suite.ts';
import type { AgentTool, ServerTool, ToolKind } from '../agent.ts';
import { claudeAgent } from '../claude/agent.ts';
import { AGENTS } from './agents.ts';

const TOOLS = AGENTS.flatMap(({ tools }) => tools);
const TOOLS_BY_NAME = new Map(TOOLS.map((tool) => [tool.name, tool]));
/** Checks are written in Claude Code's names, which the other agents' tools answer to. */
const MAIN_TOOLS = claudeAgent.tools;
const MAIN_FIELDS = [...new Set(MAIN_TOOLS.flatMap(({ field }) => field ?? []))];
const SERVER_NAMINGS = [...new Set(AGENTS.map(({ serverTools }) => serverTools))];
const DELIVERS = /\b(git (commit|push)|gh pr create)\b/;

/** Undefined for a tool that no agent describes, such as an MCP server's. */
export function findTool(name: string): AgentTool | undefined {
  return TOOLS_BY_NAME.get(name);
}

/** Null unless it is the name of an MCP server's tool. */
export function parseServerTool(name: string): ServerTool | null {
  return SERVER_NAMINGS.map((naming) => naming.parse(name)).find((tool) => tool !== null) ?? null;
}

/** The tools of MCP servers that a text names in full. */
export function findServerTools(text: string): string[] {
  return SERVER_NAMINGS.flatMap((naming) => naming.findInText(text));
}

/** The command, path or other main input of a call to a known tool. */
export function readMainInput({ name, input }: { readonly name: string; readonly input: Json }): string | null {
  const field = findTool(name)?.field;
  return field === undefined ? null : asText(asRecord(input)[field]);
}

export const readCallEffect: ReadCallEffect = (call) => {
  const kind = findTool(call.name)?.kind;
  const target = readMainInput(call);
  const writes = (kind === 'edit' || kind === 'write') && !call.failed;
  const delivers = kind === 'shell' && !call.failed && DELIVERS.test(target ?? '');
  return {
    editsFile: delivers || (writes && !AGENTS.some((agent) => agent.isOwnFile(target ?? ''))),
    target,
    taskChange: AGENTS.map((agent) => agent.readTaskChange(call)).find((change) => change !== null) ?? null,
  };
};

/** The key that says most about a call to any tool. Unknown tools tend to use the same keys as known ones. */
export function guessMainField(input: Json): string | undefined {
  return MAIN_FIELDS.find((field) => field in asRecord(input));
}

const listTools = (kinds: readonly ToolKind[]): AgentTool[] => MAIN_TOOLS.filter(({ kind }) => kinds.includes(kind));

/** The tool that a written check or a sample run should name. */
export function usualTool(...kinds: readonly ToolKind[]): AgentTool {
  const [tool] = listTools(kinds);
  if (!tool) throw new Error(`No agent has a tool of the kind ${kinds.join(' or ')}.`);
  return tool;
}

/** A check that any tool of these kinds was called. */
export function toolKindCheck(...kinds: readonly ToolKind[]): ToolCheck {
  return { tool: joinNames(listTools(kinds)) };
}

/** A check that the main input matches a pattern, for the usual tool of these kinds and those that take the same input. */
export function toolInputCheck(kinds: readonly ToolKind[], pattern: string): ToolCheck {
  const usual = usualTool(...kinds);
  const alike = listTools(kinds).filter(({ field, syntax }) => field === usual.field && syntax === usual.syntax);
  return { tool: joinNames(alike), field: usual.field, input: pattern };
}

function joinNames(tools: readonly AgentTool[]): string {
  return tools.map(({ name }) => name).join('|');
}
