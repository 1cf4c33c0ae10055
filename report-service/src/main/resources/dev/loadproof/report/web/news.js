// The morning's question: what is new, worse and healed since yesterday.

import {get, post} from './api.js';
import {fill, h, refill} from './dom.js';
import {pagedList} from './lists.js';
import {attempt, badge, button, links, notice, when} from './parts.js';
import {finding} from './results.js';
import {caller, mayRun} from './session.js';
import {counted, number} from './words.js';

/** Each is the member of /status, its title and tone, and the time that an entry shows. */
const GROUPS = [
  ['new', 'New', 'bad', 'since'],
  ['worse', 'Worse', 'warn', 'worsenedAt'],
  ['healed', 'Healed', 'good', 'healedAt'],
];

const mutedLast = (one, other) => Boolean(one.mutedUntil) - Boolean(other.mutedUntil);

function group([member, title, tone, time]) {
  const count = h('strong');
  const list = pagedList(member, entry => h('li', h('div',
    h('a.name', {href: links.result(entry.comparisonId)}, entry.target),
    h('div.muted.small', entry.source && `against ${entry.source}, `, when(entry[time] ?? entry.readAt)),
    member !== 'healed' && finding(entry)), entry.verdict !== 'MISMATCH' && member !== 'healed' && badge(entry.verdict)),
  {first: 4, style: '.list'});
  return {
    element: h('section.card', {id: `news-${member}`}, h('header', h('h2', `${title} since yesterday`), count), list.element),
    show(status) {
      const entries = status[member].toSorted((one, other) => mutedLast(one, other) || new Date(other[time]) - new Date(one[time]));
      fill(count, number(entries.length)).className = `count ${entries.length ? tone : 'plain'}`;
      list.show(entries, h('p.padded.muted', 'Nothing.'));
    },
  };
}

function setAsideNotice(messages, refusal, refresh) {
  const resend = attempt(refusal, () => post('/alerts/set-aside/resend').then(refresh));
  return messages.length > 0 && notice('warn', h('div.row',
    h('span', `${counted(messages.length, 'alert message')} could not be delivered. The latest, to ${messages[0].receiver}: ${messages[0].reason}`),
    button('Send again', resend)));
}

export function news() {
  const groups = GROUPS.map(group);
  const setAside = h('div.stack');
  const refusal = h('div.stack');

  async function refresh() {
    const [status, undelivered] = await Promise.all([get('/status?since=1d'), mayRun() && !caller.tables && get('/alerts/set-aside')]);
    groups.forEach(({show}) => show(status));
    refill(setAside, undelivered && setAsideNotice(undelivered.messages, refusal, refresh));
  }

  return {element: h('div.stack', setAside, refusal, h('div.news', groups.map(({element}) => element))), refresh};
}
