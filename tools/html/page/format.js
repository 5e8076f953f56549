'use strict';

/** @typedef {(value: number) => string} Format */

/**
 * Three digits and the largest unit that fits.
 * @param {number} value
 * @param {number} step
 * @param {string[]} units
 */
function formatInUnits(value, step, units) {
  if (value === 0) return '0';
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; ++unit) value /= step;
  const isWhole = value >= 99.95 || (unit === 0 && Number.isInteger(value));
  return `${isWhole ? value.toFixed(0) : value.toPrecision(3)} ${units[unit]}`;
}

/** @type {Format} */
function formatTime(nanoseconds) {
  return formatInUnits(nanoseconds, 1000, ['ns', 'µs', 'ms', 's']);
}

/** @type {Format} */
function formatBytes(bytes) {
  return formatInUnits(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB']);
}

/** @type {Format} */
function formatCount(count) {
  return count < 1e10 ? formatExact(count) : d3.format('.3s')(count);
}

const formatExact = d3.format(',.0f');
const formatRatio = d3.format('.3~r');
const formatShare = d3.format('.1%');

/**
 * @param {Format} format
 * @returns {Format}
 */
function signed(format) {
  return value => (value > 0 ? '+' : value < 0 ? '−' : '') + format(Math.abs(value));
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${formatExact(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * Spelt as `tickwood diff` does in the terminal.
 * @param {number} before
 * @param {number} after
 */
function formatChange(before, after) {
  const factor = after / before;
  if (!before || !after) return before ? 'gone' : 'new';
  if (factor > 1000) return '>1000×';
  return factor >= 10 ? `${factor.toFixed(0)}×` : signed(formatShare)(factor - 1);
}

/**
 * A name with ever fewer of its scopes. The last keeps the class of an operator or lambda.
 * @param {string} name
 */
function nameTails(name) {
  const tails = [name];
  for (let at = 0, depth = 0; at < name.length; ++at) {
    depth += Number('<(['.includes(name[at])) - Number('>)]'.includes(name[at]));
    if (depth || !name.startsWith('::', at)) continue;
    const tail = name.slice(at + 2);
    if (/^(operator\b|\{lambda)/.test(tail)) break;
    tails.push(tail);
  }
  return tails;
}

/**
 * The function and its class.
 * @param {string} name
 */
function briefName(name) {
  return nameTails(name).slice(-2)[0];
}

/**
 * The first of the items with the largest key above 0, or 0 if there is none.
 * @param {number[]} items
 * @param {Figure} key
 */
function greatest(items, key) {
  let best = 0;
  let most = 0;
  for (const item of items) if (key(item) > most) most = key(best = item);
  return best;
}

/**
 * @param {number} value
 * @param {number} divisor
 */
function ratio(value, divisor) {
  return divisor > 0 ? value / divisor : 0;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
