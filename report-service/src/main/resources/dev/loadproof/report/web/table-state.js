// What a table's states are, and muting, unmuting and forgetting them.

import {post} from './api.js';
import {fill, h, refill} from './dom.js';
import {attempt, badge, button, card, field, links} from './parts.js';
import {finding} from './results.js';
import {mayRun} from './session.js';
import {fullTime} from './words.js';

const LENGTHS = [['1d', 'A day'], ['7d', 'A week'], ['30d', '30 days']];

const stateOf = entry => h('li',
  h('div',
    h('a.name', {href: links.result(entry.comparisonId)}, `${entry.source ?? 'The loaded files'} → ${entry.target}`),
    h('div.muted.small', `Since ${fullTime(entry.since)}`),
    entry.mutedUntil && h('div.small', `Muted until ${fullTime(entry.mutedUntil)}: ${entry.muteReason}`),
    finding(entry)),
  badge(entry.verdict));

/** `changed` is called once a command has taken effect. */
export function tableState(table, changed) {
  const states = h('ul.list');
  const tools = h('div.row');
  const question = h('div');
  const refusal = h('div.stack');
  const element = card('As it stands', tools, question, states);

  const send = (command, more) => attempt(refusal, async () => {
    await post(`/tables/${command}`, {table, ...more?.()});
    close();
    await changed();
  });

  function close() {
    fill(question, h('div.padded.aside', refusal));
    tools.querySelector('button')?.focus();
  }

  function ask(onsubmit, action, ...content) {
    fill(question, h('form.padded', {onsubmit}, content, refusal, h('div.row', h('button.button.primary', action), button('Leave it', close, '.quiet'))));
    question.querySelector('input, .quiet').focus();
  }

  function askToMute() {
    const reason = field('reason', 'Reason', 'A mute holds back every alert but that the table has got worse. It changes no verdict.', {required: ''});
    const length = h('select', {id: 'length'}, LENGTHS.map(([value, text]) => h('option', {value}, text)));
    ask(send('mute', () => ({for: length.value, reason: reason.input.value})), 'Mute this table',
      reason.element, h('div.field', h('label', {for: 'length'}, 'For'), length));
  }

  const askToForget = () => ask(send('forget'), 'Forget this table',
    h('p', 'Every pair with this table leaves the Overview until it is checked again, and what differs now is no longer held against it. Its history stays.'));

  function show(entries) {
    element.hidden = entries.length === 0;
    refill(states, entries.map(stateOf));
    refill(tools, mayRun() && [
      entries.some(entry => entry.mutedUntil) ? button('Unmute', send('unmute')) : button('Mute…', askToMute),
      button('Forget…', askToForget),
    ]);
  }

  close();
  return {element, show};
}
