import type { Agent } from '../agent.ts';
import { claudeAgent } from '../claude/agent.ts';

/** Every agent whose skills and history we read. To add one, implement `Agent` in a folder of its own and list it here. */
export const AGENTS: readonly Agent[] = [claudeAgent];
