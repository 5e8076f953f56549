'use strict';

/**
 * @typedef {object} Measure What the width of a frame stands for.
 * @property {string} title
 * @property {Figure} weight
 * @property {string} own The column that holds a weight without callees.
 * @property {string} [run] In a comparison.
 * @property {Format} format
 * @property {(row: number) => string} text
 */

/**
 * @typedef {object} Flame
 * @property {Measure[]} measures
 * @property {(row: number) => string} tone The classes of a frame.
 * @property {Figure} shade From 0 to 1.
 * @property {string[][]} legend Pairs of classes and their meaning.
 */

/**
 * @typedef {object} Frame
 * @property {number} row
 * @property {number} left
 * @property {number} width
 * @property {number[]} [rest] Siblings that are too narrow to draw one by one.
 */

const frameHeight = 22;
const minFrameWidth = 3;
const sliverWidth = 6;
const minLabelWidth = 24;

/** Callers above callees. Only frames in sight and wide enough to see are in the document. */
class FlameGraph {
  /**
   * @param {d3.Selection} parent
   * @param {Page} page
   */
  constructor(parent, page) {
    const {flame} = this.page = page;
    this.rows = page.paths.rows;
    this.measure = page.measure;
    this.height = 0;
    this.zoomed = 0;
    this.selected = 0;
    /** @type {Frame[][]} */
    this.levels = [];
    /** @type {boolean[] | null} */
    this.matches = null;
    this.aboveMatch = new Uint8Array();

    const bar = addBar(parent);
    this.reset = addButton(bar, 'Reset zoom', () => page.zoomTo(0));
    this.showMeasure = addChoice(bar, page.address, 'widths', flame.measures);
    addHint(bar, 'Click or Enter zooms in, and Esc out.');
    const keys = bar.append('span').attr('class', 'legend').selectAll('span').data(flame.legend)
        .join('span');
    keys.append('span').attr('class', ([tone]) => `swatch ${tone}`);
    keys.append('span').text(([, meaning]) => meaning);

    this.ruler = parent.append('svg').attr('class', 'ruler').attr('aria-hidden', true).append('g')
        .attr('transform', 'translate(0, 19)');
    this.element = parent.append('div').attr('class', 'flame').attr('tabindex', 0)
        .attr('role', 'application').attr('aria-label', 'Flame graph')
        .on('scroll', () => this.draw());
    this.body = this.element.append('div').attr('class', 'body');
    onKeys(this.element.node(), {
      ArrowUp: () => page.select(this.rows.parent(this.selected)),
      ArrowDown: () => page.select(this.callees(this.selected)[0] || this.selected),
      ArrowLeft: () => this.selectSibling(-1),
      ArrowRight: () => this.selectSibling(1),
      Enter: () => page.zoomTo(this.selected),
    });
    new ResizeObserver(() => page.showsPaths && this.fitWidth()).observe(this.element.node());
  }

  /** @param {number} row */
  callees(row) {
    const {weight} = this.measure;
    return this.rows.children(row).filter(weight).sort((a, b) => weight(b) - weight(a));
  }

  /** @param {number} step */
  selectSibling(step) {
    const siblings = this.selected ? this.callees(this.rows.parent(this.selected)) : [];
    this.page.select(siblings[siblings.indexOf(this.selected) + step] || this.selected);
  }

  /** Follows the page's zoom and search, and brings its selection into sight. */
  show() {
    const {path, zoom, search: {matches}} = this.page;
    const isRezoomed = zoom !== this.zoomed;
    if (matches && matches !== this.matches) this.aboveMatch = this.rows.above(matches);
    this.matches = matches;
    this.measure = this.showMeasure();
    this.selected = path;
    this.zoomed = zoom;
    this.layOut();
    // It never shrinks, so that the table below seldom moves.
    this.height = Math.max(this.height, this.levels.length * frameHeight);
    const element = this.element.style('height', `${this.height}px`).node();
    if (isRezoomed) element.scrollTop = (this.rows.depth[zoom] - 2) * frameHeight;
    this.reveal();
  }

  fitWidth() {
    this.layOut();
    this.reveal();
  }

  reveal() {
    const top = this.rows.depth[this.selected] * frameHeight;
    scrollToShow(this.element.node(), top, top + frameHeight);
    this.draw();
  }

