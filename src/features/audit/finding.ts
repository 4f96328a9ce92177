import type { Severity } from '../lint/lint.ts';

interface Kind {
  /** An error does harm now, a warning needs a decision, and a note is only worth knowing. */
  readonly severity: Severity;
  /** Ranks kinds within a severity, together with use. */
  readonly harm: number;
  /** Completes a title that starts with one skill's name. Null for a kind that is about no skill. */
  readonly one: string | null;
  /** Completes "3 skills ...", or is the whole title of a kind that is about no skill. */
  readonly many: string;
  /** What to decide. It is said once for a whole group. */
  readonly advice: string;
}

function kind(severity: Severity, harm: number, one: string | null, many: string, advice: string): Kind {
  return { severity, harm, one, many, advice };
}

export const FINDING_KINDS = {
  'confirmed-decline': kind(
    'error',
    10,
    'has a confirmed decline',
    'have a confirmed decline',
    'Chance does not explain it. Undo what changed or mend the skill: a battle shows which text does best.',
  ),
  'hooks-silent': kind(
    'error',
    12,
    null,
    'The hooks have stopped reporting',
    'Uses still count, but only from transcripts, which Claude Code deletes after 30 days.',
  ),
  secret: kind(
    'error',
    8,
    'holds what looks like a secret',
    'hold what looks like a secret',
    'Take it out of the file, and replace it if the file was ever shared.',
  ),
  'bad-schedule': kind(
    'error',
    12,
    null,
    'Audits cannot run on their schedule',
    'Until it is mended, audits run only by hand.',
  ),
  'fails-to-load': kind(
    'error',
    6,
    'does not load as written',
    'do not load as written',
    'Mend the file, or retire the skill.',
  ),
  'broken-suite': kind(
    'error',
    4,
    'has a suite that cannot be read',
    'have a suite that cannot be read',
    'Nothing is assessed until the suite is mended.',
  ),
  'not-assessed': kind(
    'error',
    4,
    'could not be assessed',
    'could not be assessed',
    'Assess it by hand to see the whole error.',
  ),
  'battle-result': kind(
    'warning',
    9,
    'lost a battle',
    'lost a battle',
    'Decide whether to take what beat it. The command shows the result, and installs nothing unasked.',
  ),
  'critical-unmet': kind(
    'warning',
    8,
    'broke a critical assertion',
    'broke a critical assertion',
    'Read the run, and decide whether the skill or the assertion is at fault.',
  ),
  miscalibrated: kind(
    'warning',
    7,
    'is miscalibrated',
    'are miscalibrated',
    'Most of what it finds is noise. Narrow what it is told to look for.',
  ),
  failing: kind(
    'warning',
    6,
    'fails an assertion in every sampled run',
    'fail an assertion in every sampled run',
    'A decline is suspected, with too few runs to confirm it. Decide whether the skill or the assertion is at fault.',
  ),
  'gain-not-borne-out': kind(
    'warning',
    5,
    'is not clearly better in real use since it was optimised',
    'are not clearly better in real use since they were optimised',
    'Decide whether to keep the edit. The tasks may be unlike the real work.',
  ),
  'description-dropped': kind(
    'warning',
    5,
    'is listed without its description',
    'are listed without their descriptions',
    'Retire what you do not need. To make room for the rest, shorten long descriptions or raise skillListingBudgetFraction.',
  ),
  'listing-over-budget': kind(
    'warning',
    5,
    null,
    'The skill listing is over its budget',
    'Claude Code drops the descriptions of the least used skills, which keeps them unused.',
  ),
  'idle-plugin': kind(
    'warning',
    4,
    null,
    'Plugins whose skills were never invoked',
    "Retire what you do not need. Check first for a plugin's hooks, agents and MCP servers, which are not counted here.",
  ),
  dead: kind(
    'warning',
    3,
    'was never invoked',
    'were never invoked',
    'Retire what you have no work for: that deletes nothing. For the rest, make the description say when to use it.',
  ),
  shadowed: kind(
    'warning',
    2,
    'is hidden by another copy',
    'are hidden by another copy',
    'Rename one copy to use both, or retire the hidden one.',
  ),
  stale: kind(
    'warning',
    1,
    'has fallen out of use',
    'have fallen out of use',
    'Keep what has a rare job. Retire the rest: that deletes nothing.',
  ),
  'suspected-decline': kind(
    'note',
    6,
    'may be declining (not confirmed)',
    'may be declining (not confirmed)',
    'Steady skills give such samples by chance. Nothing needs doing unless it is confirmed.',
  ),
  corrected: kind(
    'note',
    5,
    'had its work corrected or reverted',
    'had their work corrected or reverted',
    'Where the skill was at fault, put the lesson into its text and into an assertion.',
  ),
  interrupted: kind(
    'note',
    5,
    'was often interrupted',
    'were often interrupted',
    'Read a run, and see whether the skill was going the wrong way.',
  ),
  unjudged: kind(
    'note',
    5,
    'has assertions that went ungraded',
    'have assertions that went ungraded',
    'Health rests on the other assertions alone.',
  ),
  'duplicate-findings': kind(
    'note',
    4,
    "repeats another member's findings",
    "repeat other members' findings",
    'Give each subject to one member.',
  ),
  'missed-activation': kind(
    'note',
    4,
    'was left out where its mandate calls for it',
    'were left out where their mandates call for them',
    'Have that skill call it, or narrow its standing-mandate.',
  ),
  'never-activated': kind(
    'note',
    3,
    'did not run while other members did',
    'did not run while other members did',
    'Check whether there was work in its scope.',
  ),
  overlap: kind(
    'note',
    3,
    'overlaps with another skill',
    'overlap with another skill',
    'The model has to guess between them. Make the descriptions differ, or keep the better one.',
  ),
  'lint-warning': kind(
    'note',
    2,
    'has a likely mistake in its files',
    'have likely mistakes in their files',
    'Lint gives the line and the fix.',
  ),
  'log-unwritten': kind(
    'note',
    2,
    'has an Assessment Log that cannot be written',
    'have an Assessment Log that cannot be written',
    'The assessment is stored all the same.',
  ),
  'gain-borne-out': kind(
    'note',
    2,
    'is better in real use since it was optimised',
    'are better in real use since they were optimised',
    'Real runs bear the gain out. Nothing needs doing.',
  ),
  'gain-unproven': kind(
    'note',
    1,
    'has too few runs yet to bear out its optimization',
    'have too few runs yet to bear out their optimizations',
    'A later audit will tell.',
  ),
  'too-new': kind(
    'note',
    1,
    'is unused so far, and too new to judge',
    'are unused so far, and too new to judge',
    'Nothing needs doing yet.',
  ),
  unreadable: kind('note', 1, null, 'Some files could not be read in full', 'Counts may be too low.'),
} as const satisfies Record<string, Kind>;

export type FindingKind = keyof typeof FINDING_KINDS;

/** A finding, before it is compared with the last audit's. */
export interface Found {
  readonly kind: FindingKind;
  readonly skill: string | null;
  /** The skill's file, which tells copies of one name apart. */
  readonly path: string | null;
  readonly message: string;
  /** The command that settles it. */
  readonly action: string;
  readonly evidence: readonly string[];
  /** Of its skill, in the last 30 days. */
  readonly uses: number;
  /** Ranks findings that are otherwise equal: the more, the earlier. */
  readonly listingTokens?: number;
  /** What, besides its kind and skill, makes it the same finding next week. */
  readonly identity?: string;
}

export interface Finding extends Found {
  readonly key: string;
  readonly severity: Severity;
  readonly isNew: boolean;
  /** The first of the audits in a row that found it. */
  readonly since: number;
}

export function needsDecision({ severity }: Pick<Finding, 'severity'>): boolean {
  return severity !== 'note';
}
