// A list of results, worst first, with a search and a filter by verdict.

import {h, refill} from './dom.js';
import {badge, card, chips, empty, links, pagedTable, when} from './parts.js';
import {byVerdict, label, number, tallyOf} from './words.js';

const HEADINGS = ['Verdict.tight', 'Target and source', 'Finding', 'Rows.number', 'Read.number'];
const LONGEST_REMARK = 140;

const differing = ({rows}) => rows ? rows.changed + rows.added + rows.removed : 0;
const causesOf = result => [...new Set([
  ...result.columns.map(column => column.cause).filter(Boolean),
  ...result.kinds.filter(kind => kind !== 'CHANGED_VALUES'),
])];

export function summaryOf(results) {
  const summary = {};
  results.forEach(({verdict}) => summary[verdict] = (summary[verdict] ?? 0) + 1);
  return summary;
}

export function finding(result) {
  const counts = ['changed', 'added', 'removed']
    .filter(change => result.rows?.[change] > 0)
    .map(change => `${number(result.rows[change])} ${change}`);
  const remark = result.error ?? (result.verdict === 'MISMATCH' ? '' : result.warnings.at(-1) ?? '');
  return h('div.row',
    counts.length > 0 && h('span', counts.join(', ')),
    causesOf(result).map(cause => h('span.tag', label(cause))),
    remark && h('span.muted', {title: remark}, remark.length > LONGEST_REMARK ? `${remark.slice(0, LONGEST_REMARK)}…` : remark));
}

const rowOf = result => h('tr',
  h('td', badge(result.verdict)),
  h('td', h('a.name', {href: links.result(result.comparisonId)}, result.target), h('div.muted.small', result.source)),
  h('td', finding(result)),
  h('td.number', result.rows ? number(result.rows.source) : '–'),
  h('td.number', when(result.readAt)));

const searchable = result => [
  result.source, result.target, result.pair, result.loadId, result.batchId, result.error,
  ...result.columns.map(column => column.name), ...causesOf(result).flatMap(cause => [cause, label(cause)]),
].join('\n').toLowerCase();

export function resultList(title, {query, remember}, whenNone) {
  const table = pagedTable(HEADINGS, rowOf);
  const verdicts = h('div');
  const status = h('span.muted.small', {role: 'status'});
  const search = h('input', {
    type: 'search',
    placeholder: 'Table, column or cause ( / )',
    'aria-label': 'Search',
    value: query.get('q'),
    oninput: () => filter('q', search.value),
  });
  let entries = [];
  let only = null;

  function filter(name, value) {
    remember(name, value);
    draw();
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const verdict = query.get('verdict');
    const found = entries
      .filter(({result, text}) => (!verdict || result.verdict === verdict)
        && (!only || only.has(result.comparisonId))
        && words.every(word => text.includes(word)))
      .map(({result}) => result);
    status.textContent = found.length < entries.length ? `${number(found.length)} of ${number(entries.length)}` : '';
    table.show(found, entries.length ? empty('Nothing fits', 'Change the search or the filters.') : whenNone);
  }

  /** Shows these results; if ids are given, only those among them. */
  function show(results, ids) {
    only = ids && new Set(ids);
    entries = results
      .toSorted((one, other) => byVerdict(one.verdict, other.verdict) || differing(other) - differing(one))
      .map(result => ({result, text: searchable(result)}));
    const choices = tallyOf(summaryOf(results)).map(([verdict, count]) => [verdict, `${label(verdict)} ${number(count)}`]);
    refill(verdicts, chips('Verdict', [['', `All ${number(results.length)}`], ...choices],
      query.get('verdict') ?? '', verdict => filter('verdict', verdict)));
    draw();
  }

  return {element: card(title, status, h('div.row.toolbar', verdicts, search), table.element), show};
}
