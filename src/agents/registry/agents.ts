import type { Config } from '../../core/system/config.ts';
import type { Paths } from '../../core/system/paths.ts';
import type { Agent } from '../agent.ts';
import { claudeAgent } from '../claude/agent.ts';
import { codexAgent } from '../codex/agent.ts';

/** Every agent whose skills and history we read. To add one, implement `Agent` in a folder of its own and list it here. */
export const AGENTS: readonly Agent[] = [claudeAgent, codexAgent];

/** The agents that are on this machine, and that the config does not turn off. */
export function listActiveAgents(paths: Paths, config?: Pick<Config, 'agents'>): Agent[] {
  return AGENTS.filter((agent) => config?.agents[agent.id] !== false && agent.isPresent(paths));
}

export function findAgent(id: string): Agent | undefined {
  return AGENTS.find((agent) => agent.id === id);
}

/** What reports call the agent with this id. */
export function nameAgent(id: string): string {
  return findAgent(id)?.name ?? id;
}

/** The project, or the home folder, in which any agent would find a skill's folder. */
export function findSkillProject(folder: string | null): string | null {
  return AGENTS.reduce<string | null>((found, agent) => found ?? agent.findSkillProject(folder ?? ''), null);
}

/** "Claude Code 3, Codex 2", or the name alone for one agent. */
export function describeUsesByAgent(counts: Readonly<Record<string, number>>): string {
  const used = AGENTS.filter(({ id }) => counts[id]);
  return used.map(({ id, name }) => (used.length > 1 ? `${name} ${counts[id]}` : name)).join(', ');
}
