import { rawHtml } from './html.ts';

/** Only conveniences: the whole report can be read with scripts off. */
export const PAGE_SCRIPT = rawHtml`
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

const FIRST_ROWS = 20;
const search = document.querySelector('#finder input');
const toWords = (text) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const rows = all('.skill').map((element) => {
  const [name, state] = all('.name, .state', element).map(({ textContent }) => textContent);
  const values = [name, state, ...all('data', element).map(({ value }) => Number(value))];
  return { element, values, letters: toWords(name).join(''), groups: element.dataset.groups.split(' ') };
});
let group = null;
let limit = FIRST_ROWS;

function showRows() {
  if (!search) return;
  const words = toWords(search.value);
  const isFiltered = words.length > 0 || group !== null;
  const matches = ({ letters, groups }) => words.every((word) => letters.includes(word)) && (!group || groups.includes(group.id));
  const shown = new Set(isFiltered ? rows.filter(matches) : rows.slice(0, limit));
  for (const row of rows) row.element.hidden = !shown.has(row);
  byId('show-all').hidden = shown.size === rows.length;
  search.nextElementSibling.textContent = isFiltered ? shown.size + ' ' + (group?.title ?? 'found') : '';
}

function clearFilters() {
  [group, search.value] = [null, ''];
}

function sortRows(button) {
  const buttons = all('.head button');
  const column = buttons.indexOf(button);
  const isText = typeof rows[0].values[column] === 'string';
  const isUp = button.dataset.order ? button.dataset.order === 'down' : isText;
  for (const each of buttons) {
    each.setAttribute('aria-pressed', each === button);
    each.dataset.order = each !== button ? '' : isUp ? 'up' : 'down';
  }
  const compare = isText ? new Intl.Collator(undefined, { numeric: true }).compare : (a, b) => a - b;
  rows.sort((a, b) => (isUp ? 1 : -1) * compare(a.values[column], b.values[column]));
  byId('rows').append(...rows.map(({ element }) => element));
  showRows();
}

function goTo(hash) {
  const target = byId(hash.slice(1));
  if (!target) return;
  if (target.matches('.skill, .group, #skills')) {
    clearFilters();
    if (target.matches('.group')) group = target;
    limit = Math.max(limit, rows.findIndex(({ element }) => element === target) + 1);
    showRows();
  }
  for (let box = target.closest('details'); box; box = box.parentElement.closest('details')) box.open = true;
  if (!target.matches('details')) target.tabIndex = -1;
  (target.matches('details') ? target.firstElementChild : target).focus({ preventScroll: true });
  target.scrollIntoView({ block: target.matches('.decision, .aside') ? 'nearest' : 'start' });
}

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
  button.textContent = copied ? 'Copied' : 'Selected';
  setTimeout(() => { button.textContent = 'Copy'; }, 1500);
}

document.addEventListener('click', (event) => {
  const { target } = event;
  const link = target.closest('a');
  const decision = link?.closest('.decision, .aside');
  // So that Back returns to the decision, though the table may have changed its length by then.
  if (decision) history.replaceState(null, '', '#' + decision.id);
  if (link && link.hash === location.hash) goTo(link.hash);
  if (target.matches('.copy')) copy(target);
  if (target.matches('.head button')) sortRows(target);
  if (target.matches('#show-all')) {
    limit = rows.length;
    clearFilters();
    showRows();
  }
  // Older browsers ignore a button's command. A dialog is itself the target only of a tap on its backdrop.
  if (target.matches('.cell')) byId(target.getAttribute('commandfor')).showModal();
  if (target.matches('.close, dialog')) target.closest('dialog').close();
  if (target.matches('.cell, .close')) event.preventDefault();
});

document.addEventListener('keydown', (event) => {
  const dialog = event.key === 'Tab' && document.querySelector('dialog[open]');
  if (!dialog) return;
  const buttons = all('button', dialog);
  event.preventDefault();
  buttons.at((buttons.indexOf(document.activeElement) + (event.shiftKey ? -1 : 1)) % buttons.length).focus();
});

search?.addEventListener('input', () => {
  group = null;
  showRows();
});
addEventListener('hashchange', () => goTo(location.hash));
for (const control of all('.copy, #finder')) control.hidden = false;
showRows();
goTo(location.hash);
`;
