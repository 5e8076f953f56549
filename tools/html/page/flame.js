'use strict';

/**
 * @typedef {object} Measure What the width of a frame stands for.
 * @property {string} title
 * @property {Figure} weight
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
const minLabelWidth = 24;

/** Callers above callees. Only frames in sight and wide enough to see are in the document. */
class FlameGraph {
  /**
   * @param {d3.Selection} parent
   * @param {Sheet} sheet
   * @param {Flame} flame
   */
  constructor(parent, sheet, flame) {
    this.rows = sheet.rows;
    this.describe = sheet.describe;
    this.flame = flame;
    this.measure = flame.measures[0];
    this.zoomed = 0;
    this.selected = 0;
    /** @type {Frame[][]} */
    this.levels = [];
    /** @type {boolean[] | null} */
    this.matches = null;
    this.aboveMatch = new Uint8Array();
    /** @type {(row: number) => void} */
    this.onSelect = () => {};

    const bar = parent.append('div').attr('class', 'bar');
    this.reset = addButton(bar, 'Reset zoom', () => this.zoom(0));
    if (flame.measures.length > 1) {
      addChoice(bar, flame.measures, measure => {
        this.measure = measure;
        this.zoom(this.zoomed);
      });
    }
    bar.append('span').attr('class', 'hint').text('Click or Enter zooms in, and Esc out.');
    const keys = bar.append('span').attr('class', 'legend').selectAll('span').data(flame.legend)
        .join('span');
    keys.append('span').attr('class', ([tone]) => `swatch ${tone}`);
    keys.append('span').text(([, meaning]) => meaning);

    this.ruler = parent.append('svg').attr('class', 'ruler').attr('aria-hidden', true).append('g')
        .attr('transform', 'translate(0, 19)');
    const levels = 1 + this.rows.depth.reduce((a, b) => Math.max(a, b));
    this.element = parent.append('div').attr('class', 'flame').attr('tabindex', 0)
        .attr('role', 'application').attr('aria-label', 'Flame graph')
        .style('height', `${levels * frameHeight}px`)
        .on('scroll', () => this.draw())
        .on('mouseleave', () => showDetails(this.describe(this.selected)));
    this.body = this.element.append('div').attr('class', 'body');
    onKeys(this.element.node(), {
      ArrowUp: () => this.choose(this.rows.parent(this.selected)),
      ArrowDown: () => this.choose(this.callees(this.selected)[0] || this.selected),
      ArrowLeft: () => this.chooseSibling(-1),
      ArrowRight: () => this.chooseSibling(1),
      Enter: () => this.zoom(this.selected),
      Escape: () => this.zoom(0),
    });
    new ResizeObserver(() => this.layOut()).observe(this.element.node());
  }

  /** @param {number} row */
  callees(row) {
    const {weight} = this.measure;
    return this.rows.children(row).filter(weight).sort((a, b) => weight(b) - weight(a));
  }

  /** @param {number} step */
  chooseSibling(step) {
    const siblings = this.selected ? this.callees(this.rows.parent(this.selected)) : [];
    this.choose(siblings[siblings.indexOf(this.selected) + step] || this.selected);
  }

  /** @param {number} row */
  choose(row) {
    this.select(row);
    this.onSelect(row);
  }

  /**
   * Brings a row into sight, and zooms out if it is elsewhere in the tree.
   * @param {number} row
   */
  select(row) {
    this.selected = row;
    const path = [...this.rows.ancestors(row), row];
    const zoomedPath = [...this.rows.ancestors(this.zoomed), this.zoomed];
    const fork = zoomedPath.findIndex((step, depth) => depth < path.length && step !== path[depth]);
    if (fork > 0) this.zoom(path[fork - 1]);
    const top = this.rows.depth[row] * frameHeight;
    scrollToShow(this.element.node(), top, top + frameHeight);
    this.draw();
    showDetails(this.describe(row));
  }

  /** @param {number} row */
  zoom(row) {
    while (row && !this.measure.weight(row)) row = this.rows.parent(row);
    this.zoomed = row;
    this.layOut();
    this.element.node().scrollTop = (this.rows.depth[row] - 2) * frameHeight;
  }

  /** @param {boolean[] | null} matches */
  search(matches) {
    this.matches = matches;
    if (matches) {
      this.aboveMatch = this.rows.above(matches);
      const top = frameHeight *
          this.levels.findIndex(level => level.some(frame => this.searchTone(frame) === 'match'));
      if (top >= 0) scrollToShow(this.element.node(), top, top + frameHeight);
    }
    this.draw();
  }

  layOut() {
    const {weight, format} = this.measure;
    const width = this.element.node().clientWidth;
    if (!width) return;
    const scale = d3.scaleLinear([0, weight(this.zoomed) || 1], [0, width]);
    this.levels = this.rows.ancestors(this.zoomed).map(row => [{row, left: 0, width}]);
    /** @type {Frame[]} */
    let level = [{row: this.zoomed, left: 0, width}];
    while (level.length) {
      this.levels.push(level);
      level = level.flatMap(frame => frame.rest ? [] : this.framesBelow(frame, scale));
    }
    this.body.style('height', `${this.levels.length * frameHeight}px`);
    this.ruler.call(d3.axisTop(scale).ticks(width / 130).tickSize(4).tickSizeOuter(0)
        .tickFormat(value => value % 1 || scale(value) > width - 50 ? '' : format(value)));
    this.reset.attr('disabled', this.zoomed ? null : '');
    this.draw();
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

  draw() {
    const {rows, flame} = this;
    const {scrollTop, clientHeight} = this.element.node();
    const inSight = this.levels.slice(Math.floor(scrollTop / frameHeight),
        Math.ceil((scrollTop + clientHeight) / frameHeight)).flat();
    const textOf = (/** @type {Frame} */ {row, rest}) =>
      rest ? `${formatExact(rest.length)} smaller` :
        `${rows.label(row).name}  ${this.measure.text(row)}`;
    this.body.selectAll('div').data(inSight, frame => frame.row).join('div')
        .attr('class', frame => `frame ${frame.rest ? 'placeholder' : flame.tone(frame.row)} ` +
          this.searchTone(frame))
        .classed('caller', ({row}) => rows.depth[row] < rows.depth[this.zoomed])
        .classed('selected', ({row, rest}) => (rest || [row]).includes(this.selected))
        .style('--shade', ({row}) => flame.shade(row))
        .style('left', ({left}) => `${left}px`)
        .style('width', ({width}) => `${Math.max(width - 1, 1)}px`)
        .style('top', ({row}) => `${rows.depth[row] * frameHeight}px`)
        .text(frame => frame.width < minLabelWidth ? '' : textOf(frame))
        .on('mousemove', ({row, rest}) => showDetails(!rest || rest.length === 1 ?
          this.describe(row) : {
            label: {name: counted(rest.length, 'smaller callee'), kind: 0},
            facts: [['Together', this.measure.format(d3.sum(rest, this.measure.weight))]],
          }))
        .on('click', ({row}) => {
          this.choose(row);
          this.zoom(row);
        });
  }
}
