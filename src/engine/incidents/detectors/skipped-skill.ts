import { withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import type { Detector, InspectedRun } from '../detector.ts';
import { splitPath } from '../skill-text/mentions.ts';
import { FORBIDS, HEDGES, readWordsAround } from '../skill-text/wording.ts';

/** A longer text has work of its own, and a run may not get as far as the other skill. */
const MAX_WRAPPER_LENGTH = 800;

/** A name is known by its quotes, or by a hyphen or a colon in it. */
const NAME = String.raw`(?:[\x60"'*「]+\/?([a-z][\w:-]*)[\x60"'*」]+|\/?([a-z]\w*(?:[:-]\w+)+))`;
const SKILL = '(?:skill|スキル|스킬|habilidade?|技能)';
const NAMED_SKILL = new RegExp(
  String.raw`(?<![\w:/.-])${NAME} ?${SKILL}(?![\w-]|\.\w)|` +
    String.raw`${SKILL}(?: tool)?(?: to \w+| with)?[ :(=*]+(?:use |skill[:=] ?)?(?:the )?${NAME}(?![\w/:-]|\.\w)`,
  'i',
);
/** Words that describe a skill, and only look like names. */
const ADJECTIVE =
  /^(sub|built|read|long|well|high|low|multi|cross|non|third|top)-|-(specific|based|level|only|related)$/i;
const LOADS =
  /\b(invo[kcq]\w+|use|usa|usar|utili[zc]\w+|load|run|call|follow|activate|execute|ejecuta|carregue|carga)\b|Skill\(|使|実行|呼び出|起動|読み込|사용|실행|호출|调用/i;

/** Whether the run read the skill's file, told a sub-agent of it, or had it loaded already. */
function isAtHand({ skill, calls }: InspectedRun, name: string): boolean {
  const loaded = [...(skill.loadedBefore ?? []), ...(skill.loaded ?? []).map((other) => other.name)];
  if (loaded.some((other) => other !== skill.name && withoutPluginPrefix(other) === name)) return true;
  return calls.some(({ kind, step, target }) =>
    kind === 'sub-agent'
      ? JSON.stringify(step.input).includes(name)
      : !step.failed && splitPath(target).slice(1, -1).includes(name),
  );
}

/** The skill is a wrapper that says to load another one, and the model did the work without it. */
export const findSkippedSkills: Detector = (run) => {
  const { execution, skill, calls } = run;
  const isComplete = execution.ended === 'completed' && execution.steps.length > 0;
  const hasWorked = isComplete || calls.filter(({ step }) => !step.failed).length > 1;
  if (skill.text.length > MAX_WRAPPER_LENGTH || !hasWorked || calls.some(({ kind }) => kind === 'skill')) return [];
  const lines = skill.text.split('\n').filter((line) => line.trim() !== '');
  for (const [index, line] of lines.entries()) {
    const name = NAMED_SKILL.exec(line)?.slice(1).find(Boolean);
    if (name === undefined || ADJECTIVE.test(name) || line.startsWith('#') || !LOADS.test(line)) continue;
    const words = readWordsAround(lines, index);
    const short = withoutPluginPrefix(name);
    const isItself = short === withoutPluginPrefix(skill.name) && lines.length > 1;
    if (FORBIDS.test(words) || HEDGES.test(words) || isItself || isAtHand(run, short)) continue;
    const step = Math.max(
      0,
      execution.steps.findIndex(({ kind }) => kind === 'say'),
    );
    return [{ kind: 'skipped', step, quote: '', subject: name, key: name, place: { skill, line: line.trim() } }];
  }
  return [];
};
