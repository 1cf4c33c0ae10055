// Differing rows, side by side. No two different values look alike.

import {h} from './dom.js';
import {badge, card, chips, empty, pagedTable} from './parts.js';
import {label, number} from './words.js';

const INVISIBLE = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;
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
  const element = h('span.value', shown.slice(0, start), end > start && h('mark', shown.slice(start, end)), shown.slice(end));
  element.normalize();
  return element;
}

const cells = row => h('dl.whole', Object.entries(row).map(([column, text]) => [h('dt', column), h('dd', value(text))]));

function rowsOf({change, duplicate, key, source, target}) {
  const lead = rowspan => [
    h('td.tight', {rowspan}, badge(change), duplicate && h('div.muted.small', label(duplicate))),
    h('td', {rowspan}, cells(key)),
  ];
  if (!source || !target) {
    const side = row => row ? cells(row) : h('span.muted', 'no such row');
    return h('tr', lead(1), h('td.muted', 'whole row'), h('td.before', side(source)), h('td.after', side(target)));
  }
  const columns = Object.keys(source);
  return columns.map((column, index) => h(index ? 'tr.continued' : 'tr',
    index === 0 && lead(columns.length),
    h('td', column),
    h('td.before.changed', value(source[column], target[column])),
    h('td.after.changed', value(target[column], source[column]))));
}

export function differingRows({differences, rows}) {
  const total = rows.changed + rows.added + rows.removed;
  const table = pagedTable(['Change.tight', 'Key', 'Column', 'Source', 'Target'], rowsOf, '.rows');
  const changes = [...new Set(differences.map(row => row.change))];
  const none = empty('No rows are listed',
    'Either max-differences is 0 for this table, the rows are past their retention, or your token may not see them. The counts stand.');
  const show = change => table.show(differences.filter(row => !change || row.change === change), none);
  show('');
  return card('Differing rows',
    h('div.row',
      differences.length > 0 && differences.length < total
        && h('span.muted.small', `${number(differences.length)} of ${number(total)} are listed`),
      changes.length > 1 && chips('Change', [['', 'All'], ...changes.map(change => [change, label(change)])], '', show)),
    table.element);
}
