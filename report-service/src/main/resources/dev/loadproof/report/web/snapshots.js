// A table's past: the link from a load to what it changed, and the form's picker.

import {get, url} from './api.js';
import {fill, h} from './dom.js';
import {mayRun} from './session.js';
import {fullTime} from './words.js';

const withoutPoint = side => /^(?:"[^"]*"|[^"@])*/.exec(side)[0];
const isOneTable = side => /^[\w-]+:[^*?/\\]+$/.test(side);

/** The load service knows which are kept. Where it has an address of its own, the loads that the report knows stand in. */
async function loadsOf(table) {
  try {
    const {snapshots} = await get(url`/loads/snapshots?table=${table}`);
    return snapshots.filter(({reference, loadId}) => reference.endsWith(`@after:${loadId}`));
  } catch {
    const {results} = await get(url`/history?table=${table}`).catch(() => ({results: []}));
    return results.filter(result => result.loadId && !result.pair && result.rows && result.attempt === 1)
      .map(({loadId, readAt}) => ({loadId, committedAt: readAt}));
  }
}

/** Makes links for the loads of these tables. Each appears once its load is known to have a snapshot. */
export function changeLinks(tables, style = '') {
  const known = Promise.all([...new Set(tables)].filter(table => mayRun() && table && isOneTable(table) && withoutPoint(table) === table)
    .map(async table => (await loadsOf(table)).map(({loadId}) => ({table, loadId}))));
  return loadId => {
    const link = h(`a${style}`, {hidden: ''}, 'What this load changed');
    known.then(loads => loads.flat().find(load => load.loadId === loadId)).then(load => {
      if (load) {
        link.href = `#/new?${new URLSearchParams({source: `${load.table}@before:${loadId}`, target: `${load.table}@after:${loadId}`})}`;
        link.hidden = false;
      }
    });
    return link;
  };
}

/** Offers the points in the past of the table that an input names, and writes the chosen one into it. */
export function snapshotPicker(input, title) {
  const picker = h('select', {id: `${input.id}-point`, 'aria-label': `${title} as of`, hidden: '', onchange: choose});
  const table = () => withoutPoint(input.value.trim());

  function choose() {
    input.value = table() + picker.value;
    input.dispatchEvent(new Event('input', {bubbles: true}));
  }

  async function offer() {
    const asked = table();
    const loads = isOneTable(asked) ? await loadsOf(asked) : [];
    if (asked === table()) {
      fill(picker, h('option', {value: ''}, 'As it is now'), loads.map(({loadId, committedAt}) => ['after', 'before']
        .map(side => h('option', {value: `@${side}:${loadId}`}, `Just ${side} ${fullTime(committedAt)}, load ${loadId}`))));
      picker.value = input.value.trim().slice(asked.length);
      picker.hidden = loads.length === 0;
    }
  }

  input.addEventListener('change', offer);
  offer();
  return picker;
}
