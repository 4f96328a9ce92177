import { formatCommand } from '../../../core/base/strings.ts';
import type { FileChange } from '../../../core/domain/file-change.ts';
import { renderPatch } from '../../../core/text/patch.ts';
import { colorize, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import type { DiffSide, SkillDiff } from '../diff-skill.ts';

const MAX_LISTED_REVISIONS = 10;

function nameSide({ name, kind }: DiffSide): string {
  return kind === 'git' ? name : `${kind === 'installed' ? 'the installed ' : ''}revision ${name}`;
}

function renderFile(terminal: Terminal, { path, change, patch }: FileChange): string {
  if (patch === null) {
    const why = change.endsWith('executable') ? '' : ' (not shown: binary, too large, private or no longer kept)';
    return colorize(terminal, 'bold', `${toSingleLine(path)}: ${change}${why}`);
  }
  return renderPatch(terminal, patch);
}

function describeGaps(sides: readonly DiffSide[]): string[] {
  const inferred = sides.filter((side) => side.inferred).map(({ name }) => name);
  const bare = sides.filter((side) => !side.inferred && !side.hasFiles).map(({ name }) => name);
  return [
    ...(inferred.length > 0
      ? [`Only the body is compared: ${inferred.join(' and ')} came from transcripts, which show nothing else.`]
      : []),
    ...(bare.length > 0 ? [`The other files of ${bare.join(' and ')} were never seen, so they are not compared.`] : []),
  ];
}

/** `chosenAs` stands for the skill's name in the command that it suggests. */
export function renderDiff(
  terminal: Terminal,
  { skill, from, to, files, revisions }: SkillDiff,
  chosenAs: string = skill,
): string {
  if (from === null) {
    const git =
      to.kind === 'installed' ? ` If it is in git, give a ref: ${formatCommand('diff', chosenAs, 'HEAD~1')}` : '';
    return wrapText(terminal, `No earlier revision of ${skill} is known that differs from ${nameSide(to)}.${git}`);
  }
  const sides = `from ${nameSide(from)} to ${nameSide(to)}`;
  const notes = [
    ...describeGaps([from, to]),
    ...(revisions.length > 2
      ? [`Its latest revisions, oldest first: ${revisions.slice(-MAX_LISTED_REVISIONS).join(', ')}.`]
      : []),
  ];
  return [
    wrapText(terminal, files.length > 0 ? `${skill}, ${sides}:` : `Nothing in ${skill} changed ${sides}.`),
    ...files.map((file) => renderFile(terminal, file)),
    ...(notes.length > 0 ? [colorize(terminal, 'dim', wrapText(terminal, notes.join(' ')))] : []),
  ].join('\n\n');
}
