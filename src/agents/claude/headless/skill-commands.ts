import path from 'node:path';

/** The variables that Claude Code fills in for a skill's text, and that a task's `commands` may use too. */
const FOLDER_VARIABLE = /\$\{(CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT)\}/g;
const PATH_WITH_VARIABLE = /(["']?)(\$\{CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\}[^\s"']*)\1/g;

export function usesSkillFolder(command: string): boolean {
  return command.search(FOLDER_VARIABLE) !== -1;
}

/** Permission rules compare text, and a model may put quotes around a path or leave them out. */
export function listSpellings(command: string): string[] {
  const quoted = ['', '"', "'"].map((quote) => command.replace(PATH_WITH_VARIABLE, `${quote}$2${quote}`));
  return [...new Set([command, ...quoted])];
}

/** `skill` is the skill's folder, which lies two levels below the top of its plugin. */
export function fillInSkillFolder(command: string, skill: string): string {
  return command.replace(FOLDER_VARIABLE, (_, name) =>
    name === 'CLAUDE_SKILL_DIR' ? skill : path.join(skill, '../..'),
  );
}

/** The command with the skill's folder filled in, in each way that a model on Windows may write its slashes. */
export function listFilledCommands(command: string, skill: string): string[] {
  const fill = (respell: (place: string) => string): string =>
    command.replace(PATH_WITH_VARIABLE, (written) => respell(fillInSkillFolder(written, skill)));
  const slashed = ['/', path.sep].map((slash) =>
    fill((place) => place.replaceAll(path.sep, '/').replaceAll('/', slash)),
  );
  return [...new Set([fillInSkillFolder(command, skill), ...slashed])];
}

/** The reverse, so that a command reads the same in every trial and can be pasted into a task. */
export function restoreSkillFolder(command: string, skill: string): string {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: these are Claude Code's variables
  const [own, plugin] = ['${CLAUDE_SKILL_DIR}', '${CLAUDE_PLUGIN_ROOT}'];
  const restore = (text: string, folder: string, variable: string): string =>
    text.replaceAll(folder, variable).replaceAll(folder.replaceAll(path.sep, '/'), variable);
  return restore(restore(command, skill, own), path.join(skill, '../..'), plugin);
}
