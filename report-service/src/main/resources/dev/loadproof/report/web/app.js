// Shows the page that the address names. A page is a function of its context that returns its content.

import {token} from './api.js';
import {comparisonPage} from './comparison.js';
import {fill, h} from './dom.js';
import {newComparisonPage} from './new-comparison.js';
import {overviewPage} from './overview.js';
import {button, empty} from './parts.js';
import {returnToPlace, watchPlace} from './place.js';
import {runPage} from './run.js';
import {runsPage} from './runs.js';
import {identify, mayRun, signIn} from './session.js';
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
      const before = String(query);
      value ? query.set(name, value) : query.delete(name);
      // A browser stops navigating once a page has changed its address too often.
      if (isCurrent() && String(query) !== before) {
        history.replaceState(history.state, '', `#${path}${query.size ? '?' : ''}${query}`);
      }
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

function failure(problem) {
  const title = {403: 'Not for this token', 404: 'Nothing here'}[problem.status] ?? 'This page cannot be shown';
  return h('section.card', {role: 'alert'}, empty(title, problem.message,
    h('div.row', button('Try again', show), h('a.button', {href: '#/'}, 'Go to the overview'))));
}

async function contentOf(path, context) {
  const [pattern, page] = PAGES.find(([pattern]) => pattern.test(path)) ?? [];
  try {
    await identify();
    return page
      ? await page(context, ...pattern.exec(path).slice(1).map(decodeURIComponent))
      : failure({status: 404, message: 'The web report has no page at this address.'});
  } catch (problem) {
    return failure(problem);
  }
}

function present(content) {
  fill(main, content).ariaBusy = 'false';
  document.title = `${main.querySelector('h1, h2').textContent} · Loadproof`;
  offline.hidden = true;
  signOut.hidden = !token.get();
  document.querySelector('#new').hidden = !mayRun();
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.hash === (location.hash.split('?')[0] || '#/') ? 'page' : null;
  }
  (returnToPlace(main) ?? main.querySelector('[autofocus]') ?? (visits > 1 ? main : null))?.focus({preventScroll: true});
}

async function show() {
  const visit = ++visits;
  const [path, ...query] = location.hash.slice(1).split('?');
  main.ariaBusy = 'true';
  const content = await contentOf(path, contextFor(path, new URLSearchParams(query.join('?')), () => visit === visits));
  if (visit === visits) {
    present(content);
  }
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
addEventListener('unauthorized', () => {
  visits++;
  present(signIn(show));
});
watchPlace(main);
applyTheme();
show();
