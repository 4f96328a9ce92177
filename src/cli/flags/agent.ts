import { Option } from 'commander';
import { AGENTS } from '../../agents/registry/agents.ts';

export function createAgentOption(description: string): Option {
  return new Option('--agent <name>', description).choices(AGENTS.map(({ id }) => id));
}
