import type { Suite } from '../../../core/domain/suite.ts';
import { extendSuiteYaml } from '../../../engine/catalog/extend-suite.ts';
import { formatSuiteYaml, type SuiteComments } from '../../../engine/catalog/format-suite.ts';
import {
  countRealRequests,
  type DraftPrompt,
  type DraftSource,
  type SuiteDraft,
  type TriedAssertion,
} from '../draft/result.ts';
import { TRIGGERS_EXAMPLE } from '../new-skill/shapes.ts';
import { DRAFT_WARNING_TEXTS, describeDraftBasis, describePastResults, listDraftGaps } from './draft.ts';

const SOURCES: Readonly<Record<DraftSource, string>> = {
  model: 'Proposed by the model',
  starter: 'From the starter suite',
  text: "From the skill's text",
  runs: 'From what its runs did',
  suite: 'From the suite',
};
const PROMPT_SOURCES: Readonly<Record<DraftPrompt['source'], string>> = {
  history: 'real request',
  starter: 'from the starter suite',
  description: 'from the description',
  model: '',
};

function assertionComments(tried: TriedAssertion): string[] {
  const origin = `${SOURCES[tried.source]}: ${describePastResults(tried)}.`;
  return tried.mark ? [origin, DRAFT_WARNING_TEXTS[tried.mark]] : [origin];
}

function toSuite({ category, turns, assertions, should, shouldNot, tasks }: SuiteDraft): Suite {
  const promptText = ({ prompt }: DraftPrompt): string => prompt;
  const triggers = { should: should.map(promptText), shouldNot: shouldNot.map(promptText) };
  const unconfirmed = tasks.map(({ id, prompt, commit }) => ({
    id,
    prompt,
    commit,
    truth: [],
    confirmed: false,
    assertions: [],
    commands: [],
  }));
  return { category, turns, assertions: assertions.map(({ assertion }) => assertion), tasks: unconfirmed, triggers };
}

function buildComments(draft: SuiteDraft): SuiteComments {
  const { skill, assertions, should, shouldNot, tasks } = draft;
  const privacy = 'It holds real requests from the history, each marked. Read them before you commit or share it.';
  return {
    heading: [
      `A suite for ${skill}, drafted by skill-health ${describeDraftBasis(draft)}.`,
      'What the runs did is not always what you want. Keep what you agree with, and change or remove the rest.',
      ...(countRealRequests(draft) > 0 ? [privacy] : []),
    ],
    sections: {
      category: [
        `encoded-preference (your way of doing something) or capability-uplift (a new ability).${draft.model ? '' : ' This is a guess.'}`,
      ],
      turns: ["How many of your turns one run spans. With auto, it lasts until the skill's job is done or dropped."],
      assertions: ['Code grades an assertion that has a check, for free. The judge grades the others.'],
      tasks: [
        'For `skill-health test` and battles. A task runs only once you set "confirmed: true". First make its prompt stand alone, and be sure that it is safe to run many times.',
      ],
      triggers: ['For `skill-health triggers`: prompts that should load the skill, and near misses that should not.'],
    },
    items: new Map([
      ...assertions.map((tried) => [tried.assertion.id, assertionComments(tried)] as const),
      ...tasks.map(({ id, notes }) => [id, notes] as const),
    ]),
    prompts: new Map([...should, ...shouldNot].map(({ prompt, source }) => [prompt, PROMPT_SOURCES[source]])),
    footer: listDraftGaps(draft),
  };
}

/** The draft as YAML, with comments that say where each part came from and how it did on past runs. */
export function formatDraftYaml(draft: SuiteDraft): string {
  return formatSuiteYaml(toSuite(draft), buildComments(draft));
}

/** The text of a suite's file, with the draft added to it. */
export function addDraftToYaml(file: string, text: string, draft: SuiteDraft): string {
  // Taking the "#" off that example would give the file a second "triggers" key.
  const isExample = (line: string): boolean => TRIGGERS_EXAMPLE.some((each) => line.trimEnd() === `# ${each}`);
  const addsPrompts = draft.should.length + draft.shouldNot.length > 0;
  const kept = text.split(/(?<=\n)/).filter((line) => !(addsPrompts && isExample(line)));
  return extendSuiteYaml(file, kept.join(''), toSuite(draft), buildComments(draft));
}
