// The newest runs.

import {get} from './api.js';
import {h} from './dom.js';
import {badge, card, empty, heading, links, meter, pagedTable, when} from './parts.js';
import {label, number, sum, tallyOf} from './words.js';

export const finishedIn = run => sum(Object.values(run.summary)) - (run.summary.waiting ?? 0);
export const runMeter = run => meter(tallyOf(run.summary), Math.max(run.planned, finishedIn(run), 1));
export const runTally = run => tallyOf(run.summary)
  .map(([verdict, count]) => `${number(count)} ${label(verdict).toLowerCase()}`).join(', ');

const rowOf = run => h('tr',
  h('td', badge(run.status)),
  h('td', h('a.name', {href: links.run(run.runId)}, run.title)),
  h('td', runMeter(run)),
  h('td.muted', runTally(run)),
  h('td.number', when(run.startedAt)));

export async function runsPage({every}) {
  const table = pagedTable(['Status.tight', 'Run', 'Progress', 'Verdicts', 'Started.number'], rowOf);
  const none = empty('No runs yet', 'Every load and every comparison that goes through the services is a run.',
    h('a.button.primary', {href: '#/new'}, 'Compare two tables'));
  const refresh = async () => table.show((await get('/runs?limit=200')).runs, none);
  await refresh();
  every(5000, refresh);
  return [heading('Runs', null, 'One for each load, and one for each comparison that was asked for.'), card('The latest 200', null, table.element)];
}
