import { digest } from '../../../core/base/digest.ts';
import { asRecord, asText, type Json } from '../../../core/base/json.ts';

/*
 * A step that starts a sub-agent and that sub-agent's turn are read from different places, in any order. Each names
 * the links that it knows, and they belong together when they share one. Which exist depends on the version.
 */

/** Short agent ids, from older versions, are unique only within a session. */
export function agentLink(agent: string, session: string): string {
  return digest('agent', agent, agent.length < 16 ? session : '');
}

export function callLink(toolUseId: string): string {
  return digest('call', toolUseId);
}

/** For typed forks and workflows, whose sub-agents no single tool call names. */
export function promptLink(promptId: string): string {
  return digest('prompt', promptId);
}

/** For Claude Code 1.x, where a sub-agent's records are in the main file and share only their prompt with the call. */
export function taskLink(prompt: string, session: string): string {
  return digest('task', prompt, session);
}

/** The links that a call knows before its result. Undefined if it starts no sub-agent. */
export function linkCall(
  { id, name, input }: { readonly id: string; readonly name: string; readonly input: Json },
  session: string,
  promptId: string | null,
): string[] | undefined {
  if (name === 'Agent') return [callLink(id)];
  if (name === 'Task') return [callLink(id), taskLink(asText(asRecord(input).prompt) ?? '', session)];
  return name === 'Workflow' && promptId ? [promptLink(promptId)] : undefined;
}
