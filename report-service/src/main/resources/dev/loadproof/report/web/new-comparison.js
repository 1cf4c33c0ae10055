// The form for a comparison. It is always estimated first, and then confirmed. What is typed is kept in the address.

import {get, url} from './api.js';
import {fill, h} from './dom.js';
import {estimatePanel} from './estimate.js';
import {card, field, heading, refusalOf} from './parts.js';
import {snapshotPicker} from './snapshots.js';

const KEY_HINT = 'Columns that identify a row, with commas between. If empty, the primary key is used or one is inferred.';
const RULE = [
  ['column', 'Column', 'The column in which it is expected.'],
  ['from', 'Source value', 'With the target value: the one change to accept.'],
  ['to', 'Target value', ''],
  ['within', 'Or within', 'The largest difference between two numbers, as in 0.01.'],
  ['reason', 'Reason', 'Recorded in the result.'],
  ['until', 'Until', 'After this day the rule excuses nothing.', {type: 'date'}],
];

/** How a refusal begins when it is about a field, and what the form calls that field. */
const BLAMES = [
  ['where', /^"where"/, 'The filter'],
  ['key', /^The key/, 'The key'],
  ['exclude', /^exclude(?= names)/, '“Columns to leave out”'],
  ['column', /^accept(?= names)/, 'The rule'],
  ['from', /^The request: an accept rule needs either.*/, 'Give either a source and a target value, or a number under “Or within”.'],
  ['within', /^The request: "within"/, 'This'],
  ['until', /^The request: "until"/, 'This'],
];

function requestOf(values) {
  const given = members => Object.fromEntries(Object.entries(members).filter(([, value]) => value?.length));
  const listIn = text => text.split(',').map(name => name.trim()).filter(Boolean);
  const rule = given({column: values.column.trim(), within: values.within.trim(), reason: values.reason.trim(), until: values.until});
  const change = (values.from || values.to) && {source: values.from, target: values.to};
  return {
    ...values.pair ? {pair: values.pair} : {source: values.source.trim(), target: values.target.trim()},
    ...given({key: listIn(values.key), exclude: listIn(values.exclude), where: values.where.trim()}),
    ...(change || Object.keys(rule).length > 0) && {accept: [{...rule, ...change}]},
    ...values.untracked && {track: false},
  };
}

export async function newComparisonPage({query, remember}) {
  const {pairs, connections} = await get('/choices');
  const connection = connections[0] ?? 'wh';
  const fields = Object.fromEntries([
    ['source', 'Source', `What is trusted: a table, a pattern such as ${connection}:staging.*, or a file on the server.`,
      {placeholder: `${connection}:staging.orders`, required: '', autofocus: ''}],
    ['target', 'Target', `What is being checked. Connections: ${connections.join(', ') || 'none'}.`,
      {placeholder: `${connection}:prod.orders`, required: ''}],
    ['key', 'Key', KEY_HINT],
    ['where', 'Filter', 'A SQL condition for both sides, as in order_date >= \'2026-03-01\'.'],
    ['exclude', 'Columns to leave out', 'With commas between.'],
    ...RULE,
  ].map(([name, title, hint, more]) => [name, field(name, title, hint, {value: query.get(name), ...more})]));
  const {source, target, key, where, exclude} = fields;
  const pair = h('select', {id: 'pair', name: 'pair'},
    h('option', {value: ''}, 'Two tables that I name'),
    pairs.map(({name, source, target}) => h('option', {value: name, selected: name === query.get('pair') ? '' : null}, `${name}: ${source} → ${target}`)));
  const untracked = h('input', {type: 'checkbox', id: 'untracked', name: 'untracked', checked: query.get('untracked')});
  const rule = h('details', {open: RULE.some(([name]) => query.has(name)) ? '' : null},
    h('summary', 'Accept a known difference'), h('div.rule', RULE.map(([name]) => fields[name].element)));
  const refusal = h('div.stack');
  const estimate = estimatePanel(() => form.requestSubmit());
  const form = h('form.padded', {onsubmit: submit, oninput: edited},
    pairs.length > 0 && h('div.field', h('label', {for: 'pair'}, 'Pair'), pair),
    [source, target, key, where, exclude].map(({element}) => element),
    rule,
    h('label.check', untracked, 'Do not track: change no table’s state, and raise no alert'),
    refusal,
    h('div.row', h('button.button.primary', 'Estimate')));
  const values = () => Object.fromEntries(new FormData(form));

  function showSides() {
    for (const side of [source, target]) {
      side.element.hidden = side.input.disabled = pair.value !== '';
    }
  }

  function edited() {
    showSides();
    const typed = values();
    ['pair', 'untracked', ...Object.keys(fields)].forEach(name => remember(name, typed[name]));
    estimate.withdraw();
  }

  async function suggestKey() {
    const table = target.input.value.trim();
    const {key: remembered} = table ? await get(url`/keys?table=${table}`).catch(() => ({})) : {};
    const use = () => {
      key.input.value = remembered.join(', ');
      key.input.focus();
      edited();
    };
    fill(key.help, remembered?.length
      ? ['Last time you used ', h('button.chip', {type: 'button', onclick: use}, remembered.join(', '))]
      : KEY_HINT);
  }

  function refuse(problem) {
    // The server may first say which two tables it means.
    const message = problem.message.replace(/^\S+ against \S+: /, '');
    const [name, pattern, words] = BLAMES.find(([, pattern]) => pattern.test(message)) ?? [];
    const sides = [source, target].filter(({input}) => !input.disabled && message.includes(input.value.trim()));
    if (name) {
      rule.open ||= rule.contains(fields[name].element);
      fields[name].blame(message.replace(pattern, words));
    } else if (sides.length === 1) {
      sides[0].blame(message);
    } else {
      fill(refusal, refusalOf(problem));
    }
  }

  function submit(event) {
    event.preventDefault();
    fill(refusal);
    Object.values(fields).forEach(({blame}) => blame(null));
    estimate.prepare(requestOf(values())).catch(refuse);
  }

  source.input.after(snapshotPicker(source.input, 'Source'));
  target.input.after(snapshotPicker(target.input, 'Target'));
  target.input.addEventListener('change', suggestKey);
  showSides();
  suggestKey();
  return [
    heading('New comparison', null, 'See what it would read, then decide.'),
    h('div.split', card('What to compare', null, form), card('Estimate', null, estimate.element)),
  ];
}
