import { asArray, asRecord, asText } from '../../../core/base/json.ts';
import { UserError } from '../../../core/base/user-error.ts';
import { ASSERTION_KINDS, type Assertion, SKILL_CATEGORIES, type SkillCategory } from '../../../core/domain/suite.ts';
import { parseYamlFile } from '../../../core/system/yaml-file.ts';
import { parseSuite } from '../../../engine/catalog/suite-file.ts';

/** Twice what is asked for. */
const MAX_PROPOSED = 16;
const MAX_TEXT_LENGTH = 500;
const SOURCE = 'reply';

export interface InvalidAssertion {
  readonly given: unknown;
  readonly text: string;
  readonly reason: string;
}

export interface ProposedSuite {
  readonly category: SkillCategory | null;
  readonly assertions: readonly Assertion[];
  readonly invalid: readonly InvalidAssertion[];
  readonly should: readonly string[];
  readonly shouldNot: readonly string[];
  /** Real requests, as the model copied them. */
  readonly rejectedRequests: readonly string[];
}

/** Parses a check that is given as a string. The YAML parser also reads JSON. Undefined if there is no check. */
function parseCheck(given: unknown): unknown {
  if (typeof given !== 'string') return given ?? undefined;
  // In JSON, \b is a backspace and \s is an error. The model meant them as regular expression escapes.
  const escaped = given.replace(/\\(.)/gs, (whole, sign: string) => (/["\\/nrtu]/.test(sign) ? whole : `\\${whole}`));
  return parseYamlFile(SOURCE, /^\s*\{\s*"/.test(given) ? escaped : given).value ?? undefined;
}

/** Validates with the suite parser, so that whatever is accepted here can be loaded later. */
function readAssertion(given: unknown): Assertion | InvalidAssertion {
  const fields = asRecord(given);
  const text = asText(fields.text)?.slice(0, MAX_TEXT_LENGTH) ?? '';
  const kind = ASSERTION_KINDS.find((known) => known === `${fields.kind}`.toLowerCase());
  try {
    const [when, check] = [parseCheck(fields.when), parseCheck(fields.check)];
    const written = { id: asText(fields.id) ?? text, kind, text, when, check };
    return parseSuite(SOURCE, JSON.stringify({ assertions: [written] })).assertions[0] as Assertion;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { given, text, reason: `${error.message.replace(/^\w+:\d+: /, '')} ${error.hint}` };
  }
}

function readPrompts(value: unknown): string[] {
  return asArray(value).flatMap(
    (prompt) => asText(prompt)?.replace(/\s+/g, ' ').trim().slice(0, MAX_TEXT_LENGTH) || [],
  );
}

/** Null for a reply with no list of assertions. */
export function readProposedSuite(value: unknown): ProposedSuite | null {
  const reply = asRecord(value);
  if (!Array.isArray(reply.assertions)) return null;
  const read = reply.assertions.slice(0, MAX_PROPOSED).map(readAssertion);
  return {
    category: SKILL_CATEGORIES.find((known) => known === reply.category) ?? null,
    assertions: read.filter((each) => 'id' in each),
    invalid: read.filter((each) => 'reason' in each),
    should: readPrompts(reply.should),
    shouldNot: readPrompts(reply.shouldNot),
    rejectedRequests: readPrompts(reply.rejectedRequests),
  };
}
