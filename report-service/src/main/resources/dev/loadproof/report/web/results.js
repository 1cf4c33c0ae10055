// A list of results, worst first, with a search and a filter by verdict.

import {h, refill} from './dom.js';
import {pagedTable} from './lists.js';
import {badge, card, chips, empty, links, when} from './parts.js';
import {atLeast, byVerdict, causeTitle, fullTime, label, number, tallyOf} from './words.js';

const HEADINGS = ['Verdict.tight', 'Target and source', 'Finding', 'Rows.number', 'Read.number'];
const LONGEST_REMARK = 140;

const differing = ({rows}) => rows ? rows.changed + rows.added + rows.removed : 0;
const causesOf = result => [...new Set([
  ...result.columns.map(column => column.cause).filter(Boolean),
  ...result.kinds.filter(kind => kind !== 'CHANGED_VALUES'),
])];

export const isTracked = result => result.scope.options.track !== 'false';

/** What qualifies a result, each as [word, explanation]. */
const marksOf = result => [
  result.mutedUntil && ['Muted', `Until ${fullTime(result.mutedUntil)}: ${result.muteReason}`],
  result.stale && ['Stale', 'The table has had a later load or a later mismatch'],
  !isTracked(result) && ['Not tracked', 'It changed no state and raised no alert'],
  (result.attempt > 1 || result.comparisonId.includes('~')) && [`Attempt ${result.attempt}`, 'Its run was retried'],
].filter(Boolean);

export function summaryOf(results) {
  const summary = {};
  results.forEach(({verdict}) => summary[verdict] = (summary[verdict] ?? 0) + 1);
  return summary;
}

export function finding(result) {
  const counts = ['changed', 'added', 'removed']
    .filter(change => result.rows?.[change] > 0)
    .map(change => `${atLeast(result.rows)}${number(result.rows[change])} ${change}`);
  const remark = result.error ?? (result.verdict === 'MISMATCH' ? '' : result.warnings.at(-1) ?? '');
  return h('div.row',
    counts.length > 0 && h('span', counts.join(', ')),
    causesOf(result).map(cause => h('span.tag', causeTitle(cause))),
    marksOf(result).map(([word, title]) => h('span.tag.mark', {title}, word)),
    remark && h('span.muted', {title: remark}, remark.length > LONGEST_REMARK ? `${remark.slice(0, LONGEST_REMARK)}…` : remark));
}

const rowOf = result => h('tr',
  h('td.tight', badge(result.verdict)),
  h('td.wide', h('a.name', {href: links.result(result.comparisonId)}, result.target), h('div.muted.small', result.source)),
  h('td.wide', finding(result)),
  h('td.number', result.rows ? number(result.rows.source) : '–'),
  h('td.number', when(result.readAt)));

const searchable = (result, titles = []) => [
  result.source, result.target, result.pair, result.loadId, result.batchId, result.error, ...titles,
  ...[...result.columns, ...result.schema].map(column => column.name ?? column.column),
  ...causesOf(result).flatMap(cause => [cause, label(cause), causeTitle(cause)]),
  ...marksOf(result).map(([word]) => word),
].join('\n').toLowerCase();

export function resultList(title, {query, remember}, whenNone) {
  const table = pagedTable('results', HEADINGS, rowOf);
  const verdicts = h('div.row');
  const status = h('span.muted.small', {role: 'status'});
  const search = h('input', {
    type: 'search',
    placeholder: 'Table, column or cause ( / )',
    'aria-label': 'Search',
    value: query.get('q'),
    oninput: () => filter('q', search.value),
  });
  let entries = [];
  let chosen;

  function filter(name, value) {
    remember(name, value);
    draw();
  }

  /** The chips count what the search and the cause leave. */
  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const verdict = query.get('verdict') ?? '';
    const fitting = entries
      .filter(({result, text}) => (!chosen || chosen.ids.has(result.comparisonId)) && words.every(word => text.includes(word)))
      .map(({result}) => result);
    const found = fitting.filter(result => !verdict || result.verdict === verdict);
    const tally = tallyOf(summaryOf(fitting));
    const choices = [['', fitting.length], ...tally, ...verdict && found.length === 0 ? [[verdict, 0]] : []];
    refill(verdicts,
      chips('Verdict', choices.map(([value, count]) => [value, `${label(value || 'ALL')} ${number(count)}`]), verdict, value => filter('verdict', value)),
      chosen && h('button.chip', {type: 'button', 'aria-pressed': true, title: 'Show every cause', onclick: chosen.clear}, `${chosen.title} ×`));
    status.textContent = found.length < entries.length ? `${number(found.length)} of ${number(entries.length)}` : '';
    table.show(found, entries.length ? empty('Nothing fits', 'Change the search or the filters.') : whenNone);
  }

  /** Shows these results. Those of a run come with its groups of causes, of which one may be chosen. */
  function show(results, groups = [], group, clear) {
    const titles = Map.groupBy(groups.flatMap(({title, members}) => members.map(({comparisonId}) => ({comparisonId, title}))), member => member.comparisonId);
    chosen = group && {title: group.title, ids: new Set(group.members.map(member => member.comparisonId)), clear};
    entries = results
      .toSorted((one, other) => byVerdict(one.verdict, other.verdict) || differing(other) - differing(one))
      .map(result => ({result, text: searchable(result, titles.get(result.comparisonId)?.map(member => member.title))}));
    draw();
  }

  return {element: card(title, status, h('div.row.toolbar', verdicts, search), table.element), show};
}
