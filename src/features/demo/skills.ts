import type { TranscriptWriter } from '../../agents/claude/transcript/writer.ts';

export interface DemoSkill {
  readonly name: string;
  readonly description: string;
  readonly body: string;
  /** How many days ago each use was, or why there was none. */
  readonly usage: number[] | 'ignored' | 'description-dropped' | 'not-offered' | 'fails';
  /** More lines of frontmatter. */
  readonly frontmatter?: string;
  readonly inProject?: boolean;
  /** How many days ago it was installed, when that is later than the start of the history. */
  readonly ageDays?: number;
  /** What each use does, if not a plain run of the tests. */
  run?(session: TranscriptWriter): void;
}

/** One for each thing that `usage` can say. A small library takes the first few. */
export const SUPPORTING_SKILLS: readonly DemoSkill[] = [
  {
    name: 'deploy',
    description: 'Ships the current branch to staging. Use when asked to deploy or release.',
    body: 'Run the tests, build, push to staging and check the health endpoint.',
    usage: [41, 27, 16, 9, 3],
  },
  {
    name: 'db-migrate',
    description: 'Writes a reversible database migration. Use when a table or column has to change.',
    body: 'Write the up and down steps, then run both on a scratch database.',
    usage: [71, 64, 52],
  },
  {
    name: 'api-docs',
    description: 'Helps with documentation of all kinds, following best practices for clear and thorough writing.',
    body: 'Describe each endpoint with one request and one response.',
    usage: 'ignored',
  },
  {
    name: 'standup',
    description: "Sums up yesterday's work. Use when asked for a standup note.",
    body: 'Yesterday: !`./scripts/worklog.sh`\n\nTurn this into three lines.',
    usage: 'fails',
  },
  {
    name: 'deploy',
    description: 'Ships the shop to its own staging cluster. Use when asked to deploy the shop.',
    body: 'Build the image, push it and wait for the rollout.',
    usage: 'not-offered',
    inProject: true,
  },
  {
    name: 'flaky-tests',
    description: 'Finds out why a test fails only sometimes. Use when a test passes on a second run.',
    body: 'Run the test fifty times, alone and in the suite, and compare the failures.',
    usage: 'description-dropped',
  },
  {
    name: 'rotate-keys',
    description: 'Rotates the signing keys. Use when a key is due or has leaked.',
    body: 'Add the new key, move the traffic over, then retire the old key.',
    usage: 'not-offered',
    frontmatter: 'disable-model-invocation: true\n',
  },
  {
    name: 'accessibility',
    description: 'Checks a page for keyboard and screen reader problems. Use when a form or dialog changes.',
    body: 'Tab through the page, and check that each control has a name.',
    usage: 'not-offered',
    ageDays: 0,
  },
  {
    name: 'terraform-style',
    description: "Applies the team's Terraform conventions. Use when editing infrastructure.",
    body: 'One module for each service. Pin every provider.',
    usage: 'not-offered',
    frontmatter: 'paths: "infra/**/*.tf"\n',
  },
  {
    name: 'changelog',
    description: 'Writes release notes from merged changes. Use before a release.',
    body: 'List what changed for users since the last tag, breaking changes first.',
    usage: [38],
  },
  {
    name: 'house-style',
    description: 'Naming and layout rules that review agents follow.',
    body: 'Prefer small files and plain names.',
    usage: 'ignored',
    frontmatter: 'user-invocable: false\n',
  },
];

const AREAS = ['billing', 'search', 'checkout', 'catalog', 'email', 'mobile', 'login', 'shipping', 'tax', 'cache'];
const JOBS = ['debug', 'profile', 'document', 'monitor', 'refactor', 'benchmark', 'translate', 'secure', 'seed'];
/** As in real libraries, most are never used. */
const USAGE_PATTERNS = [
  'ignored',
  'active',
  'description-dropped',
  'ignored',
  'stale',
  'description-dropped',
  'ignored',
] as const;

/** Generates the nth extra skill, for a library of any size. */
export function generateExtraSkill(index: number): DemoSkill {
  const [area, job] = [AREAS[index % AREAS.length], JOBS[index % JOBS.length]];
  const round = Math.floor(index / (AREAS.length * JOBS.length));
  const usage = USAGE_PATTERNS[index % USAGE_PATTERNS.length] ?? 'ignored';
  const lastUse = (usage === 'stale' ? 35 : 1) + (index % 23);
  const uses = Array.from({ length: 1 + (index % 5) }, (_, use) => lastUse + 4 * use);
  return {
    name: `${job}-${area}${round === 0 ? '' : `-${round + 1}`}`,
    description: `Knows how to ${job} the ${area} service. Use when asked to ${job} anything in ${area}.`,
    body: `Read docs/${area}.md, then ${job} the part that was asked for.`,
    usage: usage === 'active' || usage === 'stale' ? uses : usage,
  };
}