  layOut() {
    const {weight, format} = this.measure;
    const width = this.element.node().clientWidth;
    const scale = d3.scaleLinear([0, weight(this.zoomed) || 1], [0, width]);
    this.levels = this.rows.ancestors(this.zoomed).map(row => [{row, left: 0, width}]);
    /** @type {Frame[]} */
    let level = [{row: this.zoomed, left: 0, width}];
    while (level.length) {
      this.levels.push(level);
      level = level.flatMap(frame => frame.rest ? [] : this.framesBelow(frame, scale));
    }
    this.markSelection(width);
    this.body.style('height', `${this.levels.length * frameHeight}px`);
    this.ruler.call(d3.axisTop(scale).ticks(width / 130).tickSize(4).tickSizeOuter(0)
        .tickFormat(value => value % 1 || scale(value) > width - 50 ? '' : format(value)));
    this.reset.attr('disabled', this.zoomed ? null : '');
  }

  /**
   * Gives the selection and its callers a sliver each where they are too narrow for a frame.
   * @param {number} width
   */
  markSelection(width) {
    let left = 0;
    [...this.rows.ancestors(this.selected), this.selected].forEach((row, depth) => {
      const level = this.levels[depth] = this.levels[depth] || [];
      const frame = level.find(one => one.rest ? one.rest.includes(row) : one.row === row);
      if (frame) left = Math.min(frame.left, width - sliverWidth);
      if (!frame || frame.rest) level.push({row, left, width: sliverWidth});
    });
  }

  /**
   * @param {Frame} caller
   * @param {d3.Scale} scale
   */
  framesBelow(caller, scale) {
    const {weight} = this.measure;
    const callees = this.callees(caller.row);
    /** @type {Frame[]} */
    const frames = [];
    let {left} = caller;
    for (const row of callees) {
      const width = scale(weight(row));
      if (width < minFrameWidth) {
        const rest = callees.slice(frames.length);
        frames.push({row, left, width: scale(d3.sum(rest, weight)), rest});
        break;
      }
      frames.push({row, left, width});
      left += width;
    }
    return frames;
  }

  /**
   * A frame also stands for the matches that it is too narrow to show.
   * @param {Frame} frame
   */
  searchTone({row, rest}) {
    const {matches, rows} = this;
    if (!matches) return '';
    const isMatch = rest ? rest.some(one => matches[rows.labelIndex(one)] || this.aboveMatch[one]) :
      matches[rows.labelIndex(row)];
    return isMatch ? 'match' : 'faded';
  }

  /**
   * Scopes give way before the figure does, and that before the function's own name.
   * @param {Frame} frame
   */
  textOf({row, width, rest}) {
    if (width < minLabelWidth) return '';
    if (rest) return `${formatExact(rest.length)} smaller`;
    const tails = nameTails(this.rows.label(row).name);
    return tails.map(tail => `${tail}  ${this.measure.text(row)}`)
        .find(text => textWidth(text, '12px') + 8 < width) || tails[tails.length - 1];
  }

  draw() {
    const {rows, page} = this;
    const {scrollTop, clientHeight} = this.element.node();
    const inSight = this.levels.slice(Math.floor(scrollTop / frameHeight),
        Math.ceil((scrollTop + clientHeight) / frameHeight)).flat();
    this.body.selectAll('div').data(inSight, ({row, rest}) => rest ? -row : row).join('div')
        .attr('class', frame => `frame ${this.searchTone(frame)} ` +
          (frame.rest ? 'placeholder' : page.flame.tone(frame.row)))
        .classed('caller', ({row}) => rows.depth[row] < rows.depth[this.zoomed])
        .classed('selected', ({row, rest}) => !rest && row === this.selected)
        .style('--shade', ({row}) => page.flame.shade(row))
        .style('left', ({left}) => `${left}px`)
        .style('width', ({width}) => `${Math.max(width - 1, 1)}px`)
        .style('top', ({row}) => `${rows.depth[row] * frameHeight}px`)
        .text(frame => this.textOf(frame))
        .on('mouseleave', hideTip)
        .on('mousemove', ({row, rest}) => showTip(!rest || rest.length === 1 ?
          page.paths.describe(row) : {
            label: {name: counted(rest.length, 'smaller callee'), kind: 0},
            facts: [['Together', this.measure.format(d3.sum(rest, this.measure.weight))]],
          }))
        .on('click', ({row}) => page.zoomTo(row, row));
  }
}
