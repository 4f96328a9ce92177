import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { formatTable } from '../../../src/core/text/table.ts';
import { fitLine, wrapText } from '../../../src/core/text/terminal.ts';
import { displayWidth } from '../../../src/core/text/width.ts';
import { newHome } from '../../support/home.ts';

const terminal = { width: 30, colour: false, home: '/h' };
const COLUMNS = [{ title: 'Skill' }, { title: 'Runs', align: 'right' as const }];
const CHINESE = '检查每一个提交的说明是否清楚'.repeat(4);
const widest = (text: string) => Math.max(...text.split('\n').map((line) => stringWidth(line)));

test('the shortcut for Latin text agrees with the library', () => {
  const characters = Array.from({ length: 0x2100 }, (_, code) => String.fromCharCode(code));
  expect(characters.filter((character) => displayWidth(character) !== stringWidth(character))).toEqual([]);
});

test.each(['✅✅✅ ship', '👩‍👩‍👧 family', '提交说明', 'cafe\u0301 au lait'])(
  'the cell %s stays whole and lines up',
  (name) => {
    const [head, row] = formatTable(terminal, COLUMNS, [[name, '7']]).split('\n');
    expect(row).toContain(name);
    expect(stringWidth(row!)).toBe(head!.length);
  },
);

test('a table cuts a wide cell to fit the terminal', () => {
  expect(widest(formatTable(terminal, COLUMNS, [[CHINESE, '7']]))).toBe(30);
});

test('Chinese is wrapped within the width, and nothing is lost', () => {
  const wrapped = wrapText(terminal, `Reason: ${CHINESE}`, '- ', '  ');
  expect(widest(wrapped)).toBe(30);
  expect(wrapped.replace(/\s/g, '')).toBe(`-Reason:${CHINESE}`);
});

test.each([`~/${CHINESE}/SKILL.md`, `skills/${'long-'.repeat(9)}name`])('the path %s stays whole', (path) => {
  expect(wrapText(terminal, `See ${path}`)).toBe(`See\n${path}`);
});

test('a line is cut by columns, and never inside an emoji', () => {
  expect(fitLine('👩‍👩‍👧👩‍👩‍👧👩‍👩‍👧', 5)).toBe('👩‍👩‍👧👩‍👩‍👧…');
});

test('the built command loads the libraries when it needs them', async () => {
  const home = newHome();
  home.skill(CHINESE);
  home.session().typed(home.skill(CHINESE)).reply(CHINESE.repeat(3)).save();
  const [{ id }] = await home.json('history');
  expect((await home.ok('history')).stdout).toMatch(/检查.*…/);
  expect((await home.ok('show', id)).stdout).not.toContain(CHINESE.repeat(3));
});
