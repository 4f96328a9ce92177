import { rawHtml } from './html.ts';

/** Only conveniences: the whole report can be read with scripts off. */
export const PAGE_SCRIPT = rawHtml`
const all = (selector) => [...document.querySelectorAll(selector)];

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.matches('.skill')) return;
  target.hidden = false;
  for (let box = target; box; box = box.parentElement.closest('details')) box.open = true;
  target.scrollIntoView();
  setTimeout(() => target.querySelector('summary').focus());
}
reveal(location.hash);

if (navigator.clipboard) for (const button of all('.copy')) button.hidden = false;
document.addEventListener('click', async ({ target }) => {
  if (target.matches('a')) reveal(target.hash);
  if (!target.matches('.copy')) return;
  const copied = navigator.clipboard.writeText(target.previousElementSibling.textContent);
  target.textContent = await copied.then(() => 'Copied', () => 'Not copied');
  setTimeout(() => { target.textContent = 'Copy'; }, 1500);
});

const finder = document.getElementById('finder');
if (finder) {
  finder.hidden = false;
  finder.addEventListener('input', ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    const skills = all('.skill');
    for (const skill of skills) skill.hidden = !skill.querySelector('summary').textContent.toLowerCase().includes(wanted);
    const more = document.getElementById('more-skills');
    more.open = wanted !== '';
    more.firstElementChild.hidden = more.open;
    finder.lastElementChild.textContent = wanted && skills.filter(({ hidden }) => !hidden).length + ' found';
  });
}
`;
