// The runs, newest first, with a search, filters and older pages.

import {get} from './api.js';
import {h, refill} from './dom.js';
import {pagedTable} from './lists.js';
import {badge, card, chips, empty, heading, links, meter, refusalOf, when} from './parts.js';
import {limitOfToken, mayRun} from './session.js';
import {label, number, sum, tallyOf} from './words.js';

const PAGE = 50;
const KINDS = [['', 'All'], ['comparison', 'Comparisons'], ['load', 'Loads']];
const VERDICTS = [['', 'Any verdict'], ['MISMATCH', 'With a mismatch'], ['ERROR', 'With an error'], ['UNPROVEN', 'With an unproven table']];
const TYPING_PAUSE = 250;

export const finishedIn = run => sum(Object.values(run.summary)) - (run.summary.waiting ?? 0);
export const runMeter = run => meter(tallyOf(run.summary), Math.max(run.planned, finishedIn(run), 1));
export const runTally = run => tallyOf(run.summary)
  .map(([verdict, count]) => `${number(count)} ${label(verdict).toLowerCase()}`).join(', ');
export const compareLink = () => mayRun() && h('a.button.primary', {href: '#/new'}, 'Compare two tables');

const rowOf = run => h('tr',
  h('td.tight', badge(run.status)),
  h('td.wide', h('a.name', {href: links.run(run.runId)}, run.title)),
  h('td', runMeter(run)),
  h('td.muted', runTally(run)),
  h('td.number', when(run.startedAt)));

/** The address names a day in the reader's own zone; the route takes the moment at which it ends. */
function parametersOf(query) {
  const parameters = new URLSearchParams([...query].filter(([name]) => ['q', 'kind', 'verdict', 'before'].includes(name)));
  const end = new Date(`${query.get('day')}T24:00`);
  if (end.getFullYear() < 10_000) {
    parameters.set('until', end.toISOString());
  }
  parameters.set('limit', PAGE + 1);
  return parameters;
}

export async function runsPage({query, remember, every}) {
  const table = pagedTable('runs', ['Status.tight', 'Run', 'Progress', 'Verdicts', 'Started.number'], rowOf);
  const pages = h('div.row.more');
  const none = () => query.size > 0
    ? empty('Nothing fits', 'Change the search or the filters.')
    : empty('No runs yet', limitOfToken() ?? 'Every load and every comparison that goes through the services is a run.', compareLink());
  let asked = 0;
  let typing;

  function pageLink(text, before) {
    const other = new URLSearchParams(query);
    before ? other.set('before', before) : other.delete('before');
    return h('a.button', {href: `#/runs?${other}`, 'data-key': text}, text);
  }

  async function refresh() {
    const turn = ++asked;
    const {runs} = await get(`/runs?${parametersOf(query)}`);
    if (turn === asked) {
      table.show(runs.slice(0, PAGE), none());
      refill(pages, query.has('before') && pageLink('Newest runs'), runs.length > PAGE && pageLink('Older runs', runs[PAGE - 1].runId));
      pages.hidden = !pages.hasChildNodes();
    }
  }

  function filter(name, value) {
    remember(name, value);
    remember('before', '');
    clearTimeout(typing);
    typing = setTimeout(() => refresh().catch(problem => table.show([], refusalOf(problem))), name === 'q' ? TYPING_PAUSE : 0);
  }

  const filters = h('div.row.toolbar', {oninput: ({target}) => filter(target.name, target.value)},
    chips('Kind', KINDS, query.get('kind') ?? '', kind => filter('kind', kind)),
    h('div.row',
      h('select', {name: 'verdict', 'aria-label': 'Verdict'},
        VERDICTS.map(([value, text]) => h('option', {value, selected: value === query.get('verdict') ? '' : null}, text))),
      h('label.row.muted', 'Up to', h('input', {type: 'date', name: 'day', value: query.get('day')})),
      h('input', {type: 'search', name: 'q', placeholder: 'Pair, table, load or batch ( / )', 'aria-label': 'Search', value: query.get('q')})));

  await refresh();
  every(5000, refresh);
  return [
    heading('Runs', null, 'One for each load, and one for each comparison that was asked for.'),
    card('Newest first', null, filters, table.element, pages),
  ];
}
