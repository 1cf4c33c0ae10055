// One run: its progress, its controls, and its mismatches by cause.

import {download, get, post, url} from './api.js';
import {focusOn, h, refill} from './dom.js';
import {attempt, badge, button, card, empty, heading} from './parts.js';
import {resultList} from './results.js';
import {finishedIn, runMeter, runTally} from './runs.js';
import {mayRun} from './session.js';
import {changeLinks} from './snapshots.js';
import {counted, fullTime, number} from './words.js';

const EXPORTS = [['html', 'Sign-off report'], ['markdown', 'Markdown'], ['junit', 'JUnit'], ['csv', 'CSV']];
const PLACES_SHOWN = 3;

/** A result goes stale without any change in its run's progress. */
const RELOAD_EVERY = 30_000;

function controlsFor(run) {
  switch (run.status) {
    case 'PENDING':
    case 'EXECUTING':
      return [['pause', 'Pause'], ['cancel', 'Cancel']];
    case 'PAUSED':
      return [['resume', 'Resume'], ['cancel', 'Cancel']];
    default:
      if (run.results.some(result => result.stale && result.verdict === 'MATCH' && (result.pair || !result.loadId))) {
        return [['retry', 'Retry what is stale or did not match']];
      }
      return run.summary.match < run.planned ? [['retry', 'Retry what did not match']] : [];
  }
}

function causeButton(group, chosen, choose) {
  const places = group.members.slice(0, PLACES_SHOWN).map(member => h('span.muted.small',
    member.target, member.column && ` · ${member.column}`, member.detail && `: ${member.detail}`));
  return h('button.cause',
    {type: 'button', 'data-key': group.cause, 'aria-pressed': chosen, onclick: () => choose(chosen ? '' : group.cause)},
    h('span.row', h('strong', group.title), h('span.tag', counted(group.tables, 'table'))),
    places,
    group.members.length > PLACES_SHOWN && h('span.muted.small', `and ${number(group.members.length - PLACES_SHOWN)} more`));
}

export async function runPage(context, id) {
  const path = url`/runs/${id}`;
  const top = h('div.stack');
  const refusal = h('div.stack');
  const causes = h('div.stack');
  const list = resultList('Results', context, empty('No results yet', 'They appear here as the comparisons finish.'));
  let run;
  let progress;
  let changeLink;
  let asked = 0;

  const control = ([action, text]) => button(text, attempt(refusal, async () => {
    await post(`${path}/${action}`);
    await load();
  }));
  const exporter = ([format, text]) => button(text, attempt(refusal, () => download(`${path}?format=${format}`)), '.quiet');

  function drawTop() {
    const isCancelling = progress.lastCommand?.action === 'CANCEL' && !['COMPLETED', 'CANCELLED'].includes(run.status);
    const controls = mayRun() && !isCancelling ? controlsFor(run) : [];
    const done = run.planned === 0 ? 'Finding the tables' : `${number(finishedIn(run))} of ${counted(run.planned, 'comparison')} done`;
    refill(top,
      heading(run.title, badge(isCancelling ? 'CANCELLING' : run.status), `Started ${fullTime(run.startedAt)}`, changeLink, controls.map(control)),
      card(done, h('div.row', {role: 'group', 'aria-label': 'Export'}, EXPORTS.map(exporter)),
        h('div.padded.fields', runMeter(run), h('p.muted', {role: 'status'}, runTally(run)))));
  }

  function drawResults() {
    const chosen = run.causes.find(group => group.cause === context.query.get('cause'));
    const choose = cause => {
      context.remember('cause', cause);
      drawResults();
      if (cause) {
        list.element.scrollIntoView();
        focusOn(list.element);
      }
    };
    refill(causes, run.causes.length > 0 && card(
      `${counted(run.causes.length, 'cause')} in ${counted(run.summary.mismatch, 'table')}`,
      h('span.muted.small', 'Choose one to see its tables'),
      h('div.padded.causes', run.causes.map(group => causeButton(group, group === chosen, choose)))));
    list.show(run.results, run.causes, chosen, () => choose(''));
  }

  async function load() {
    const turn = ++asked;
    const before = await get(`${path}/progress`);
    const loaded = await get(`${path}/summary`);
    if (turn === asked) {
      [progress, run] = [before, loaded];
      const ofLoad = run.results.find(result => result.loadId);
      changeLink ??= ofLoad && changeLinks([ofLoad.target, ofLoad.source], '.button')(ofLoad.loadId);
      drawTop();
      drawResults();
    }
  }

  await load();
  context.every(1000, async () => JSON.stringify(await get(`${path}/progress`)) === JSON.stringify(progress) || load());
  context.every(RELOAD_EVERY, load);
  return [top, refusal, causes, list.element];
}
