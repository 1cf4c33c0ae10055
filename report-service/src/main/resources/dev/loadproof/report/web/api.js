// The report service's routes. The token stays in this tab and goes only into the Authorization header.

const TOKEN = 'loadproof.token';

export class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: secret => sessionStorage.setItem(TOKEN, secret),
  forget: () => sessionStorage.removeItem(TOKEN),
};

async function call(path, options) {
  const secret = token.get();
  const headers = {...options.headers, ...secret && {Authorization: `Bearer ${secret}`}};
  const response = await fetch(`api/v1${path}`, {...options, headers, cache: 'no-store'}).catch(() => {
    throw new Problem(0, 'The report service does not answer. Check that it is running.');
  });
  // Of several calls that are refused together, only the first finds its token still in use.
  if (response.status === 401 && secret === token.get()) {
    dispatchEvent(new Event('unauthorized'));
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Problem(response.status, problem.detail ?? `The report service answered with status ${response.status}.`);
  }
  return response;
}

/** A template tag that escapes what is put into a path: url`/runs/${id}`. */
export const url = (texts, ...values) => String.raw({raw: texts}, ...values.map(encodeURIComponent));

export const get = async path => (await call(path, {})).json();

export async function post(path, body = {}) {
  const response = await call(path, {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body)});
  return response.json();
}

/** A plain link could not carry the token. */
export async function download(path) {
  const response = await call(path, {});
  const link = document.createElement('a');
  link.href = URL.createObjectURL(await response.blob());
  link.download = /filename="(.+?)"/.exec(response.headers.get('Content-Disposition'))[1];
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
