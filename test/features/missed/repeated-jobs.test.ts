import { describe, expect, test } from 'vitest';
import { ASKS, newRequestLibrary, UPGRADE } from './request-library.ts';

const DEPLOYS = ['deploy to staging', 'deploy it', 'please deploy', 'deploy to staging again', 'time to deploy'];
const unknown = (name: string) => `<tool_use_error>Unknown skill: ${name}</tool_use_error>`;

describe('a repeated job', () => {
  test('joins the commands that the same prompts led to', async () => {
    const library = newRequestLibrary();
    library.ask(DEPLOYS, 'fly deploy --app shop', 'fly status');
    expect(await library.jobs()).toMatchObject([
      { name: 'deploy', prompts: 5, commands: ['fly deploy', 'fly status'], phrases: ['deploy', 'deploy to staging'] },
    ]);
  });

  test("may be a call to a server's tool", async () => {
    const library = newRequestLibrary();
    for (const what of ['logo', 'footer', 'crash', 'typo', 'timeout'])
      library
        .session()
        .prompt(`file a ticket for the ${what}`)
        .tool('mcp__jira__add_ticket', {})
        .reply('Filed.')
        .save();
    expect(await library.jobs()).toMatchObject([{ name: 'add-ticket', prompts: 5 }]);
  });

  test('may be known by its wording alone', async () => {
    const library = newRequestLibrary();
    library.ask(Array(5).fill('proofread the release announcement'));
    expect(await library.jobs()).toMatchObject([{ name: 'proofread-release-announcement', commands: [] }]);
  });

  test('takes the name by which the model calls for it', async () => {
    const library = newRequestLibrary();
    library.ask(DEPLOYS, 'fly deploy');
    library
      .session()
      .prompt('deploy')
      .failedCall('go-live', unknown('go-live'))
      .bash('fly deploy')
      .reply('Live.')
      .save();
    expect(await library.jobs()).toMatchObject([{ name: 'go-live', prompts: 6, unknownCalls: 1 }]);
  });

  test('is any skill that the model calls in vain twice', async () => {
    const library = newRequestLibrary();
    for (const name of ['tidy', 'tidy', 'slip', 'migrate', 'migrate'])
      library.session().prompt('go').failedCall(name, unknown(name)).reply('There is none.').save();
    expect(await library.jobs()).toMatchObject([{ name: 'tidy', unknownCalls: 2 }]);
  });
});

describe('no repeated job comes from', () => {
  test('a job that a skill has', async () => {
    const library = newRequestLibrary();
    library.ask([...ASKS, ...ASKS], UPGRADE);
    expect(await library.jobs()).toEqual([]);
  });

  test('running the tests', async () => {
    const library = newRequestLibrary();
    library.ask(Array(6).fill('run the tests'), 'cargo test');
    expect(await library.jobs()).toEqual([]);
  });

  test('a reply that is often given', async () => {
    const library = newRequestLibrary();
    for (const text of ['uno', 'dos', 'tres', 'cuatro', 'cinco'])
      library
        .session()
        .prompt(text)
        .bash('ls')
        .reply('¿Sigo?')
        .prompt('sí, sigue por favor')
        .bash('ls')
        .reply('Hecho.')
        .save();
    expect(await library.jobs()).toEqual([]);
  });

  test('one session', async () => {
    const library = newRequestLibrary();
    const session = library.session();
    for (const text of DEPLOYS) session.prompt(text).bash('fly deploy').reply('Live.');
    session.save();
    expect(await library.jobs()).toEqual([]);
  });
});
