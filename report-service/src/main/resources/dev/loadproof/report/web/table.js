// One table: its state, its loads, its checks, and when it began to differ and healed.

import {get, url} from './api.js';
import {h, refill} from './dom.js';
import {pagedTable} from './lists.js';
import {badge, card, empty, heading, links, notice, when} from './parts.js';
import {finding} from './results.js';
import {limitOfToken} from './session.js';
import {changeLinks} from './snapshots.js';
import {tableState} from './table-state.js';
import {counted, fullTime, label, number, toneOf} from './words.js';

const CHECKS_IN_STRIP = 60;
const HEADINGS = ['Verdict.tight', 'Load', 'Target and source', 'Finding', 'Target rows.number', 'Read.number'];

const point = check => h('a', {href: links.result(check.comparisonId)},
  check.loadId ? `load ${check.loadId}` : 'a comparison', check.batchId && ` (batch ${check.batchId})`);

function episode({began, healed, endedAt}) {
  const start = ['Began to differ at ', point(began), ` on ${fullTime(began.readAt)}`];
  if (healed) {
    return notice('good', start, ', and healed at ', point(healed), ` on ${fullTime(healed.readAt)}.`);
  }
  return endedAt
    ? notice('plain', start, `, and was forgotten or dropped on ${fullTime(endedAt)}.`)
    : notice('bad', start, ', and has not healed.');
}

function withoutEpisodes({checks}) {
  const has = verdict => checks.some(check => check.verdict === verdict);
  if (has('MISMATCH')) {
    return 'Only checks that are not tracked have found a difference.';
  }
  return has('MATCH') ? 'No check has found a difference.' : 'No check has reached a proof, so it is not known whether they differ.';
}

const pairCard = pair => card(
  `${pair.source ?? 'The loaded files'} → ${pair.target}`,
  h('span.muted.small', `${counted(pair.checks.length, 'check')}, newest on the right`),
  h('div.padded.fields',
    h('div.strip', pair.checks.slice(0, CHECKS_IN_STRIP).reverse().map(check => {
      const text = `${label(check.verdict)}, ${fullTime(check.readAt)}`;
      return h(`a.${toneOf(check.verdict)}`, {href: links.result(check.comparisonId), title: text, 'aria-label': text});
    })),
    pair.episodes.length ? pair.episodes.map(episode) : h('p.muted', withoutEpisodes(pair))));

const rowOf = (result, changeLink) => h('tr',
  h('td.tight', badge(result.verdict)),
  h('td', h('a.name', {href: links.result(result.comparisonId)}, result.loadId ?? 'Asked for'),
    result.batchId && h('div.muted.small', `batch ${result.batchId}`),
    result.loadId && h('div.small', changeLink(result.loadId))),
  h('td.small.wide', result.target, h('div.muted', result.source)),
  h('td.wide', finding(result)),
  h('td.number', result.rows ? number(result.rows.target) : '–'),
  h('td.number', when(result.readAt)));

const noHistory = () => empty('No history', limitOfToken()
  ? `${limitOfToken()} It sees no comparison of this table: that takes a token that covers both sides.`
  : 'No stored comparison names this table. Check its spelling, as in wh:sales.orders.');

export async function tablePage(context, name) {
  const changeLink = changeLinks([name]);
  const table = pagedTable('checks', HEADINGS, result => rowOf(result, changeLink));
  const state = tableState(name, load);
  const top = h('div');
  const pairs = h('div.stack');

  async function load() {
    const [history, {tables}] = await Promise.all([get(url`/history?table=${name}`), get(url`/tables?table=${name}`)]);
    refill(top, heading(name, null, history.truncated ? `Its latest ${number(history.results.length)} checks.` : 'Its loads and its history.'));
    state.show(tables);
    refill(pairs, history.pairs.map(pairCard));
    table.show(history.results, noHistory());
  }

  await load();
  context.every(15_000, load);
  return [top, state.element, pairs, card('Loads and checks', null, table.element)];
}
