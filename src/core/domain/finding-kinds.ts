/** Worst first. An error does harm now, a warning needs a decision, and a note is only worth knowing. */
export const SEVERITIES = ['error', 'warning', 'note'] as const;
export type Severity = (typeof SEVERITIES)[number];
export const SEVERITY_STYLES = { error: 'red', warning: 'yellow', note: 'dim' } as const;

/** How an audit ranks and presents one kind of finding. */
interface KindDetails {
  readonly severity: Severity;
  /** Ranks kinds of the same severity, together with how much the skill is used. */
  readonly harm: number;
  /** The words after one skill's name and after "3 skills". A kind that is about no skill has one whole title. */
  readonly title: readonly [one: string, many: string] | string;
  /** What to decide. It is shown once for a whole group of findings. */
  readonly advice: string;
}

/** Every kind of finding. Audits do not report a kind that is null. The keys are stored and printed: never rename one. */
export const FINDING_KINDS = {
  'confirmed-decline': {
    severity: 'error',
    harm: 10,
    title: ['has a confirmed decline', 'have a confirmed decline'],
    advice: 'Chance does not explain it. Undo what changed or fix the skill: a battle shows which text does best.',
  },
  'hooks-silent': {
    severity: 'error',
    harm: 12,
    title: 'The hooks have stopped reporting',
    advice: 'Uses still count, but only from transcripts, which Claude Code deletes after 30 days.',
  },
  secret: {
    severity: 'error',
    harm: 8,
    title: ['holds what looks like a secret', 'hold what looks like a secret'],
    advice: 'Take it out of the file, and replace it if the file was ever shared.',
  },
  'bad-schedule': {
    severity: 'error',
    harm: 12,
    title: 'Audits cannot run on their schedule',
    advice: 'Until it is fixed, audits run only by hand.',
  },
  'fails-to-load': {
    severity: 'error',
    harm: 6,
    title: ['does not load as written', 'do not load as written'],
    advice: 'Fix the file, or retire the skill.',
  },
  'broken-suite': {
    severity: 'error',
    harm: 4,
    title: ['has a suite that cannot be read', 'have a suite that cannot be read'],
    advice: 'No run is graded until the suite is fixed.',
  },
  'not-assessed': {
    severity: 'error',
    harm: 4,
    title: ['could not be assessed', 'could not be assessed'],
    advice: 'Assess it by hand to see the whole error.',
  },
  problem: {
    severity: 'warning',
    harm: 9,
    title: ['has a problem in its real runs', 'are open'],
    advice: 'Once the skill is edited, later runs show whether that worked.',
  },
  'battle-result': {
    severity: 'warning',
    harm: 9,
    title: ['lost a battle', 'lost a battle'],
    advice: 'Decide whether to install the winner. What it replaces is backed up.',
  },
  'failing-from-start': {
    severity: 'warning',
    harm: 8,
    title: ['has an assertion that is failing from the start', 'have an assertion that is failing from the start'],
    advice: 'Read a run, and decide whether the skill or the assertion is at fault.',
  },
  'critical-unmet': {
    severity: 'warning',
    harm: 8,
    title: ['broke a critical assertion', 'broke a critical assertion'],
    advice: 'Read the run, and decide whether the skill or the assertion is at fault.',
  },
  miscalibrated: {
    severity: 'warning',
    harm: 7,
    title: ['is miscalibrated', 'are miscalibrated'],
    advice: 'Most of what it finds is noise. Narrow what it is told to look for.',
  },
  failing: {
    severity: 'warning',
    harm: 6,
    title: ['fails an assertion in every sampled run', 'fail an assertion in every sampled run'],
    advice:
      'A decline is suspected, with too few runs to confirm it. Decide whether the skill or the assertion is at fault.',
  },
  missed: {
    severity: 'warning',
    harm: 4,
    title: ['was not loaded for its own job', 'were not loaded for their own jobs'],
    advice: 'The model goes by the description. Put your words for the job into it, in quotes, or type the name.',
  },
  'repeated-job': {
    severity: 'warning',
    harm: 2,
    title: 'Jobs that you often ask for have no skill',
    advice: 'Write a skill where you want the job done the same way each time.',
  },
  'gain-not-borne-out': {
    severity: 'warning',
    harm: 5,
    title: [
      'is not clearly better in real use since it was optimised',
      'are not clearly better in real use since they were optimised',
    ],
    advice: 'Decide whether to keep the edit. The tasks may be unlike the real work.',
  },
  'description-dropped': {
    severity: 'warning',
    harm: 5,
    title: ['is listed without its description', 'are listed without their descriptions'],
    advice:
      'Make room in the listing: switch off other skills, shorten long descriptions, or raise skillListingBudgetFraction in settings.json. If skillOverrides makes it name-only, remove that.',
  },
  'listing-over-budget': {
    severity: 'warning',
    harm: 5,
    title: 'The skill listing is over its budget',
    advice: 'Claude Code drops the descriptions of the least used skills, which keeps them unused.',
  },
  'idle-plugin': {
    severity: 'warning',
    harm: 4,
    title: 'Plugins whose skills were never invoked',
    advice:
      "Retire what you do not need. Check first for a plugin's hooks, agents and MCP servers, which are not counted here.",
  },
  dead: {
    severity: 'warning',
    harm: 3,
    title: ['was never invoked', 'were never invoked'],
    advice: 'Retire what you do not need: that deletes nothing. For the rest, make the description say when to use it.',
  },
  shadowed: {
    severity: 'warning',
    harm: 2,
    title: ['is hidden by another copy', 'are hidden by another copy'],
    advice: 'Rename one copy to use both, or retire the hidden one.',
  },
  stale: {
    severity: 'warning',
    harm: 1,
    title: ['has fallen out of use', 'have fallen out of use'],
    advice: 'Keep what has a rare job. Retire the rest: that deletes nothing.',
  },
  'suspected-decline': {
    severity: 'note',
    harm: 6,
    title: ['may be declining (not confirmed)', 'may be declining (not confirmed)'],
    advice: 'Steady skills give such samples by chance. Nothing needs doing unless it is confirmed.',
  },
  corrected: {
    severity: 'note',
    harm: 5,
    title: ['had its work corrected or reverted', 'had their work corrected or reverted'],
    advice: 'Where the skill was at fault, put the lesson into its text and into an assertion.',
  },
  interrupted: {
    severity: 'note',
    harm: 5,
    title: ['was often interrupted', 'were often interrupted'],
    advice: 'Read a run, and see whether the skill was going the wrong way.',
  },
  unjudged: {
    severity: 'note',
    harm: 5,
    title: ['has assertions that went ungraded', 'have assertions that went ungraded'],
    advice: 'Its health is based on the other assertions only.',
  },
  'duplicate-findings': {
    severity: 'note',
    harm: 4,
    title: ["repeats another member's findings", "repeat other members' findings"],
    advice: 'Give each subject to one member.',
  },
  'missed-activation': {
    severity: 'note',
    harm: 4,
    title: ['was left out where its mandate calls for it', 'were left out where their mandates call for them'],
    advice: 'Have that skill call it, or narrow its standing-mandate.',
  },
  'never-activated': {
    severity: 'note',
    harm: 3,
    title: ['did not run while other members did', 'did not run while other members did'],
    advice: 'Check whether there was work in its scope.',
  },
  overlap: {
    severity: 'note',
    harm: 3,
    title: ['overlaps with another skill', 'overlap with another skill'],
    advice: 'The model has to guess between them. Make the descriptions differ, or keep the better one.',
  },
  'lint-warning': {
    severity: 'note',
    harm: 2,
    title: ['has a likely mistake in its files', 'have likely mistakes in their files'],
    advice: 'Lint gives the line and the fix.',
  },
  'log-unwritten': {
    severity: 'note',
    harm: 2,
    title: ['has an Assessment Log that cannot be written', 'have an Assessment Log that cannot be written'],
    advice: 'The assessment is still stored in the database.',
  },
  'gain-borne-out': {
    severity: 'note',
    harm: 2,
    title: ['is better in real use since it was optimised', 'are better in real use since they were optimised'],
    advice: 'Real runs confirm the gain. Nothing needs doing.',
  },
  'gain-unproven': {
    severity: 'note',
    harm: 1,
    title: ['has too few runs yet to confirm its optimization', 'have too few runs yet to confirm their optimizations'],
    advice: 'A later audit will tell.',
  },
  'too-new': {
    severity: 'note',
    harm: 1,
    title: ['is unused so far, and too new to judge', 'are unused so far, and too new to judge'],
    advice: 'Nothing needs doing yet.',
  },
  'project-denied': {
    severity: 'warning',
    harm: 3,
    title: 'Some projects may not be read',
    advice: 'Their skills were not audited. Allow it, or run the audit yourself.',
  },
  unreadable: {
    severity: 'note',
    harm: 1,
    title: 'Some files could not be read in full',
    advice: 'Counts may be too low.',
  },
  'triage-unreadable': null,
  'few-runs': null,
  'no-executions': null,
  'memory-correction': null,
  'reverted-commit': null,
  'general-suite': null,
  'starter-suite': null,
  'no-assertions': null,
  'judge-unavailable': null,
  'budget-reached': null,
  'grading-errors': null,
  'mixed-revisions': null,
  'other-revision': null,
  'log-moved': null,
} as const satisfies Record<string, KindDetails | null>;

export type FindingKind = keyof typeof FINDING_KINDS;
export type AuditedKind = { [K in FindingKind]: (typeof FINDING_KINDS)[K] extends null ? never : K }[FindingKind];

export function isAuditedKind(kind: FindingKind): kind is AuditedKind {
  return FINDING_KINDS[kind] !== null;
}
