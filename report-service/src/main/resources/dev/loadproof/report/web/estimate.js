// The estimate beside the form: waiting for it, confirming it, and what ends it.

import {post} from './api.js';
import {fill, h, refill} from './dom.js';
import {pagedTable} from './lists.js';
import {attempt, button, empty, facts, figures, links, notice} from './parts.js';
import {bytes, duration, number} from './words.js';

const EXPIRED = 'This estimate has expired.';

const sizeRow = size => h('tr',
  h('td.wide', size.target, h('div.muted.small', size.source)),
  h('td.number', number(size.sourceRows + size.targetRows)),
  h('td.number', bytes(size.bytes)));

/** Shows in `place` that something is under way, and for how long it has been. */
async function during(place, text, work) {
  const began = Date.now();
  const elapsed = h('span.muted.small', {'aria-hidden': 'true'});
  const clock = setInterval(() => fill(elapsed, `${Math.round((Date.now() - began) / 1000)} s`), 1000);
  const waiting = h('div.waiting', h('p', text), h('progress', {'aria-label': text}), elapsed);
  fill(place, waiting);
  waiting.scrollIntoView({block: 'nearest'});
  try {
    return await work;
  } finally {
    clearInterval(clock);
    waiting.remove();
  }
}

/** `estimateAgain` submits the form. */
export function estimatePanel(estimateAgain) {
  const element = h('div', {'aria-live': 'polite'});
  let edits = 0;

  /** A confirmation is for one request, so any edit withdraws it. */
  function withdraw() {
    edits++;
    fill(element, empty('Nothing is read yet', 'Estimate first: the request is checked, and sized from the catalog and the query plan.'));
  }

  function confirmation({confirmation, expiresAt, estimate, limits}) {
    const refusal = h('div.stack');
    const end = reason => element.contains(refusal)
      && refill(element, h('div.padded.fields', notice('warn', reason), button('Estimate again', estimateAgain, '.primary')));
    const execute = async () => {
      try {
        const {runId} = await during(refusal, 'Checking that nothing has changed…', post('/runs/execute', {confirmation}));
        if (element.isConnected) {
          location.hash = links.run(runId);
        }
      } catch (problem) {
        if (![404, 409, 410].includes(problem.status)) {
          throw problem;
        }
        // The rest of the message advises a caller of the API.
        end(problem.status === 409 ? problem.message.replace(/\. .*/, '.') : EXPIRED);
      }
    };
    // If this clock runs ahead of the server's, the server is left to say.
    if (new Date(expiresAt) > Date.now()) {
      setTimeout(() => end(EXPIRED), Math.min(new Date(expiresAt) - Date.now(), 2 ** 31 - 1));
    }
    return [
      h('div.padded.fields',
        figures([['Rows, about', number(estimate.rows)], ['Size, about', bytes(estimate.bytes)]]),
        estimate.warnings.map(warning => notice('warn', warning)),
        facts([
          ['Comparisons', number(estimate.comparisons)],
          ['Size limit', bytes(limits.maxBytes)],
          ['Time limit', `${duration(limits.timeLimitSeconds)} per comparison`],
          ['Run it by', new Date(expiresAt).toLocaleTimeString()],
        ]),
        refusal,
        button('Run the comparison', attempt(refusal, execute), '.primary')),
      estimate.comparisons > 1 && pagedTable('largest', ['Largest', 'Rows.number', 'Size.number'], sizeRow).show(estimate.largest.slice(0, 10)),
    ];
  }

  /** An answer, or a refusal, that comes after an edit is dropped. */
  async function prepare(request) {
    const editsBefore = ++edits;
    try {
      const prepared = await during(element, 'Checking the request and sizing its tables…', post('/runs/prepare', request));
      if (edits === editsBefore) {
        fill(element, confirmation(prepared)).querySelector('.primary').focus();
      }
    } catch (problem) {
      if (edits === editsBefore) {
        withdraw();
        throw problem;
      }
    }
  }

  withdraw();
  return {element, withdraw, prepare};
}
