// Differing rows, side by side. No two different values look alike.

import {h, refill} from './dom.js';
import {pagedTable, unfolder} from './lists.js';
import {badge, card, chips, empty} from './parts.js';
import {caller} from './session.js';
import {atLeast, counted, label, number} from './words.js';

const INVISIBLE = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;
const NUMBER = /^[-+]?[\d.]{1,40}(e[-+]?\d+)?$/i;
const COLUMNS_SHOWN = 4;
const NAMES = {' ': '␣', '\t': 'TAB', '\n': 'LF', '\r': 'CR', '\u00a0': 'NBSP'};

const codeOf = character => `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
const symbol = (text, title, style = '') => h(`span.symbol${style}`, {title}, text);

/** The range of `own` that is left once what it shares with `other` is taken off both ends. */
function differingRange(own, other) {
  const shortest = Math.min(own.length, other.length);
  let start = 0;
  while (start < shortest && own[start] === other[start]) {
    start++;
  }
  let tail = 0;
  while (tail < shortest - start && own.at(-1 - tail) === other.at(-1 - tail)) {
    tail++;
  }
  return [start, own.length - tail];
}

/** A cell's value. Given the value on the other side, the characters that differ are marked. */
export function value(text, counterpart) {
  if (text === null) {
    return h('span.value', symbol('NULL', 'No value', '.null'));
  }
  if (text === '') {
    return h('span.value', symbol("''", 'Empty text'));
  }
  const characters = [...text];
  const [start, end] = counterpart ? differingRange(characters, [...counterpart]) : [0, 0];
  // An accent may be part of its letter or follow it; both look the same.
  const looksAlike = counterpart?.normalize('NFKC') === text.normalize('NFKC');
  const shown = characters.map((character, at) => {
    const isMarked = at >= start && at < end;
    const isPlainSpace = character === ' ' && !isMarked && [at - 1, at + 1].every(beside => (characters[beside] ?? ' ') !== ' ');
    const isHidden = INVISIBLE.test(character) ? !isPlainSpace : isMarked && looksAlike && character > '~';
    return isHidden ? symbol(NAMES[character] ?? codeOf(character), codeOf(character)) : character;
  });
  const element = h(NUMBER.test(text) ? 'span.value.unbroken' : 'span.value', shown.slice(0, start), end > start && h('mark', shown.slice(start, end)), shown.slice(end));
  element.normalize();
  return element;
}

const cell = ([column, text]) => h('div', h('dt', column), h('dd', value(text)));

/** The first few as `draw` makes them, and the others behind a button in `holder`. */
function folded(columns, draw, holder, within = holder) {
  const rest = columns.slice(COLUMNS_SHOWN);
  if (rest.length < 2) {
    return columns.map(draw);
  }
  unfolder(`${counted(rest.length, 'more column')}…`, holder, within, () => rest.map((column, index) => draw(column, COLUMNS_SHOWN + index)));
  return [...columns.slice(0, COLUMNS_SHOWN).map(draw), holder];
}

function rowsOf({change, duplicate, key, source, target}, onlyColumn) {
  const lead = [
    h('td.tight', badge(change), duplicate && h('div.muted.small', label(duplicate))),
    h('td.key', h('dl.whole', Object.entries(key).map(cell))),
  ];
  if (!source || !target) {
    const side = (style, row) => row
      ? h(`td.${style}`, h('dl.whole', folded(Object.entries(row).filter(([column]) => !Object.hasOwn(key, column)), cell, h('div'))))
      : h(`td.${style}.absent.muted`, 'no such row');
    return h('tr', lead, h('td.absent.muted', 'whole row'), side('before', source), side('after', target));
  }
  const line = (column, index) => h(index ? 'tr.continued' : 'tr',
    index ? [h('td'), h('td')] : lead,
    h('td.column', column),
    h('td.before.changed', {'data-side': 'Source'}, value(source[column], target[column])),
    h('td.after.changed', {'data-side': 'Target'}, value(target[column], source[column])));
  const more = h('td', {colspan: 3});
  return folded(onlyColumn ? [onlyColumn] : Object.keys(source), line, h('tr.continued', h('td'), h('td'), more), more);
}

function whyNone(differences) {
  if (differences.length > 0) {
    return empty('No listed row fits', 'Change the filters, or raise max-differences to have more rows listed.');
  }
  return empty('No rows are listed', caller.role === 'read'
    ? `The token ${caller.name} may see counts, but no rows. That takes the role rows.`
    : 'Either max-differences is 0 for this table, or the rows are past their retention. The counts stand.');
}

export function differingRows({differences, rows, columns}, {query, remember}) {
  const total = rows.changed + rows.added + rows.removed + (differences.some(row => row.change === 'ACCEPTED') ? rows.accepted : 0);
  const table = pagedTable('rows', ['Change.tight', 'Key', 'Column', 'Source', 'Target'],
    row => rowsOf(row, query.get('column')), {first: 25, style: '.rows'});
  const changes = [...new Set(differences.map(row => row.change))];
  const kinds = h('div');
  const column = h('select', {id: 'column', 'aria-label': 'Column', onchange: () => filter(column.value && changes.length > 1 ? 'CHANGED' : '', column.value)},
    h('option', {value: ''}, 'Every column'), columns.map(({name}) => h('option', {value: name}, name)));

  function filter(change, name) {
    remember('change', change);
    remember('column', name);
    draw();
  }

  function draw() {
    const change = query.get('change') ?? '';
    const name = column.value = query.get('column') ?? '';
    refill(kinds, changes.length > 1 && chips('Change', [['', 'All'], ...changes.map(one => [one, label(one)])], change,
      chosen => filter(chosen, chosen === 'CHANGED' ? name : '')));
    table.show(differences.filter(row => (!change || row.change === change) && (!name || (row.change === 'CHANGED' && Object.hasOwn(row.source, name)))),
      whyNone(differences));
  }

  draw();
  return card('Differing rows',
    differences.length > 0 && (differences.length < total || !rows.exact)
      && h('span.muted.small', `${number(differences.length)} of ${atLeast(rows)}${number(total)} are listed`),
    differences.length > 0 && (changes.length > 1 || columns.length > 1) && h('div.row.toolbar', kinds, columns.length > 1 && column),
    table.element);
}
