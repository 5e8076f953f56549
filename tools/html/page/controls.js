'use strict';

/**
 * Runs the action for each key that is pressed in `element`.
 * @param {HTMLElement} element
 * @param {Record<string, (event: KeyboardEvent) => void>} actions
 */
function onKeys(element, actions) {
  element.addEventListener('keydown', event => {
    const action = actions[event.key];
    if (!action || event.target !== element || event.ctrlKey || event.altKey || event.metaKey)
      return;
    event.preventDefault();
    action(event);
  });
}

/**
 * Shows the span from `top` to `bottom` of the content: at the edge if it is near, and otherwise in
 * the middle, among its neighbours.
 * @param {HTMLElement} element
 * @param {number} top
 * @param {number} bottom
 */
function scrollToShow(element, top, bottom) {
  const {scrollTop, clientHeight} = element;
  const nearest = Math.min(top, Math.max(scrollTop, bottom - clientHeight));
  const isNear = Math.abs(nearest - scrollTop) <= bottom - top;
  element.scrollTop = isNear ? nearest : (top + bottom - clientHeight) / 2;
}

const textRuler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement('canvas').getContext('2d'));

/**
 * In pixels, with digits all as wide as the page sets them.
 * @param {string} text
 * @param {string} style Such as `600 12px`.
 */
function textWidth(text, style) {
  textRuler.font = `${style} system-ui, sans-serif`;
  return Math.ceil(textRuler.measureText(text.replace(/\d/g, '0')).width);
}

/** @param {d3.Selection} parent */
function addBar(parent) {
  return parent.append('div').attr('class', 'bar');
}

/**
 * @param {d3.Selection} parent
 * @param {string} text
 */
function addHint(parent, text) {
  parent.append('span').attr('class', 'hint').text(text);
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
 * The option that the address names under `key`, or else the first.
 * @template {{title: string}} T
 * @param {Address} address
 * @param {string} key
 * @param {T[]} options
 */
function chosenOf(address, key, options) {
  return options.find(({title}) => title === address.get(key)) || options[0];
}

/**
 * Buttons of which one is pressed. Returns a function that presses the chosen one, and gives it.
 * @template {{title: string}} T
 * @param {d3.Selection} parent
 * @param {Address} address
 * @param {string} key
 * @param {T[]} options
 */
function addChoice(parent, address, key, options) {
  const buttons = parent.append('span').attr('class', 'choice').selectAll('button').data(options)
      .join('button').attr('type', 'button').text(option => option.title)
      .attr('hidden', options.length > 1 ? null : '')
      .on('click', ({title}) => address.change({[key]: title}, true));
  return () => {
    const chosen = chosenOf(address, key, options);
    buttons.attr('aria-pressed', option => option === chosen);
    return chosen;
  };
}
