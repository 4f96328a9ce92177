import type { Detector } from '../detector.ts';
import { splitPath } from '../skill-text/mentions.ts';
import { FORBIDS, HEDGES } from '../skill-text/wording.ts';

/** A longer text has work of its own, and may load another skill on only some of its paths. */
const MAX_WRAPPER_LENGTH = 800;

const NAME = String.raw`(?:[\x60"'*「]+\/?([a-z][\w:-]*)[\x60"'*」]+|\/?([a-z]\w*(?:[:-]\w+)+))`;
const SKILL = '(?:skill|スキル|스킬|habilidade?|技能)';
const NAMED_SKILL = new RegExp(
  String.raw`(?<![\w:/.-])${NAME} ?${SKILL}(?![\w.]\w)|${SKILL}(?: tool)?(?: to \w+| with)?[ :(=]+(?:skill[:=] ?)?(?:the )?${NAME}(?![\w/]|\.\w)`,
  'i',
);
const LOADS =
  /\b(invo[kcq]\w+|use|usa|usar|utili[zc]\w+|load|run|call|follow|activate|execute|ejecuta|carregue|carga)\b|Skill\(|使|実行|呼び出|起動|読み込|사용|실행|호출|调用/i;

const lastName = (name: string): string => name.split(':').at(-1) ?? name;

/** The skill is a wrapper that says to load another one, and the model did the work without it. */
export const findSkippedSkill: Detector = ({ execution, skill, calls }) => {
  const hasWorked =
    calls.filter(({ step }) => !step.failed).length > 1 ||
    (execution.ended === 'completed' && execution.steps.length > 0);
  if (skill.text.length > MAX_WRAPPER_LENGTH || !hasWorked || calls.some(({ kind }) => kind === 'skill')) return [];
  const lines = skill.text.split('\n').filter((line) => line.trim() !== '');
  for (const line of lines) {
    const name = NAMED_SKILL.exec(line)?.slice(1).find(Boolean);
    if (name === undefined || line.startsWith('#') || !LOADS.test(line) || FORBIDS.test(line) || HEDGES.test(line))
      continue;
    const short = lastName(name);
    const isItself = short === lastName(skill.name) && lines.length > 1;
    const known = [...(skill.loadedBefore ?? []), ...(skill.loaded ?? []).map((other) => other.name)];
    const isRead = calls.some(({ target, step }) => !step.failed && splitPath(target).slice(1, -1).includes(short));
    // A sub-agent's transcript may not be stored, and it may have loaded the skill.
    const isHandedOn = calls.some(
      ({ kind, step }) => kind === 'sub-agent' && JSON.stringify(step.input).includes(short),
    );
    if (isItself || isRead || isHandedOn || known.some((other) => other !== skill.name && lastName(other) === short))
      continue;
    const step = Math.max(
      0,
      execution.steps.findIndex(({ kind }) => kind === 'say'),
    );
    return [{ kind: 'skipped', step, quote: '', subject: name, key: name, place: { skill, line: line.trim() } }];
  }
  return [];
};
