'use strict';

/** @typedef {Record<string, string | number | null>} Changes Null or '' removes a key. */

/** Browsers refuse more than a few changes of the address a second. */
const addressPause = 120;

/** The view, which is kept after the `#` of the page's address. */
class Address {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.values = new URLSearchParams(location.hash.slice(1));
    this.pause = 0;
    addEventListener('popstate', () => {
      this.values = new URLSearchParams(location.hash.slice(1));
      onChange();
    });
  }

  /** @param {string} key */
  get(key) {
    return this.values.get(key) || '';
  }

  /**
   * A whole number below `size`, or else `fallback`: anyone may have edited the address.
   * @param {string} key
   * @param {number} size
   * @param {number} fallback
   */
  index(key, size, fallback) {
    const text = this.get(key);
    return /^\d+$/.test(text) && Number(text) < size ? Number(text) : fallback;
  }

  /**
   * @param {Changes} changes
   * @param {boolean} isStep Whether Back should undo it.
   */
  change(changes, isStep) {
    if (isStep) this.write();
    const before = `${this.values}`;
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || value === '') this.values.delete(key);
      else this.values.set(key, `${value}`);
    }
    if (isStep && `${this.values}` !== before) history.pushState(null, '', `#${this.values}`);
    else if (!this.pause) this.writeAndPause();
    this.onChange();
  }

  writeAndPause() {
    this.pause = this.write() ? setTimeout(() => this.writeAndPause(), addressPause) : 0;
  }

  /** Returns whether there was anything new to write. */
  write() {
    const isNew = location.hash.slice(1) !== `${this.values}`;
    if (isNew) history.replaceState(null, '', `#${this.values}`);
    return isNew;
  }
}
