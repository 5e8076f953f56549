'use strict';

/** The search box: what matches, a sentence on it, and the way from one match to the next. */
class Search {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.text = '';
    /** @type {boolean[] | null} By label. */
    this.matches = null;
    const input = this.input = /** @type {HTMLInputElement} */ (d3.select('#search').node());
    input.addEventListener('input', () => this.find(input.value));
    onKeys(input, {Enter: event => this.step(event.shiftKey ? -1 : 1),
      Escape: () => input.value ? this.find('') : page.zoomTo(0)});
    d3.select('#previous').on('click', () => this.step(-1));
    d3.select('#next').on('click', () => this.step(1));
    document.addEventListener('keydown', event => {
      if (event.key !== '/' || event.target === input) return;
      event.preventDefault();
      input.focus();
      input.select();
    });
  }

  /** @param {string} text */
  match(text) {
    if (this.input.value !== text) this.input.value = text;
    if (text === this.text) return;
    this.text = text;
    const wanted = text.trim().toLowerCase();
    this.matches = !wanted ? null :
      this.page.data.labels.map(({name}, index) => index > 0 &&
        name.toLowerCase().includes(wanted));
  }

  /** The paths to step through, the heaviest first: all that match, or one for each function. */
  stops() {
    const {matches, page} = this;
    if (!matches) return [];
    const {weight, own} = page.measure;
    const {rows} = page.showsPaths ? page.paths : page.functions;
    const key = page.showsPaths ? weight : rows.figure(own);
    const found = d3.range(rows.size).filter(row => matches[rows.labelIndex(row)])
        .sort((a, b) => key(b) - key(a));
    return page.showsPaths ? found : found.map(row => page.pathOf(rows.labelIndex(row)));
  }

  /** @param {number[]} stops */
  withinZoom(stops) {
    const {page} = this;
    const inside = page.paths.rows.within(page.showsPaths ? page.zoom : 0);
    return stops.filter(path => inside[path]);
  }

  /**
   * Goes to the heaviest match that needs no zooming out.
   * @param {string} text
   */
  find(text) {
    const isStep = !text || !this.text;
    this.match(text);
    const [path] = this.withinZoom(this.stops());
    this.page.address.change({search: text, ...path ? this.page.selecting(path) : {}}, isStep);
  }

  /** @param {number} by */
  step(by) {
    const stops = this.stops();
    const place = stops.indexOf(this.page.path);
    if (stops.length)
      this.page.select(stops[place < 0 ? 0 : (place + by + stops.length) % stops.length]);
  }

  describe() {
    const {matches, page} = this;
    const stops = this.stops();
    d3.select('#found').attr('hidden', matches ? null : '').selectAll('button')
        .attr('disabled', stops.length ? null : '');
    d3.select('#matches').text(!matches ? '' : stops.length ? this.describeShare(matches) :
      'No function matches');
    const place = stops.indexOf(page.path) + 1;
    const outside = stops.length - this.withinZoom(stops).length;
    d3.select('#place').text(!stops.length || !(place || page.showsPaths) ? '' :
      (place ? `${formatExact(place)} of ` : '') +
      counted(stops.length, page.showsPaths ? 'path' : 'function') +
      (outside ? `, ${formatExact(outside)} outside the zoom` : ''));
  }

  /** @param {boolean[]} matches */
  describeShare(matches) {
    const {data, paths, functions: {rows}, measure: {weight, own, run}} = this.page;
    const found = d3.range(rows.size).filter(row => matches[rows.labelIndex(row)]);
    const ownShare = ratio(d3.sum(found, rows.figure(own)), weight(0));
    return `${counted(found.length, 'function')}: ${formatShare(ownShare)} of the ` +
      `${data.timed ? 'time' : 'calls'}${run ? ` of run ${run}` : ''} without callees, ` +
      `${formatShare(paths.rows.shareOf(matches, weight))} with them`;
  }
}
