// One table: its loads, its checks, and when it began to differ and healed.

import {get, url} from './api.js';
import {h} from './dom.js';
import {badge, card, empty, heading, links, notice, pagedTable, when} from './parts.js';
import {finding} from './results.js';
import {counted, fullTime, label, number, toneOf} from './words.js';

const CHECKS_IN_STRIP = 60;

const point = check => h('a', {href: links.result(check.comparisonId)},
  check.loadId ? `load ${check.loadId}` : 'a comparison', check.batchId && ` (batch ${check.batchId})`);

const episode = ({began, healed}) => notice(healed ? 'good' : 'bad',
  'Began to differ at ', point(began), ` on ${fullTime(began.readAt)}`,
  healed ? [', and healed at ', point(healed), ` on ${fullTime(healed.readAt)}.`] : ', and has not healed.');

const pairCard = pair => card(
  `${pair.source ?? 'The loaded files'} → ${pair.target}`,
  h('span.muted.small', `${counted(pair.checks.length, 'check')}, newest on the right`),
  h('div.padded.fields',
    h('div.strip', pair.checks.slice(0, CHECKS_IN_STRIP).reverse().map(check => {
      const text = `${label(check.verdict)}, ${fullTime(check.readAt)}`;
      return h(`a.${toneOf(check.verdict)}`, {href: links.result(check.comparisonId), title: text, 'aria-label': text});
    })),
    pair.episodes.length ? pair.episodes.map(episode) : h('p.muted', 'No check has found a difference.')));

const rowOf = result => h('tr',
  h('td', badge(result.verdict)),
  h('td', h('a.name', {href: links.result(result.comparisonId)}, result.loadId ?? 'Asked for'),
    result.batchId && h('div.muted.small', `batch ${result.batchId}`)),
  h('td.small', result.target, h('div.muted', result.source)),
  h('td', finding(result)),
  h('td.number', result.rows ? number(result.rows.target) : '–'),
  h('td.number', when(result.readAt)));

export async function tablePage(context, name) {
  const history = await get(url`/history?table=${name}`);
  const table = pagedTable(['Verdict.tight', 'Load', 'Target and source', 'Finding', 'Target rows.number', 'Read.number'], rowOf);
  return [
    heading(name, null, history.truncated ? `Its latest ${number(history.results.length)} checks.` : 'Its loads and its history.'),
    history.pairs.map(pairCard),
    card('Loads and checks', null, table.show(history.results,
      empty('No history', 'No stored comparison names this table. Check its spelling, as in wh:sales.orders.'))),
  ];
}
