// What the pages have in common.

import {url} from './api.js';
import {fill, h} from './dom.js';
import {ago, fullTime, label, number, toneOf} from './words.js';

const COPIED_FOR = 2000;
const RUN_ID = /(?<=\b[Rr]un )([0-9a-f]{8}-[0-9a-f-]{27})/;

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

/** A message in which each run that it names is a link. */
export const linked = text => text.split(RUN_ID).map((part, index) => index % 2 ? h('a', {href: links.run(part)}, part) : part);
export const refusalOf = problem => notice('bad', linked(problem.message));

export const heading = (title, state, subtitle, ...actions) => h('div.heading',
  h('div', h('div.row', h('h1', title), state), h('p.muted', subtitle)),
  h('div.row', actions));

/** Large numbers, each as [name, text, tone, words before it]. */
export const figures = items => h('dl.figures',
  items.map(([name, text, tone, before]) => h(`div.${tone || 'plain'}`, h('dt', name), h('dd', before && h('small', before), text))));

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
    setTimeout(() => copy.textContent = 'Copy', COPIED_FOR);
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

/** Makes a button run an action once at a time, and shows a refusal in `place`. A disabled button would lose the focus. */
export const attempt = (place, action) => async event => {
  event.preventDefault();
  const control = event.submitter ?? event.currentTarget;
  if (control.ariaDisabled) {
    return;
  }
  control.ariaDisabled = 'true';
  fill(place);
  try {
    await action();
  } catch (problem) {
    fill(place, refusalOf(problem));
  } finally {
    control.ariaDisabled = null;
  }
};

/** A labelled input. `blame` shows what is wrong with it, or with null that nothing is. */
export function field(name, title, hint, attributes = {}) {
  const input = h('input', {id: name, name, autocomplete: 'off', spellcheck: 'false', 'aria-describedby': `${name}-fault ${name}-hint`, ...attributes});
  const fault = h('div.stack', {id: `${name}-fault`});
  const help = h('p.muted.small', {id: `${name}-hint`}, hint);
  const blame = message => {
    fill(fault, message && notice('bad', message));
    input.ariaInvalid = message && 'true';
    if (message) {
      input.focus();
    }
  };
  return {input, help, blame, element: h('div.field', h('label', {for: name}, title), input, fault, help)};
}
