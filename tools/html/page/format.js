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
 * @param {string} text
 * @param {number} limit
 */
function elide(text, limit) {
  const tail = Math.floor(limit / 3);
  return text.length > limit ? `${text.slice(0, limit - tail - 1)}…${text.slice(-tail)}` : text;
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
