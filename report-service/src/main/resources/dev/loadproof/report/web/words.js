// Numbers, times and the API's constants as people read them.

const NUMBERS = new Intl.NumberFormat('en');
const RELATIVE = new Intl.RelativeTimeFormat('en');
const UNITS = [['day', 86400], ['hour', 3600], ['minute', 60]];

/** Worst first. */
const VERDICTS = ['MISMATCH', 'ERROR', 'UNPROVEN', 'CANCELLED', 'WAITING', 'SUPERSEDED', 'MATCH'];
const TONES = {
  MATCH: 'good', MISMATCH: 'bad', ERROR: 'warn', UNPROVEN: 'warn', WAITING: 'busy',
  PENDING: 'busy', EXECUTING: 'busy', PAUSED: 'warn',
  FAILURE: 'bad', WARNING: 'warn', CHANGED: 'warn', ADDED: 'busy', REMOVED: 'bad',
};

export const toneOf = constant => TONES[constant] ?? 'plain';
export const byVerdict = (one, other) => VERDICTS.indexOf(one) - VERDICTS.indexOf(other);
export const number = value => NUMBERS.format(value);
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
export const sum = values => values.reduce((total, value) => total + value, 0);
export const label = constant => (constant[0] + constant.slice(1).toLowerCase()).replaceAll('_', ' ').replace(/null/i, 'NULL');
export const atLeast = rows => rows.exact ? '' : 'at least ';
export const fullTime = time => new Date(time).toLocaleString(undefined, {dateStyle: 'medium', timeStyle: 'long'});

/** The server's titles of causes and kinds, as a run's groups have them. */
export const causeTitles = new Map();
export const causeTitle = cause => causeTitles.get(cause) ?? label(cause);

/** A summary's counts as [VERDICT, count], worst first and without zeros. */
export const tallyOf = summary => Object.entries(summary)
  .filter(([, count]) => count > 0)
  .map(([verdict, count]) => [verdict.toUpperCase(), count])
  .sort(([one], [other]) => byVerdict(one, other));

export function ago(time) {
  const seconds = (Date.now() - new Date(time)) / 1000;
  const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? [];
  return unit ? RELATIVE.format(-Math.floor(seconds / length), unit) : 'just now';
}

export function duration(seconds) {
  const [unit, length] = UNITS.find(([, length]) => seconds >= length && seconds % length === 0) ?? ['second', 1];
  return counted(seconds / length, unit);
}

export function bytes(value) {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(value, 1)) / 3));
  return `${Number((value / 1000 ** power).toPrecision(3))} ${['bytes', 'kB', 'MB', 'GB', 'TB', 'PB'][power]}`;
}

/** Never 100% unless it is all, nor 0% unless it is none. */
export function share(part, whole) {
  const tenths = Math.floor(1000 * part / Math.max(whole, 1));
  return tenths === 0 && part > 0 ? '<0.1%' : `${tenths / 10}%`;
}
