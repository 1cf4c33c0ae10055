// One comparison: what was checked, what differs, and why.

import {get, url} from './api.js';
import {h} from './dom.js';
import {badge, card, facts, figures, heading, links, meter, notice, pagedTable, snippet} from './parts.js';
import {differingRows, value} from './rows.js';
import {counted, fullTime, label, number, share} from './words.js';

function counts(rows) {
  const least = count => `${rows.exact ? '' : '≥ '}${number(count)}`;
  return figures([
    ['Source rows', number(rows.source)],
    ['Target rows', number(rows.target)],
    ['Unchanged', rows.exact ? number(rows.unchanged) : 'not all read'],
    ['Accepted', number(rows.accepted)],
    ['Changed', least(rows.changed), rows.changed > 0 && 'warn'],
    ['Added', least(rows.added), rows.added > 0 && 'bad'],
    ['Removed', least(rows.removed), rows.removed > 0 && 'bad'],
  ]);
}

const changedColumns = ({columns, rows}) => card('Changed rows per column', null, h('ul.bars.padded',
  columns.toSorted((one, other) => other.changed - one.changed).map(column => h('li',
    h('div.row',
      h('div.row', h('strong', column.name), column.cause && h('span.tag', label(column.cause)), h('span.muted', column.detail)),
      h('span.muted.small', `${counted(column.changed, 'row')}, ${share(column.changed, rows.source)} of the source`)),
    meter([['CHANGED', column.changed]], rows.changed)))));

function table(title, headings, items, rowOf, style) {
  const paged = pagedTable(headings, rowOf, style);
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

const metrics = result => table('Metrics that differ', ['Column', 'Metric', 'Source', 'Target'],
  result.metrics.filter(metric => !metric.ofPartition && !metric.equal),
  metric => h('tr', h('td', metric.column ?? h('span.muted', 'the table')), h('td', metric.name),
    h('td', value(metric.source)), h('td', value(metric.target))));

const snippets = (title, hint, texts) => texts.length > 0
  && card(title, h('span.muted.small', hint), h('div.padded.fields', texts.map(snippet)));

const checked = ({scope, ...result}) => card('What was checked', null, h('div.padded', facts([
  ['Read at', fullTime(result.readAt) + (scope.pinned ? ', at a fixed point in time' : '')],
  ['Coverage', label(scope.coverage)],
  ['Partitions', scope.partitions.map(name => name ?? 'NULL').join(', ')],
  ['Key', result.key.length > 0 && `${result.key.join(', ')} (${label(result.keyOrigin).toLowerCase()})`],
  ['Filter', scope.filter],
  ['Left out', scope.excludedColumns.join(', ')],
  ['Rules', result.rules.map(rule => h('div', `${rule.rule}, which excused ${counted(rule.excused, 'row')}`))],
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
    heading(result.target, [badge(result.verdict), result.kinds.map(kind => h('span.tag', label(kind)))],
      result.source && `Compared with ${result.source}`,
      h('a.button', {href: links.table(result.target)}, 'History'),
      h('a.button', {href: links.run(result.runId)}, 'Run')),
    result.error && notice('bad', result.error),
    result.warnings.map(warning => notice('warn', warning)),
    rows && counts(rows),
    result.patterns.map(pattern => notice('busy', pattern[0].toUpperCase() + pattern.slice(1))),
    result.columns.length > 0 && changedColumns(result),
    findings(result),
    partitions(result),
    result.verdict === 'MISMATCH' && rows?.changed + rows?.added + rows?.removed > 0 && differingRows(result),
    metrics(result),
    snippets('If this is expected', 'Add it under the table in loadproof.yml', result.suggestedRules),
    snippets('See the rows yourself', 'SQL to paste', result.sql),
    checked(result),
  ];
}
