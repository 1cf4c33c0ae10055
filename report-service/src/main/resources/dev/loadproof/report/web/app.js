// Shows the page that the address names. A page is a function of its context that returns its content.

import {token} from './api.js';
import {comparisonPage} from './comparison.js';
import {fill, h} from './dom.js';
import {newComparisonPage} from './new-comparison.js';
import {overviewPage} from './overview.js';
import {button, card, empty, field, notice} from './parts.js';
import {runPage} from './run.js';
import {runsPage} from './runs.js';
import {tablePage} from './table.js';

const PAGES = [
  [/^\/?$/, overviewPage],
  [/^\/runs$/, runsPage],
  [/^\/runs\/(.+)$/, runPage],
  [/^\/results\/(.+)$/, comparisonPage],
  [/^\/tables\/(.+)$/, tablePage],
  [/^\/new$/, newComparisonPage],
];
const THEME = 'loadproof.theme';

const main = document.querySelector('main');
const offline = document.querySelector('#offline');
const signOut = document.querySelector('#sign-out');
const themeButton = document.querySelector('#theme');
let visits = 0;

function contextFor(path, query, isCurrent) {
  return {
    query,
    /** Keeps a filter in the address, so that Back and a copied link bring it back. */
    remember(name, value) {
      value ? query.set(name, value) : query.delete(name);
      history.replaceState(null, '', `#${path}${query.size ? '?' : ''}${query}`);
    },
    /** Repeats a refresh for as long as the page is open, pausing while the tab is hidden. */
    async every(milliseconds, refresh) {
      const pause = () => new Promise(resume => setTimeout(resume, milliseconds));
      for (await pause(); isCurrent(); await pause()) {
        if (!document.hidden) {
          const problem = await refresh().then(() => null, failure => failure);
          offline.hidden = !problem || !isCurrent();
          offline.textContent = problem ? `This page may be out of date. ${problem.message}` : '';
        }
      }
    },
  };
}

function signIn() {
  const secret = field('token', 'Token', 'One of http.tokens in loadproof.yml. It is kept until you close this tab.',
    {type: 'password', required: '', pattern: '[ -~]+', autofocus: ''});
  const submit = event => {
    event.preventDefault();
    token.set(secret.input.value.trim());
    show();
  };
  const form = card('This server needs a token', null, h('form.padded', {onsubmit: submit},
    token.get() && notice('bad', 'The server does not know that token.'),
    secret.element,
    h('button.button.primary', 'Continue')));
  form.classList.add('narrow');
  token.forget();
  return form;
}

function failure(problem) {
  const title = {403: 'Not for this token', 404: 'Nothing here'}[problem.status] ?? 'This page cannot be shown';
  return h('section.card', {role: 'alert'}, empty(title, problem.message,
    h('div.row', button('Try again', show), h('a.button', {href: '#/'}, 'Go to the overview'))));
}

async function contentOf(path, context) {
  const [pattern, page] = PAGES.find(([pattern]) => pattern.test(path)) ?? [];
  try {
    return page
      ? await page(context, ...pattern.exec(path).slice(1).map(decodeURIComponent))
      : failure({status: 404, message: 'The web report has no page at this address.'});
  } catch (problem) {
    return problem.status === 401 ? signIn() : failure(problem);
  }
}

async function show() {
  const visit = ++visits;
  const [path, query] = location.hash.slice(1).split('?');
  main.setAttribute('aria-busy', true);
  const content = await contentOf(path, contextFor(path, new URLSearchParams(query), () => visit === visits));
  if (visit !== visits) {
    return;
  }
  fill(main, content).setAttribute('aria-busy', false);
  document.title = `${main.querySelector('h1, h2').textContent} · Loadproof`;
  offline.hidden = true;
  signOut.hidden = !token.get();
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.hash === `#${path || '/'}` ? 'page' : null;
  }
  scrollTo(0, 0);
  (main.querySelector('[autofocus]') ?? (visit > 1 ? main : null))?.focus({preventScroll: true});
}

function applyTheme() {
  const theme = localStorage.getItem(THEME) ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
  document.documentElement.dataset.theme = theme;
  themeButton.textContent = theme === 'dark' ? 'Light theme' : 'Dark theme';
}

themeButton.addEventListener('click', () => {
  localStorage.setItem(THEME, document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark');
  applyTheme();
});
signOut.addEventListener('click', () => {
  token.forget();
  show();
});
document.querySelector('#skip').addEventListener('click', () => main.focus());
addEventListener('keydown', event => {
  const search = main.querySelector('input[type=search]');
  if (event.key === '/' && search && !event.target.matches('input, select')) {
    event.preventDefault();
    search.focus();
  }
});
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', applyTheme);
addEventListener('hashchange', show);
applyTheme();
show();
