// What the pages have in common.

import {url} from './api.js';
import {fill, h, refill} from './dom.js';
import {ago, fullTime, label, number, toneOf} from './words.js';

const PAGE = 100;

export const links = {
  run: id => url`#/runs/${id}`,
  result: id => url`#/results/${id}`,
  table: name => url`#/tables/${name}`,
};

export const badge = constant => h(`span.badge.${toneOf(constant)}`, label(constant));
export const when = time => h('time.muted', {datetime: time, title: fullTime(time)}, ago(time));
export const notice = (tone, ...content) => h(`div.notice.${tone}`, {role: tone === 'bad' ? 'alert' : null}, content);
export const button = (text, onclick, style = '') => h(`button.button${style}`, {type: 'button', onclick}, text);
export const card = (title, tools, ...content) => h('section.card', h('header', h('h2', title), tools), content);
export const empty = (title, text, ...more) => h('div.empty', h('h2', title), h('p', text), more);

export const heading = (title, state, subtitle, ...actions) => h('div.heading',
  h('div', h('div.row', h('h1', title), state), h('p.muted', subtitle)),
  h('div.row', actions));

/** Large numbers, each as [name, text, tone]. */
export const figures = items => h('dl.figures',
  items.map(([name, text, tone]) => h(`div.${tone || 'plain'}`, h('dt', name), h('dd', text))));

/** Pairs of [name, content]; those without content are left out. */
export const facts = items => h('dl.facts',
  items.filter(([, content]) => content && content.length !== 0).map(([name, content]) => [h('dt', name), h('dd', content)]));

/** A bar of [constant, count] parts, out of a whole. */
export const meter = (parts, whole) => h('div.meter',
  {role: 'img', 'aria-label': parts.map(([constant, count]) => `${number(count)} ${label(constant)}`).join(', ') || 'Nothing yet'},
  parts.map(([constant, count]) => h(`span.${toneOf(constant)}`, {style: {width: `${100 * count / whole}%`}})));

export function snippet(text) {
  const code = h('pre', text);
  const copy = button('Copy', async () => {
    getSelection().selectAllChildren(code);
    // The clipboard exists only on HTTPS and localhost; elsewhere the text is left selected.
    copy.textContent = await navigator.clipboard?.writeText(text).then(() => 'Copied', () => null) ?? 'Selected';
  });
  return h('div.snippet', code, copy);
}

/** Buttons of which one is pressed; each choice is [value, text]. */
export function chips(name, choices, chosen, choose) {
  const group = h('div.row', {role: 'group', 'aria-label': name}, choices.map(([value, text]) => h('button.chip', {
    type: 'button',
    'data-key': `${name} ${value}`,
    'aria-pressed': value === chosen,
    onclick: event => {
      [...group.children].forEach(chip => chip.setAttribute('aria-pressed', chip === event.currentTarget));
      choose(value);
    },
  }, text)));
  return group;
}

/** Makes a button run an action once at a time, and shows a refusal in `place`. */
export const attempt = (place, action) => async event => {
  event.preventDefault();
  const control = event.submitter ?? event.currentTarget;
  control.disabled = true;
  fill(place);
  try {
    await action();
  } catch (problem) {
    fill(place, notice('bad', problem.message));
  } finally {
    control.disabled = false;
  }
};

/** A table that draws a page of items at a time, which keeps thousands quick. Headings are 'Text' or 'Text.class'. */
export function pagedTable(headings, rowOf, style = '') {
  const element = h('div');
  let shown = PAGE;

  function show(items, whenEmpty) {
    const showMore = () => {
      shown += 4 * PAGE;
      show(items, whenEmpty);
    };
    return refill(element, items.length === 0 ? whenEmpty : [
      h('div.scroll', h(`table${style}`,
        h('thead', h('tr', headings.map(heading => heading.split('.'))
          .map(([text, ...classes]) => h(['th', ...classes].join('.'), {scope: 'col'}, text)))),
        h('tbody', items.slice(0, shown).map(rowOf)))),
      items.length > shown && h('div.row.more',
        h('span.muted', `${number(shown)} of ${number(items.length)}`), button('Show more', showMore)),
    ]);
  }

  return {element, show};
}

export function field(name, title, hint, attributes = {}) {
  const input = h('input', {id: name, name, autocomplete: 'off', spellcheck: 'false', 'aria-describedby': `${name}-hint`, ...attributes});
  const help = h('p.muted.small', {id: `${name}-hint`}, hint);
  return {input, help, element: h('div.field', h('label', {for: name}, title), input, help)};
}
