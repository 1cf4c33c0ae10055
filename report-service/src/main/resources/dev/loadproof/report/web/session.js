// Whose token this tab holds, and the form that asks for one.

import {get, token} from './api.js';
import {fill, h} from './dom.js';
import {card, field, notice} from './parts.js';
import {causeTitles} from './words.js';

/** `tables` is null for a token that may see all of them. */
export const caller = {name: null, role: null, tables: null};

export const mayRun = () => caller.role === 'run';
export const limitOfToken = () => caller.tables && `The token ${caller.name} is limited to ${caller.tables.join(', ') || 'no table'}.`;

export async function identify() {
  Object.assign(caller, await get('/me'));
  if (causeTitles.size === 0) {
    Object.entries(await get('/causes')).forEach(([cause, title]) => causeTitles.set(cause, title));
  }
}

function faultIn(secret) {
  if (secret === '') {
    return 'Enter a token.';
  }
  return /^[ -~]+$/.test(secret) ? null : 'That holds a character that no token has. Copy it again.';
}

/** Forgets the present token, and asks for another. */
export function signIn(proceed) {
  const secret = field('token', 'Token', 'One of http.tokens in loadproof.yml. It is kept until you close this tab.',
    {type: 'password', autofocus: ''});
  const refusal = h('div.stack', token.get() && notice('bad', 'The server does not know that token. It may have been revoked.'));
  const submit = event => {
    event.preventDefault();
    const given = secret.input.value.trim();
    const fault = faultIn(given);
    if (fault) {
      fill(refusal, notice('bad', fault));
    } else {
      token.set(given);
      proceed();
    }
  };
  const form = card('This server needs a token', null,
    h('form.padded', {onsubmit: submit}, refusal, secret.element, h('button.button.primary', 'Continue')));
  form.classList.add('narrow');
  token.forget();
  Object.assign(caller, {name: null, role: null, tables: null});
  return form;
}
