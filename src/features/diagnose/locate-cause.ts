import { getOrCreate } from '../../core/base/maps.ts';
import type { IncidentSource } from '../../core/domain/incident.ts';
import type { ProblemPlace } from '../../core/domain/problem.ts';
import { type CauseGroup, type DiagnosedRun, lastOccurrence } from './group-incidents.ts';
import { findPassage, readPassage } from './passage.ts';
import type { SkillTexts } from './skill-texts.ts';

/** What a skill's own text is called when the skill is not installed. */
const OWN_FILE = 'SKILL.md';

export interface LocatedCause {
  /** Those that the skill still has come first. */
  readonly places: readonly ProblemPlace[];
  /** Whether the text that caused it has changed since. With no known place, any edit counts. */
  readonly edited: boolean;
  /** Whether a run had the text that causes it. With no known place, every run up to the edit had. */
  hadCause(run: DiagnosedRun): boolean;
}

interface LocatedSource {
  readonly place: ProblemPlace;
  readonly edited: boolean;
  hadCause(run: DiagnosedRun): boolean;
}

function locateInOwnText(texts: SkillTexts, text: string, { revision }: DiagnosedRun): LocatedSource {
  const passage = readPassage(texts.revision(revision) ?? [], text);
  const lines = new Map<string | null, number | null>();
  const lineIn = (id: string | null) => getOrCreate(lines, id, () => findPassage(texts.revision(id) ?? [], passage));
  const hadCause = (run: DiagnosedRun): boolean => run.revision === revision || lineIn(run.revision) !== null;
  const { installedPath, currentRevision } = texts;
  const line = installedPath === null ? lineIn(currentRevision) : findPassage(texts.installed() ?? [], passage);
  if (line === null && currentRevision !== revision) {
    return { place: { file: OWN_FILE, line: lineIn(revision), text, revision }, edited: true, hadCause };
  }
  const place = { file: installedPath ?? OWN_FILE, line, text, revision: installedPath ? null : currentRevision };
  return { place, edited: false, hadCause };
}

/** A transcript does not hold a script's text, so the file's time tells whether it has been edited. */
function locateInFile(texts: SkillTexts, file: string, text: string | null, last: DiagnosedRun): LocatedSource {
  const installed = texts.file(file);
  if (installed === null) {
    const edited = texts.installedPath !== null && texts.currentRevision !== last.revision;
    const place = { file, line: null, text, revision: last.revision };
    return { place, edited, hadCause: (run) => !edited || run.at <= last.at || run.revision === last.revision };
  }
  const line = text === null ? null : findPassage(installed.lines(), readPassage([], text));
  const edited = line === null && installed.changedAt > last.at;
  const place = { file: installed.path, line, text, revision: null };
  return { place, edited, hadCause: (run) => !edited || run.at < installed.changedAt };
}

function locateSource(texts: SkillTexts, { file, line }: IncidentSource, last: DiagnosedRun): LocatedSource[] {
  if (file !== null) return [locateInFile(texts, file, line, last)];
  return line === null ? [] : [locateInOwnText(texts, line, last)];
}

export function locateCause(texts: SkillTexts, group: CauseGroup): LocatedCause {
  const last = lastOccurrence(group).run;
  // Each source with the last run that showed it, in the order of those runs.
  const sources = new Map<string, { source: IncidentSource; run: DiagnosedRun }>();
  for (const { incident, run } of group) {
    if (incident.source) sources.set(JSON.stringify(incident.source), { source: incident.source, run });
  }
  const located = [...sources.values()]
    .sort((a, b) => b.run.at - a.run.at)
    .flatMap(({ source, run }) => locateSource(texts, source, run));
  const remaining = located.filter(({ edited }) => !edited);
  const places = (remaining.length > 0 ? remaining : located).map(({ place }) => place);
  // A guess is fixed by adding a line, which leaves the one that it was built from as it is. So is much that a judge finds.
  const onlyJudgeGaveLines = group.every(({ incident }) => incident.source === null || incident.opinion?.gaveLine);
  if (located.length === 0 || onlyJudgeGaveLines || lastOccurrence(group).incident.guessed) {
    const edited = last.revision !== null && texts.currentRevision !== null && texts.currentRevision !== last.revision;
    return { places, edited, hadCause: (run) => !edited || run.at <= last.at || run.revision === last.revision };
  }
  return {
    places,
    edited: remaining.length === 0,
    hadCause: (run) => located.some(({ hadCause }) => hadCause(run)),
  };
}
