import type { Json } from '../../core/base/json.ts';

/** What Claude Code sends a hook of this event when a skill is used, as far as the recorder reads it. */
export function usePayload(event: string, skill: string): Json {
  const use: Record<string, Json> =
    event === 'PostToolUse'
      ? { tool_name: 'Skill', tool_input: { skill }, tool_response: { success: true, commandName: skill } }
      : { expansion_type: 'slash_command', command_name: skill };
  return { hook_event_name: event, session_id: 'trial', ...use };
}
