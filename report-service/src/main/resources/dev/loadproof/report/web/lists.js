// Lists and tables that draw some of their items at a time, which keeps thousands quick and a page short.

import {fill, focusOn, h, refill} from './dom.js';
import {button} from './parts.js';
import {keep, recall} from './place.js';
import {number} from './words.js';

const STEP = 400;

/** Only `body` is drawn again, so the frame stays scrolled as it was. */
function paged(name, first, frame, body, draw) {
  const none = h('div');
  const more = h('div.row.more');
  const element = h('div', frame, none, more);
  let shown = recall(name) ?? first;

  function show(items, whenEmpty) {
    const drawn = items.slice(0, shown).map(item => [draw(item)].flat());
    const showMore = () => {
      const firstNew = drawn.flat().length;
      shown += Math.min(STEP, 10 * first);
      keep(name, shown);
      show(items, whenEmpty);
      focusOn(body.children[firstNew]);
    };
    refill(body, drawn);
    refill(none, items.length === 0 && whenEmpty);
    refill(more, h('span.muted', `${number(drawn.length)} of ${number(items.length)}`), button('Show more', showMore));
    frame.hidden = items.length === 0;
    more.hidden = items.length <= shown;
    return element;
  }

  return {element, show};
}

/** The name tells it from the page's other lists. */
export function pagedList(name, itemOf, {first, style}) {
  const list = h(`ul${style}`);
  return paged(name, first, list, list, itemOf);
}

/** Headings are 'Text' or 'Text.class'. Each cell is told its heading, which a narrow screen shows beside it. */
export function pagedTable(name, headings, rowOf, {first = 100, style = ''} = {}) {
  const columns = headings.map(heading => heading.split('.'));
  const body = h('tbody');
  const frame = h('div.scroll', h(`table${style}`,
    h('thead', h('tr', columns.map(([text, ...classes]) => h(['th', ...classes].join('.'), {scope: 'col'}, text)))), body));
  return paged(name, first, frame, body, item => [rowOf(item)].flat().map(row => {
    [...row.cells].forEach((cell, index) => cell.setAttribute('data-heading', columns[index][0]));
    return row;
  }));
}

/** Puts a button `within` a holder. When it is pressed, the holder gives way to the elements that `rest` makes. */
export const unfolder = (text, holder, within, rest) => fill(within, h('button.link', {
  type: 'button',
  onclick: () => {
    const elements = rest();
    holder.replaceWith(...elements);
    focusOn(elements[0]);
  },
}, text));
