import path from 'node:path';
import { parseCommandGrant, SHELL_TOOL, SKILL_TOOL } from '../../../agents/claude/eval-tools.ts';
import { asArray, asRecord, asText, isRecord } from '../../../core/base/json.ts';
import { UserError } from '../../../core/base/user-error.ts';
import type { Assertion } from '../../../core/domain/suite.ts';
import { readValidText } from '../../../core/system/read-text.ts';
import { MAX_YAML_BYTES, parseYamlFile } from '../../../core/system/yaml-file.ts';
import { splitFrontmatter } from '../../../core/text/frontmatter.ts';
import { parseSuite } from '../../../engine/catalog/suite-file.ts';
import { namesIn } from '../../lint/files.ts';
import type { ReportLoss, SuiteFragment } from './conversion.ts';
import { carryInputFiles } from './input-files.ts';
import { type Fields, translateGrader } from './read-grader.ts';

interface GraderSource {
  readonly name: string;
  readonly fields: Fields;
  readonly body: string;
}

/** The keys of a case that are carried over, or only describe it. */
const SUPPORTED_KEYS =
  /^(schema_version|name|description|prompt|expected_outcome|allowed_tools|graders|execution|context|add_dirs)$/;

export function isCaseFile(name: string): boolean {
  return /^(case\.ya?ml|prompt\.md)$/i.test(name);
}

function parseFields(file: string, text: string): Fields {
  const yaml = parseYamlFile(file, text);
  if (yaml.value === null || isRecord(yaml.value)) return asRecord(yaml.value);
  const hint = 'Compare it with what `claude plugin eval init --bare` writes.';
  throw yaml.errorAt([], 'this is not made of "key: value" lines.', hint);
}

/** Unlike a skill's, this frontmatter must be valid, and its numbers are numbers. */
function readMarkdown(file: string): Omit<GraderSource, 'name'> {
  const text = (readValidText(file, MAX_YAML_BYTES) ?? '').replace(/\r\n?/g, '\n');
  const { head, source, body } = splitFrontmatter(text.trimStart());
  if (!head && /^---[ \t]*\n/.test(body))
    throw new UserError(`${file}: the frontmatter is never closed.`, 'End it with a line of "---".');
  // The padding keeps the line numbers in error messages right.
  const padding = text.slice(0, text.indexOf('---')).replace(/.+/g, '');
  return { fields: parseFields(file, head && `${padding}\n${source}`), body: body.trim() };
}

/** Validates with the suite parser, so that a bad pattern is reported now, with the name of its case. */
function graderToAssertion(folder: string, { name, fields, body }: GraderSource, lose: ReportLoss): Assertion[] {
  const translated = translateGrader(fields, body);
  if ('dropped' in translated) {
    lose(translated.dropped, name);
    return [];
  }
  if (translated.differs) lose(translated.differs, name);
  if (fields.arm === 'with-only') lose('A grader that was only an indicator (arm: with-only) now counts', name);
  // A one-line body describes the check. A longer one is the author's notes.
  const isTitle =
    translated.check !== null && (fields.type !== 'regex' || 'pattern' in fields) && /^.{1,200}$/.test(body);
  const text = isTitle ? body : translated.text;
  const written = { id: name, text, weight: fields.weight, check: translated.check ?? undefined };
  try {
    const task = { id: 'case', prompt: '-', assertions: [written] };
    const { tasks } = parseSuite('case', JSON.stringify({ tasks: [task] }));
    return tasks.flatMap(({ assertions }) => assertions);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const cause = error.message.replace(/^case:\d+: /, '');
    throw new UserError(`${folder}: in the grader "${name}", ${cause}`, 'Fix or remove that grader, and import again.');
  }
}

/** One case of `claude plugin eval`: a folder with case.yaml, prompt.md or both, and perhaps graders/. */
export function readEvalCase(folder: string, skill: string | null, lose: ReportLoss): SuiteFragment {
  const filesMatching = (pattern: RegExp): string[] =>
    namesIn(folder).flatMap((name) => (pattern.test(name) ? path.join(folder, name) : []));
  const [yaml] = filesMatching(/^case\.ya?ml$/i).map((file) =>
    parseFields(file, readValidText(file, MAX_YAML_BYTES) ?? ''),
  );
  const [markdown] = filesMatching(/^prompt\.md$/i).map(readMarkdown);
  const fields = { ...yaml, ...asRecord(yaml?.execution), ...asRecord(yaml?.context), ...markdown?.fields };
  const id = asText(fields.name) ?? path.basename(folder);
  const written = markdown?.body || asText(fields.prompt)?.trim();
  if (!written)
    throw new UserError(
      `The case in ${folder} has no prompt.`,
      'Write one in prompt.md, or under execution.prompt in case.yaml.',
    );

  // A trial loads the skill by itself.
  const [, typed = '', request = ''] = /^\/([\w:-]+)\s+(.+)$/s.exec(written) ?? [];
  const prompt = skill !== null && typed.split(':').includes(skill) ? request : written;

  const inFiles = filesMatching(/^graders$/i).flatMap((graders) =>
    namesIn(graders).flatMap((name) =>
      /^[^.].*\.md$/i.test(name) ? { name: name.slice(0, -3), ...readMarkdown(path.join(graders, name)) } : [],
    ),
  );
  const inline = asArray(yaml?.graders)
    .map(asRecord)
    .map((each): GraderSource => ({ name: `${each.name ?? each.type}`, fields: each, body: '' }));
  const graders = [...inline, ...inFiles];
  for (const key of Object.keys(fields))
    if (!SUPPORTED_KEYS.test(key)) lose(`The setting "${key}" has no counterpart`, id);

  // Trials always load the skill, so graders that test whether it loads become trigger prompts.
  const onLoading = graders.filter(({ fields: { type, tool, input_match: match } }) => {
    const isOwn = skill === null || !asText(match) || `${match}`.replaceAll('\\', '').includes(skill);
    return type === 'tool_used' && tool === SKILL_TOOL && isOwn;
  });
  const fires = onLoading.some((grader) => Number(grader.fields.max) !== 0);
  const staysOut = onLoading.length > 0 && !fires;
  const rest = graders.filter((grader) => !onLoading.includes(grader));
  if (staysOut && rest.length > 0)
    lose('A case in which the skill must not load became a near miss, without its other graders', id);
  const triggers = { should: fires ? [prompt] : [], shouldNot: staysOut ? [prompt] : [] };
  if (staysOut || (fires && rest.length === 0)) return { format: 'plugin-eval', ...triggers };

  const tools = asArray(fields.allowed_tools);
  const commands = tools.flatMap((tool) => parseCommandGrant(`${tool}`) ?? []);
  if (tools.includes(SHELL_TOOL))
    lose('Permission to run any command is not carried over: list "commands" in the task', id);
  const truth = [asText(fields.expected_outcome)?.trim() || []].flat();
  const assertions = rest.flatMap((grader) => graderToAssertion(folder, grader, lose));
  const inputs = carryInputFiles({ id, prompt }, asArray(fields.add_dirs), [folder], lose);
  return { format: 'plugin-eval', tasks: [{ id, ...inputs, truth, commands, assertions }], ...triggers };
}
