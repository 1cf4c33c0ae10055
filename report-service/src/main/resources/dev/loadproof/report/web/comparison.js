// One comparison: what was checked, what differs, and why.

import {get, url} from './api.js';
import {h} from './dom.js';
import {pagedList, pagedTable} from './lists.js';
import {badge, card, facts, figures, heading, linked, links, meter, notice, snippet} from './parts.js';
import {repairOffer} from './repair.js';
import {isTracked} from './results.js';
import {differingRows, value} from './rows.js';
import {changeLinks} from './snapshots.js';
import {atLeast, causeTitle, counted, fullTime, label, number, share} from './words.js';

function counts(rows) {
  const least = (name, count, tone) => [name, number(count), count > 0 && tone, atLeast(rows)];
  return figures([
    ['Source rows', number(rows.source)],
    ['Target rows', number(rows.target)],
    rows.exact || rows.unchanged > 0 ? ['Unchanged', number(rows.unchanged)] : ['Unchanged', '', null, 'not all rows were compared'],
    least('Accepted', rows.accepted),
    least('Changed', rows.changed, 'warn'),
    least('Added', rows.added, 'bad'),
    least('Removed', rows.removed, 'bad'),
    ...(rows.inFlight > 0 ? [['In flight', number(rows.inFlight), 'warn']] : []),
  ]);
}

const columnBar = (column, rows) => h('li',
  h('div.row',
    h('div.row', h('strong', column.name), column.cause && h('span.tag', causeTitle(column.cause)), h('span.muted', column.detail)),
    h('span.muted.small', `${atLeast(rows)}${counted(column.changed, 'row')}, ${share(column.changed, rows.source)} of the source`)),
  meter([['CHANGED', column.changed]], rows.changed));

const changedColumns = ({columns, rows}) => card('Changed rows per column', null,
  pagedList('columns', column => columnBar(column, rows), {first: 6, style: '.bars.padded'})
    .show(columns.toSorted((one, other) => other.changed - one.changed)));

function table(title, headings, items, rowOf, style = '') {
  const paged = pagedTable(title, headings, rowOf, {first: 10, style: `.labelled${style}`});
  return items.length > 0 && card(title, null, paged.show(items));
}

const findings = ({schema}) => table('Schema findings', ['Level.tight', 'Column', 'Finding'], schema,
  finding => h('tr', h('td.tight', badge(finding.level)), h('td', finding.column), h('td', finding.message)));

function partitions(result) {
  const differing = Map.groupBy(result.metrics.filter(metric => metric.ofPartition), metric => metric.partition);
  const names = partition => (differing.get(partition.value) ?? [])
    .map(metric => metric.column ? `${metric.name} of ${metric.column}` : metric.name).join(', ');
  return table('Partitions that differ', ['Partition', 'State', 'Source rows.number', 'Target rows.number', 'Metrics that differ'],
    result.partitions,
    partition => h('tr', h('td', value(partition.value)), h('td', label(partition.status)),
      h('td.number', number(partition.sourceRows)), h('td.number', number(partition.targetRows)), h('td.muted', names(partition))),
    '.partitions');
}

const metrics = (title, shown) => table(title, ['Column', 'Metric', 'Source', 'Target'], shown,
  metric => h('tr', h('td', metric.column ?? h('span.muted', 'the table')), h('td', metric.name),
    h('td', value(metric.source)), h('td', value(metric.target))));

const snippets = (title, hint, texts) => texts.length > 0
  && card(title, h('span.muted.small', hint), h('div.padded.fields.snippets', texts.map(snippet)));

/** What qualifies the verdict: its age, other attempts, and whether it counted. */
function standing(result) {
  const [latest, replaced] = result.comparisonId.split('~');
  const attempts = (result.earlierAttempts ?? []).map((id, index) => [index > 0 && ', ', h('a', {href: links.result(id)}, `attempt ${id.split('~')[1]}`)]);
  return [
    replaced && notice('busy', `This is attempt ${replaced}, and its run has been retried since. See `, h('a', {href: links.result(latest)}, 'the latest attempt'), '.'),
    !replaced && attempts.length > 0 && notice('plain', `This is attempt ${result.attempt}. Before it: `, attempts, '.'),
    result.stale && notice('warn', 'This result is stale: the table has had a later load or a later mismatch. See ', h('a', {href: links.table(result.target)}, 'its history'), '.'),
    !isTracked(result) && notice('plain', 'This comparison is not tracked: it changed no state and raised no alert.'),
  ];
}

const checked = ({scope, ...result}) => card('What was checked', null, h('div.padded', facts([
  ['Read at', fullTime(result.readAt) + (scope.pinned ? ', at a fixed point in time' : '')],
  ['Coverage', label(scope.coverage)],
  ['Partitions', scope.partitions.map(name => name ?? 'NULL').join(', ')],
  ['Key', result.key.length > 0 && `${result.key.join(', ')} (${label(result.keyOrigin).toLowerCase()})`],
  ['Filter', scope.filter],
  ['Left out', scope.excludedColumns.join(', ')],
  ['Rules', result.rules.map(rule => h('div', `${rule.rule}, which excused ${result.rows ? atLeast(result.rows) : ''}${counted(rule.excused, 'row')}`))],
  ['Options', Object.entries(scope.options).map(([option, text]) => h('div', `${option}: ${text}`))],
  ['Files', scope.files.join(', ')],
  ['Strategy', result.strategy && label(result.strategy)],
  ['Pair', result.pair],
  ['Load', result.loadId],
  ['Batch', result.batchId],
  ['Queries', result.queryIds.join(', ')],
])));

export async function comparisonPage(context, id) {
  const result = await get(url`/results/${id}`);
  const {rows} = result;
  if (result.verdict === 'WAITING') {
    context.every(2000, async () => (await get(url`/results/${id}`)).verdict === 'WAITING' || location.reload());
  }
  return [
    heading(result.target, [badge(result.verdict), result.kinds.map(kind => h('span.tag', causeTitle(kind)))],
      result.source && `Compared with ${result.source}`,
      result.loadId && changeLinks([result.target, result.source], '.button')(result.loadId),
      h('a.button', {href: links.table(result.target)}, 'History'),
      h('a.button', {href: links.run(result.runId)}, 'Run')),
    standing(result),
    result.error && notice('bad', linked(result.error)),
    result.warnings.map(warning => notice('warn', warning)),
    rows && counts(rows),
    result.patterns.map(pattern => notice('busy', pattern[0].toUpperCase() + pattern.slice(1))),
    result.columns.length > 0 && changedColumns(result),
    findings(result),
    h('div.beside',
      snippets('If this is expected', 'Add it under the table in loadproof.yml, with a reason and until', result.suggestedRules),
      snippets('See the rows yourself', 'SQL to paste', result.sql)),
    result.verdict === 'MISMATCH' && rows?.changed + rows?.added + rows?.removed > 0 && repairOffer(result),
    partitions(result),
    (result.differences.length > 0 || (result.verdict === 'MISMATCH' && rows?.changed + rows?.added + rows?.removed > 0))
      && differingRows(result, context),
    metrics('Control totals', result.metrics.filter(metric => metric.declared)),
    metrics('Metrics that differ', result.metrics.filter(metric => !metric.ofPartition && !metric.equal && !metric.declared)),
    checked(result),
  ];
}
