// The form for a comparison. It is always estimated first, and then confirmed.

import {get, post, url} from './api.js';
import {fill, h} from './dom.js';
import {attempt, button, card, empty, facts, field, figures, heading, links, notice, pagedTable} from './parts.js';
import {bytes, duration, number} from './words.js';

const listIn = input => input.value.split(',').map(name => name.trim()).filter(Boolean);
const sizeRow = size => h('tr',
  h('td', size.target, h('div.muted.small', size.source)),
  h('td.number', number(size.sourceRows + size.targetRows)),
  h('td.number', bytes(size.bytes)));

function confirmation({confirmation, expiresAt, estimate, limits}) {
  const refusal = h('div.stack');
  const execute = async () => {
    location.hash = links.run((await post('/runs/execute', {confirmation})).runId);
  };
  return [
    h('div.padded.fields',
      figures([['Rows, about', number(estimate.rows)], ['Size, about', bytes(estimate.bytes)]]),
      estimate.warnings.map(warning => notice('warn', warning)),
      facts([
        ['Comparisons', number(estimate.comparisons)],
        ['Size limit', bytes(limits.maxBytes)],
        ['Time limit', `${duration(limits.timeLimitSeconds)} per comparison`],
        ['Confirm by', new Date(expiresAt).toLocaleTimeString()],
      ]),
      refusal,
      button('Run the comparison', attempt(refusal, execute), '.primary')),
    estimate.comparisons > 1 && pagedTable(['Largest', 'Rows.number', 'Size.number'], sizeRow).show(estimate.largest.slice(0, 10)),
  ];
}

export async function newComparisonPage({query}) {
  const {pairs, connections} = await get('/choices');
  const connection = connections[0] ?? 'wh';
  const given = (name, more) => ({value: query.get(name), ...more});
  const source = field('source', 'Source', `What is trusted: a table, a pattern such as ${connection}:staging.*, or a file on the server.`,
    given('source', {placeholder: `${connection}:staging.orders`, required: '', autofocus: ''}));
  const target = field('target', 'Target', `What is being checked. Connections: ${connections.join(', ') || 'none'}.`,
    given('target', {placeholder: `${connection}:prod.orders`, required: ''}));
  const keyHint = 'Columns that identify a row, with commas between. If empty, the primary key is used or one is inferred.';
  const key = field('key', 'Key', keyHint, given('key'));
  const where = field('where', 'Filter', 'A SQL condition for both sides, as in order_date >= \'2026-03-01\'.', given('where'));
  const exclude = field('exclude', 'Columns to leave out', 'With commas between.', given('exclude'));
  const pair = h('select', {id: 'pair', onchange: showSides},
    h('option', {value: ''}, 'Two tables that I name'),
    pairs.map(({name, source, target}) => h('option', {value: name}, `${name}: ${source} → ${target}`)));
  const outlook = h('div', {'aria-live': 'polite'});
  const refusal = h('div.stack');
  let edits = 0;

  function showSides() {
    for (const side of [source, target]) {
      side.element.hidden = side.input.disabled = pair.value !== '';
    }
  }

  // A confirmation is for one request, so any edit withdraws it.
  function withdraw() {
    edits++;
    fill(outlook, empty('Nothing is read yet', 'Estimate first: the request is checked, and sized from the catalog and the query plan.'));
  }

  async function suggestKey() {
    const table = target.input.value.trim();
    const {key: remembered} = table ? await get(url`/keys?table=${table}`).catch(() => ({})) : {};
    const use = () => {
      key.input.value = remembered.join(', ');
      key.input.focus();
      withdraw();
    };
    fill(key.help, remembered?.length
      ? ['Last time you used ', h('button.chip', {type: 'button', onclick: use}, remembered.join(', '))]
      : keyHint);
  }

  async function prepare() {
    withdraw();
    const editsBefore = edits;
    const prepared = await post('/runs/prepare', {
      ...pair.value ? {pair: pair.value} : {source: source.input.value.trim(), target: target.input.value.trim()},
      ...listIn(key.input).length && {key: listIn(key.input)},
      ...listIn(exclude.input).length && {exclude: listIn(exclude.input)},
      ...where.input.value.trim() && {where: where.input.value},
    });
    if (edits === editsBefore) {
      fill(outlook, confirmation(prepared)).querySelector('.primary').focus();
    }
  }

  target.input.addEventListener('change', suggestKey);
  withdraw();
  suggestKey();
  return [
    heading('New comparison', null, 'See what it would read, then decide.'),
    h('div.split',
      card('What to compare', null, h('form.padded', {onsubmit: attempt(refusal, prepare), oninput: withdraw},
        pairs.length > 0 && h('div.field', h('label', {for: 'pair'}, 'Pair'), pair),
        [source, target, key, where, exclude].map(({element}) => element),
        refusal,
        h('div.row', h('button.button.primary', 'Estimate')))),
      card('Estimate', null, outlook)),
  ];
}
