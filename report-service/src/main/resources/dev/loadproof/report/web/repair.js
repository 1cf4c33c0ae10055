// The offer of a repair script, on the page of a comparison.

import {download, get, post, url} from './api.js';
import {fill, h} from './dom.js';
import {attempt, button, card, notice} from './parts.js';
import {caller} from './session.js';

const PAUSE_MS = 500;

/** Null if the reader leaves the page first. */
async function ended(repairId, place) {
  while (place.isConnected) {
    const repair = await get(url`/repairs/${repairId}?script=false`);
    if (repair.status !== 'PENDING') {
      return repair;
    }
    await new Promise(resolve => { setTimeout(resolve, PAUSE_MS); });
  }
  return null;
}

async function shown({repairId, parts, error}) {
  if (error) {
    return notice('bad', error);
  }
  if (parts === 0) {
    return notice('plain', 'There is nothing to repair: the tables are equal now.');
  }
  const {script} = await get(url`/repairs/${repairId}?part=0`);
  const failure = h('div.stack');
  return [
    h('div.snippet', h('pre', script.slice(0, script.indexOf('\n\n-- Values')))),
    h('div', button('Download the script', attempt(failure, () => download(url`/repairs/${repairId}?format=sql`)), '.primary')),
    failure,
  ];
}

/** The proof of a load has no pair, and its files need not be the whole table. */
export function repairOffer(result) {
  if (caller.role === 'read' || (result.loadId && !result.pair)) {
    return null;
  }
  const place = h('div.stack', {role: 'status'});
  const write = attempt(place, async () => {
    const {repairId} = await post('/repairs', {comparisonId: result.comparisonId});
    fill(place, notice('busy', 'Reading both sides again…'));
    const repair = await ended(repairId, place);
    fill(place, repair && await shown(repair));
  });
  return card('Repair', button('Write a repair script', write), h('div.padded.stack.repair',
    h('p.muted', 'The SQL that would make the target equal to the source, as they are now. Loadproof runs none of it.'), place));
}
