'use strict';

/**
 * Runs the action for each key that is pressed in `element`.
 * @param {HTMLElement} element
 * @param {Record<string, () => void>} actions
 */
function onKeys(element, actions) {
  element.addEventListener('keydown', event => {
    const action = actions[event.key];
    if (!action || event.target !== element || event.ctrlKey || event.altKey || event.metaKey)
      return;
    event.preventDefault();
    action();
  });
}

/**
 * Scrolls as little as will show the span from `top` to `bottom` of the content.
 * @param {HTMLElement} element
 * @param {number} top
 * @param {number} bottom
 */
function scrollToShow(element, top, bottom) {
  element.scrollTop = Math.min(top, Math.max(element.scrollTop, bottom - element.clientHeight));
}

/**
 * @param {d3.Selection} parent
 * @param {string} text
 * @param {() => void} action
 */
function addButton(parent, text, action) {
  return parent.append('button').attr('type', 'button').text(text).on('click', action);
}

/**
 * Buttons of which one is pressed, at first the first.
 * @template {{title: string}} T
 * @param {d3.Selection} parent
 * @param {T[]} options
 * @param {(option: T) => void} choose
 */
function addChoice(parent, options, choose) {
  const buttons = parent.append('span').attr('class', 'choice').selectAll('button').data(options)
      .join('button').attr('type', 'button').text(option => option.title)
      .attr('aria-pressed', option => option === options[0]);
  buttons.on('click', chosen => {
    buttons.attr('aria-pressed', option => option === chosen);
    choose(chosen);
  });
}

/**
 * @typedef {object} Details What the foot of the page says about one thing.
 * @property {Label} label
 * @property {string[][]} facts Pairs of a name and a value.
 */

/** @param {Details | null} details */
function showDetails(details) {
  const footer = d3.select('#details').text('');
  if (!details) {
    footer.append('p').attr('class', 'hint')
        .text('Point at anything, or reach it with Tab and the arrow keys, to see its figures.');
    return;
  }
  const {name, signature, location} = details.label;
  const heading = footer.append('p');
  heading.append('strong').text(signature || name);
  if (location) heading.append('span').attr('class', 'location').text(location);
  const facts = footer.append('dl').selectAll('div').data(details.facts.filter(fact => fact[1]))
      .join('div');
  facts.append('dt').text(fact => fact[0]);
  facts.append('dd').text(fact => fact[1]);
}
