// Verdicts over time, as stacked columns.

import {h} from './dom.js';
import {fullTime, label, number, sum, tallyOf, toneOf} from './words.js';

const DAY = 86400;

export function trendChart({bucketSeconds, buckets}) {
  const tallies = buckets.map(bucket => tallyOf(bucket.summary));
  const tallest = Math.max(1, ...tallies.map(tally => sum(tally.map(([, count]) => count))));
  const totals = {};
  tallies.flat().forEach(([verdict, count]) => totals[verdict] = (totals[verdict] ?? 0) + count);
  const describe = tally => tally.map(([verdict, count]) => `${number(count)} ${label(verdict).toLowerCase()}`).join(', ') || 'no verdicts';
  const tick = ({start}) => new Date(start).toLocaleString(undefined,
    bucketSeconds * buckets.length > DAY ? {month: 'short', day: 'numeric'} : {timeStyle: 'short'});

  return [
    h('div.chart', {role: 'img', 'aria-label': `Since ${fullTime(buckets[0].start)}: ${describe(tallyOf(totals))}`},
      h('div.scale', h('span', number(tallest)), h('span', '0')),
      h('div.plot', tallies.map((tally, index) => h('div', {title: `From ${fullTime(buckets[index].start)}: ${describe(tally)}`},
        tally.map(([verdict, count]) => h(`span.${toneOf(verdict)}`, {style: {height: `${100 * count / tallest}%`}}))))),
      h('div.row.axis', h('span', tick(buckets[0])), h('span', tick(buckets[buckets.length >> 1])), h('span', 'now'))),
    h('div.row', tallyOf(totals).map(([verdict, count]) => h(`span.legend.${toneOf(verdict)}`, `${label(verdict)} ${number(count)}`))),
  ];
}
