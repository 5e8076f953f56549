'use strict';

// The foot of the page describes the selection, and a tip whatever the mouse points at.

/**
 * @typedef {object} Details What the page says about one thing.
 * @property {Label} label
 * @property {string[][]} facts Pairs of a name and a value.
 */

const maxHeadingLength = 90;
const tipGap = 14;

/**
 * @param {d3.Selection} parent
 * @param {Details} details
 */
function writeDetails(parent, {label: {name, signature, location}, facts}) {
  const heading = parent.text('').append('p');
  heading.append('strong')
      .text(signature && signature.length <= maxHeadingLength ? signature : name);
  if (location) heading.append('span').attr('class', 'location').text(location);
  const items = parent.append('dl').selectAll('div').data(facts.filter(fact => fact[1]))
      .join('div');
  items.append('dt').text(fact => fact[0]);
  items.append('dd').text(fact => fact[1]);
}

/** @param {Details} details */
function showDetails(details) {
  const footer = d3.select('#details');
  writeDetails(footer, details);
  const {signature = ''} = details.label;
  if (signature.length > maxHeadingLength)
    footer.append('p').attr('class', 'hint').text(signature);
}

/** @param {Details} details */
function showTip(details) {
  const tip = d3.select('#tip').attr('hidden', null);
  writeDetails(tip, details);
  const {offsetWidth, offsetHeight} = tip.node();
  const {clientX, clientY} = d3.event;
  const fitsBelow = clientY + tipGap + offsetHeight < innerHeight;
  tip.style('left', `${clamp(clientX + tipGap, 0, innerWidth - offsetWidth - tipGap)}px`)
      .style('top', `${fitsBelow ? clientY + tipGap : clientY - tipGap - offsetHeight}px`);
}

function hideTip() {
  d3.select('#tip').attr('hidden', '');
}
