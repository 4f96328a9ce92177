import { usualTool } from '../../../agents/registry/tools.ts';
import { withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import { FORBIDS, HEDGES } from './wording.ts';

/** Another skill or an agent that a skill's text says to use on every run. */
export interface Requirement {
  readonly name: string;
  /** The line that says so, trimmed. */
  readonly line: string;
}

const AGENT_FIELD = usualTool('sub-agent').agentField;
const HELPER = String.raw`(?:(?:sub-?)?(?:skill|agent)\b|スキル|エージェント|스킬|에이전트)`;
/** `plugin:some-name`, or a name in code marks that is called a skill or an agent. */
const NAME = new RegExp(
  String.raw`(?<![\w:/.@-])(?<!run )([a-z][\w-]+(?::[a-z][\w-]+)+)(?![\w/(]|\.\w)|\x60/?([a-z][\w-]+)\x60 ?${HELPER}|(?:${AGENT_FIELD}|\b(?:skill|agente?|habilidade?))[:= ]+\x60/?([a-z][\w-]+)\x60`,
  'gi',
);
const NAMES_HELPER = new RegExp(`${HELPER}|${AGENT_FIELD}|agente|habilidad`, 'i');
const INSISTS =
  /\b(required|must|always|mandatory|obrigat[oó]ri[oa]|obligatori[oa]|sempre|siempre)\b|必ず|必須|반드시|필수/i;
const COMMANDS = /^[\W\d]*(use|invoke|load|apply|call|dispatch|launch|spawn|run|usa|invoque|invoca|ejecuta|execute)\b/i;

const isListItem = (line: string): boolean => /^\s*([-*+]\s|\d+[.)]\s|$)/.test(line);

/** Only plain orders count. A line that offers a choice, gives an example or stands under a condition is left out. */
export function listRequirements(skill: string, lines: readonly string[]): Requirement[] {
  const plugin = skill.slice(0, skill.indexOf(':') + 1);
  const found = new Map<string, Requirement>();
  let [heading, leadIn, isFenced] = ['', '', false];
  for (const line of lines) {
    if (/^\s*(```|~~~)/.test(line)) isFenced = !isFenced;
    if (isFenced) continue;
    if (line.startsWith('#')) heading = line;
    if (!isListItem(line)) leadIn = line;
    if (!INSISTS.test(line) && !COMMANDS.test(line)) continue;
    if (HEDGES.test(`${heading}\n${leadIn}\n${line}`) || FORBIDS.test(line) || /\bor\b/i.test(line)) continue;
    for (const match of line.matchAll(NAME)) {
      const name = match.slice(1).find(Boolean) ?? '';
      const isHelper = NAMES_HELPER.test(line) || (plugin !== '' && name.startsWith(plugin));
      if (isHelper && !found.has(name) && withoutPluginPrefix(name) !== withoutPluginPrefix(skill))
        found.set(name, { name, line: line.trim() });
    }
  }
  return [...found.values()];
}
