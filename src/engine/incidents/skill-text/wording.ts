/** The line forbids what it shows. */
export const FORBIDS =
  /\b(never|don['’]t|do not|must not|can['’]t(?=:)|avoid|instead of|forbidden|nunca|jamais|não (use|faça|execute|rode)|no (uses|usar|hagas|ejecutes)|evit[ae])\b|[❌🚫]|禁止|しないで|しないこと|使わない|使用しない|しては(いけ|なら)|금지|하지 (마|말|않는다)|不要/iu;

/** The line makes what it names depend on something, or gives it as an example. */
export const HEDGES = new RegExp(
  [
    String.raw`\b(if|unless|when|whether|optional(ly)?|such as|examples?|etc|any of|look for|check for|as needed|may|might)\b|\be\.g\.`,
    String.raw`\b(se (existir|houver|não|o|a)|caso|quando|si|cuando|opcional|exemplo|ejemplo)\b`,
    'あれば|なければ|場合|存在|任意|必要に応じ|例|など|있으면|있다면|없으면|없다면|경우|존재|선택|예:|예시|如果|若|可选',
  ].join('|'),
  'i',
);

/** The line says what to do when something is absent. */
export const EXPECTS_ABSENCE =
  /\b(if|when)\b.{0,80}(\bexists?\b|missing|absent|not found|n[o'’]t (there|present|installed|available))|\bif not\b|otherwise|なければ|ない場合|無い場合|存在する場合|없으면|없다면|없는 경우|존재하면|não (existir|exista|houver)|no existe|不存在/i;

/** The line says what to do when a command fails or is not installed. */
export const EXPECTS_FAILURE =
  /\b(if|when)\b.{0,60}\b(fails?|errors?|404|unavailable|not (found|installed|available|logged|authenticated))\b|\bif not\b|\bfall ?back\b|(失敗し|エラーになっ|エラーが出)(たら|た場合)|(なけれ|無けれ)ば|ない場合|실패(하면|할 경우| ?시)|없으면|\b(se|caso|si)\b.{0,40}(falh|falla|não estiver|no está)|如果.{0,20}失败/i;

export const SKILL_WORD = /\bskills?\b|スキル|스킬|habilidad|技能/i;

export const READS =
  /\b(read|load|open|consult[ae]?|see|follow|look at|cat|get-content|siga|sigue|leia|ler|carreg\w+|lee|leer|carga\w*)\b|読|参照|읽|참고|참조|读/i;
export const WRITES =
  /\b(write|save|create|update|edit|atualiz\w+|actualiz\w+|generate|output|append|escrev\w+|salv\w+|cri[ea]r?|escrib\w+|guard\w+|crea\w*)\b|作成|更新|追記|수정|업데이트|保存|書き|出力|生成|작성|저장|생성|写入/i;

const isListItem = (line: string): boolean => /^\s*([-*+] |\||$)/.test(line);

/** The words that govern a line: its own and, for an item in a list, those of the line above the list. Paths are left out. */
export function readWordsAround(lines: readonly string[], index: number): string {
  const line = lines[index] ?? '';
  const leadIn = isListItem(line) ? (lines.slice(0, index).findLast((other) => !isListItem(other)) ?? '') : '';
  return `${leadIn}\n${line}`.replace(/`[^`\n]*`|[\w.-]{1,200}\/[\w./-]*/g, ' ');
}

/** Longer lines are data and not instructions, and would be slow to search. */
export const MAX_PROSE_LINE = 2000;
