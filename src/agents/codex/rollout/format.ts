import { asArray, asRecord, asText } from '../../../core/base/json.ts';
import { revisionBody } from '../../../core/domain/revision.ts';
import { quoteType } from '../../record-fields.ts';
import type { SkillTemplates, TranscriptFormat } from '../../transcript-format.ts';
import { skipIrrelevantLine } from './fast-parse.ts';
import { findThreadId, openRollout } from './files.ts';
import { linkThread } from './item-steps.ts';
import { parseListingEntries } from './listing.ts';
import { parseRecord } from './parse-record.ts';
import { INITIAL_ROLLOUT_STATE, RolloutParser, type RolloutState } from './parser.ts';

/** Models tend to print a little over this many lines of a skill. */
const USUALLY_READ_LINES = 180;
/** A shorter excerpt could be the start of several revisions. */
const MIN_EXCERPT = 500;

/** Codex fills in no placeholders, so a run's text is the file's. */
const templates: SkillTemplates = {
  createMatcher({ body, isExcerpt }) {
    const text = revisionBody(body);
    if (!isExcerpt) return (template) => template === text;
    return (template) =>
      (template !== '' && text.includes(template.split('\n', USUALLY_READ_LINES).join('\n'))) ||
      (text.length >= MIN_EXCERPT && template.startsWith(text));
  },
  expandsTo: (template, { text }) => template === text,
  fixedLength: (template) => template.length,
  infer: ({ body }) => ({ template: revisionBody(body), sample: { text: revisionBody(body), args: '' } }),
};

const KNOWN_RECORDS = new Set([
  ...['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted'],
  ...['world_state', 'token_usage_record'],
]);
const IGNORED_ITEMS = new Set([
  ...['message', 'reasoning', 'additional_tools', 'compaction', 'ghost_snapshot'],
  ...['tool_search_call', 'tool_search_output', 'image_generation_call'],
]);

function findUnknownShape(record: Record<string, unknown>): string | null {
  if (!KNOWN_RECORDS.has(String(record.type))) return `a record of type ${quoteType(record.type)}`;
  if (record.type !== 'response_item') return null;
  const [item, event] = [asRecord(record.payload), parseRecord(record)];
  if (event?.kind === 'listing' && event.text.includes('/SKILL.md') && parseListingEntries(event.text).length === 0)
    return 'a skill listing in an unknown form';
  if (event !== null) return null;
  if (asText(asRecord(asArray(item.content)[0]).text)?.startsWith('<skill>')) return 'a typed skill in an unknown form';
  return IGNORED_ITEMS.has(String(item.type)) ? null : `an item of type ${quoteType(item.type)}`;
}

export const codexTranscriptFormat: TranscriptFormat = {
  initialState: INITIAL_ROLLOUT_STATE,
  createParser: (context, state: RolloutState) => new RolloutParser(context, state),
  fastParse: skipIrrelevantLine,
  openFile: openRollout,
  // A file's name does not show whether it is a sub-agent's. Nothing refers to a main thread by its link.
  findSubAgentLink: (file) => linkThread(findThreadId(file)),
  inferSkillName: ({ called }) => called,
  templates,
  // A rollout has no second trace of a load to compare the count with.
  inspectRecord: (record) => ({ unknownShape: findUnknownShape(record), load: null }),
};
