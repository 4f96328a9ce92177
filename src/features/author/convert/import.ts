import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../core/base/user-error.ts';
import {
  type Assertion,
  assertionFingerprint,
  flattenChecks,
  isFolderCheck,
  type Suite,
} from '../../../core/domain/suite.ts';
import { readValidText } from '../../../core/system/read-text.ts';
import { MAX_YAML_BYTES, parseYamlFile, type YamlFile } from '../../../core/system/yaml-file.ts';
import { getPathKind, namesIn, TOOL_FOLDERS } from '../../lint/files.ts';
import { createIdGenerator } from '../unique-ids.ts';
import { type ConversionResult, createLossList, type ReportLoss, type SuiteFragment } from './conversion.ts';
import { isCaseFile, readEvalCase } from './read-case.ts';
import { readEvalsJson } from './read-evals-json.ts';

const MAX_DEPTH = 6;
const MAX_FOLDERS = 5000;
const FORMATS_HINT =
  'Give an evals.json, a trigger set ([{query, should_trigger}]), or a folder of `claude plugin eval` cases.';

export interface ImportedSuite extends Pick<ConversionResult, 'formats' | 'losses'> {
  readonly suite: Suite;
  /** The skill that the files say they are for. */
  readonly skill: string | null;
}

/** Allows comment lines and trailing commas. It uses the YAML parser, which reads JSON and reports line numbers. */
function readJson(file: string): YamlFile {
  const text = (readValidText(file, MAX_YAML_BYTES) ?? '').replace(/^[ \t]*\/\/.*/gm, '');
  try {
    return parseYamlFile(file, text);
  } catch (error) {
    if (!(error instanceof UserError) || !error.message.includes('not valid YAML')) throw error;
    const message = error.message.replace(/not valid YAML.*/s, 'not valid JSON.');
    throw new UserError(message, 'Look there for a missing comma, quote or bracket.');
  }
}

function readFolder(root: string, skill: string | null, lose: ReportLoss): SuiteFragment[] {
  const parts: SuiteFragment[] = [];
  const folders = [{ folder: root, depth: 0 }];
  for (const { folder, depth } of folders) {
    if (folders.length > MAX_FOLDERS) throw new UserError(`${root} holds over ${MAX_FOLDERS} folders.`, FORMATS_HINT);
    const names = namesIn(folder);
    if (names.some(isCaseFile)) {
      parts.push(readEvalCase(folder, skill, lose));
      continue;
    }
    for (const name of names.filter((each) => !TOOL_FOLDERS.test(each) && !each.startsWith('.'))) {
      const place = path.join(folder, name);
      if (depth === 0 && name === 'mocks') lose('Mocks of MCP servers have no counterpart');
      else if (getPathKind(place) === 'folder') {
        if (depth < MAX_DEPTH && !/^(results|files)$/.test(name) && !fs.lstatSync(place).isSymbolicLink())
          folders.push({ folder: place, depth: depth + 1 });
      } else if (depth === 0 && /\.json$/i.test(name)) {
        const found = /eval|trigger|quer/i.test(name) ? readEvalsJson(readJson(place), folder, lose) : [];
        if (found.length > 0) parts.push(...found);
        else lose('A JSON file was skipped. If it holds evals, give its path to import it', name);
      }
    }
  }
  return parts;
}

function readSource(source: string, skill: string | null, lose: ReportLoss): SuiteFragment[] {
  const kind = getPathKind(source);
  if (kind === null) throw new UserError(`There is no file or folder at ${source}.`, FORMATS_HINT);
  if (kind !== 'folder' && isCaseFile(path.basename(source))) return [readEvalCase(path.dirname(source), skill, lose)];
  const evals = path.join(source, 'evals');
  const folder = getPathKind(evals) === 'folder' ? evals : source;
  const parts =
    kind === 'folder' ? readFolder(folder, skill, lose) : readEvalsJson(readJson(source), path.dirname(source), lose);
  if (parts.length === 0) throw new UserError(`${source} holds no evals in a known format.`, FORMATS_HINT);
  return parts;
}

const identityKey = (assertion: Assertion): string => `${assertionFingerprint(assertion)} ${assertion.weight}`;

/** Assertions that every task has. They move to the suite's top level, where they also grade real runs. */
function findSharedAssertions(tasks: NonNullable<SuiteFragment['tasks']>): Assertion[] {
  const [first, ...others] = tasks;
  if (!first || others.length === 0) return [];
  return first.assertions.filter(
    (assertion) =>
      !flattenChecks(assertion.check).some(isFolderCheck) &&
      others.every(({ assertions }) => assertions.some((other) => identityKey(other) === identityKey(assertion))),
  );
}

/** Reads other tools' evals in any known format. `skill` is used to recognize graders that test whether it loads. */
export function importEvals(sources: readonly string[], skill: string | null, confirmed: boolean): ImportedSuite {
  const { lose, list } = createLossList();
  const parts = sources.flatMap((source) => readSource(source, skill, lose));
  const given = parts.flatMap((part) => part.tasks ?? []);
  const withUniqueIds = (assertions: readonly Assertion[], taken: readonly Assertion[]): Assertion[] => {
    const newId = createIdGenerator(taken.map(({ id }) => id));
    return assertions.map((assertion) => ({ ...assertion, id: newId(assertion.id) }));
  };
  const assertions = withUniqueIds(findSharedAssertions(given), []);
  const shared = new Set(assertions.map(identityKey));
  const newTaskId = createIdGenerator();
  const tasks = given.map((task) => {
    const own = task.assertions.filter((assertion) => !shared.has(identityKey(assertion)));
    return { ...task, id: newTaskId(task.id), confirmed, commit: null, assertions: withUniqueIds(own, assertions) };
  });

  const should = parts.flatMap((part) => part.should ?? []);
  const shouldNot = parts.flatMap((part) => part.shouldNot ?? []);
  const both = should.filter((prompt) => shouldNot.includes(prompt));
  for (const prompt of both) lose('A prompt that both should and should not trigger was dropped', prompt.slice(0, 60));
  const unambiguous = (prompts: readonly string[]): string[] =>
    [...new Set(prompts)].filter((prompt) => !both.includes(prompt));
  const triggers = { should: unambiguous(should), shouldNot: unambiguous(shouldNot) };
  if (tasks.length + triggers.should.length + triggers.shouldNot.length === 0) {
    throw new UserError(`${sources.join(', ')} holds no task and no trigger prompt.`, FORMATS_HINT);
  }
  return {
    suite: { category: null, turns: 1, assertions, tasks, triggers },
    formats: [...new Set(parts.map(({ format }) => format))],
    skill: parts.find((part) => part.skill)?.skill ?? null,
    losses: list(),
  };
}

/** The nearest folder at or above `source` that has a SKILL.md. */
export function findEnclosingSkillFolder(source: string): string | null {
  for (let folder = source, depth = 0; depth <= MAX_DEPTH; folder = path.dirname(folder), depth++) {
    if (getPathKind(path.join(folder, 'SKILL.md')) === 'file') return folder;
  }
  return null;
}
