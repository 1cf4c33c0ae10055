// What has changed since yesterday, and the current state of every pair of tables.

import {get, url} from './api.js';
import {trendChart} from './chart.js';
import {fill, h, refill} from './dom.js';
import {news} from './news.js';
import {card, chips, empty, figures, heading, links, snippet, when} from './parts.js';
import {resultList, summaryOf} from './results.js';
import {compareLink, runMeter} from './runs.js';
import {limitOfToken, mayRun} from './session.js';
import {counted, number, share} from './words.js';

const SPANS = [['1h', 'Hour'], ['24h', 'Day'], ['7d', 'Week'], ['30d', 'Month']];

function headline(total, differing, unproven) {
  if (differing > 0) {
    return `${number(differing)} of ${counted(total, 'pair')} ${differing === 1 ? 'differs' : 'differ'}`;
  }
  return unproven > 0 ? `${counted(unproven, 'pair')} without proof` : 'Everything matches';
}

function standing(tables) {
  const {MATCH: matching = 0, MISMATCH: differing = 0} = summaryOf(tables);
  const unproven = tables.length - matching - differing;
  const muted = tables.filter(table => table.mutedUntil && table.verdict !== 'MATCH').length;
  return [
    heading(headline(tables.length, differing, unproven), null,
      [muted > 0 && `${number(muted)} muted.`, limitOfToken() ?? 'The current state of every pair of tables.'].filter(Boolean).join(' ')),
    figures([
      ['Match', number(matching), matching && 'good'],
      ['Differ', number(differing), differing && 'bad'],
      ['Without proof', number(unproven), unproven && 'warn'],
      ['Share that match', share(matching, tables.length)],
    ]),
  ];
}

const welcome = () => h('section.card', empty('No table has a state yet',
  limitOfToken() ?? 'Verdicts appear here as loads are proved and comparisons finish.',
  mayRun() && snippet(`loadproof compare 'wh:staging.*' 'wh:prod.*' --server ${location.origin}`),
  compareLink()));

const recentRun = run => h('li',
  h('div', h('a.name', {href: links.run(run.runId)}, run.title), h('div.small', when(run.startedAt))),
  runMeter(run));

export async function overviewPage(context) {
  const page = h('div.stack');
  const top = h('div.stack');
  const totals = h('div');
  const changes = news();
  const chart = h('div.padded');
  const recent = h('ul.list');
  const list = resultList('Pairs of tables', context);
  const span = () => context.query.get('span') ?? '24h';
  const drawChart = async () => fill(chart, trendChart(await get(url`/trend?span=${span()}`)));
  const chooseSpan = chosen => {
    context.remember('span', chosen);
    drawChart().catch(problem => fill(chart, problem.message));
  };
  const content = [
    top,
    changes.element,
    totals,
    h('div.split',
      card('Verdicts over time', chips('Time span', SPANS, span(), chooseSpan), chart),
      card('Latest runs', h('a', {href: '#/runs'}, 'All runs'), recent)),
    list.element,
  ];

  async function refresh() {
    const [{tables}, {runs}] = await Promise.all([get('/tables'), get('/runs?limit=3'), drawChart(), changes.refresh()]);
    if (tables.length === 0) {
      return (page.hasChildNodes() && !page.contains(top)) || fill(page, welcome());
    }
    const [title, counts] = standing(tables);
    fill(top, title);
    fill(totals, counts);
    refill(recent, runs.map(recentRun));
    list.show(tables);
    return page.contains(top) || fill(page, content);
  }

  await refresh();
  context.every(10_000, refresh);
  return page;
}
