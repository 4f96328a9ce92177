import { describe, expect, it } from 'vitest';
import { ESC, edit, incidentsOf, midRun, ran, refused, type Scenario, say, troubleOf, user } from './runs.ts';

const FILE = { file_path: '/shop/docs/a.md' };

describe('a refusal', () => {
  it('quotes a typed reason whole, in any language', () => {
    const reason = 'Ensin keskustellaan. '.repeat(100).trim();
    expect(incidentsOf('', [refused('Edit', FILE, reason)])).toMatchObject([
      { cause: 'rejected:edit', trouble: true, byUser: true, quote: reason },
    ]);
  });

  it('takes the next message as its reason, and counts it once', () =>
    expect(incidentsOf('', [refused('Bash', { command: 'git push' }), user("That's wrong"), say('Ok.')])).toMatchObject(
      [{ kind: 'rejected', trouble: true, quote: "That's wrong" }],
    ));

  it('points to the line only when the reason is about the path that it gives', () => {
    const sourceFor = (reason: string) => incidentsOf('Write docs/a.md.', [refused('Write', FILE, reason)])[0]?.source;
    expect([sourceFor('not in docs/'), sourceFor('too long')]).toEqual([
      { file: null, line: 'Write docs/a.md.' },
      null,
    ]);
  });

  it.each<Scenario>([
    ['a plan is declined to discuss it', '', [refused('ExitPlanMode', {}, 'what about caching?')]],
    ['a question is declined', '', [refused('AskUserQuestion', {})]],
    ['the user changes their mind', '', [refused('Edit', FILE, 'actually, leave it for tomorrow')]],
    ['no reason follows', '', [refused('Bash', { command: 'ls' }), user('go on')]],
  ])('is no trouble when %s', (_name, text, steps) => expect(troubleOf(text, steps)).toEqual([]));
});

const OBJECTIONS = [
  "please don't touch the lock file",
  'Stop, wrong branch',
  'テストは消さないで',
  '그 파일은 수정하지 마',
  'não, use a outra pasta',
  'no toques ese archivo',
];
const ADDITIONS = [
  'also add a test',
  "don't forget the docs",
  'no rush',
  'READMEも更新して',
  '忘れないでね',
  '문서도 추가해줘',
  'no final, rode os testes',
  'para el informe usa tablas',
  'sorry, wrong ticket number',
];

describe('words in mid-run', () => {
  it.each(OBJECTIONS)('correct the work: %s', (text) =>
    expect(troubleOf('', [ran('ls'), midRun(text)])).toEqual(['corrected']),
  );
  it.each(ADDITIONS)('only add to it: %s', (text) => expect(troubleOf('', [ran('ls'), midRun(text)])).toEqual([]));
  it('correct the work in any words if the model owns up', () =>
    expect(troubleOf('', [midRun('väärä kansio'), say('My mistake. Moving it.')])).toEqual(['corrected']));
});

describe('Esc', () => {
  it.each(OBJECTIONS)('is trouble before: %s', (next) =>
    expect(troubleOf('', [ran('ls'), ESC], { next })).toEqual(['interrupted']),
  );
  it.each([...ADDITIONS, null])('is an incident but no trouble before: %s', (next) =>
    expect(incidentsOf('', [ran('ls'), ESC], { next })).toMatchObject([{ kind: 'interrupted', trouble: false }]),
  );
});

describe('the message after a run', () => {
  it.each([
    'You forgot the tag',
    '違います。mainではなくdevelopです',
    'なんでテストを実行しなかったの？',
    '그게 아니라 develop 브랜치야',
    'você esqueceu a tag',
    'eso está mal',
    'no es lo que pedí',
  ])('corrects it: %s', (next) =>
    expect(incidentsOf('', [say('Done.')], { next })).toMatchObject([
      { kind: 'corrected', step: 1, quote: next, trouble: true },
    ]),
  );

  it.each([
    'no',
    'No, option B',
    'いいえ、不要です',
    '間違っている箇所があれば直して',
    '아니요',
    'não precisa',
    'check whether the total is incorrect',
    'now fix the wrong total in cart.js',
  ])('does not: %s', (next) => expect(incidentsOf('', [say('Tag it too?')], { next })).toEqual([]));

  it('about broken code counts only if the run changed code', () => {
    const next = 'the login is still broken';
    expect([troubleOf('', [ran('git commit')], { next }), troubleOf('', [edit('/shop/a.js')], { next })]).toEqual([
      [],
      ['corrected'],
    ]);
  });
});
