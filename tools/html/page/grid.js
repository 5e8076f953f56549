'use strict';

/**
 * @typedef {object} GridContent
 * @property {string[]} rowNames
 * @property {string[]} columnNames
 * @property {(row: number, column: number) => number} value May be negative.
 * @property {Format} format
 * @property {(row: number, column: number) => Details} describe
 */

// Pixels.
const gridTop = 44;
const gridRowHeight = 22;
const minValueHeight = 16;
const maxCellWidth = 110;
const maxRowNameShare = 0.4;

/**
 * The cells from one label to the next. It is a power of two, as rank counts tend to be.
 * @param {number} labelSize
 * @param {number} cellSize
 */
function stride(labelSize, cellSize) {
  return 2 ** Math.max(0, Math.ceil(Math.log2(labelSize / cellSize)));
}

/** @param {string[]} names */
function widest(names) {
  return d3.max(names, name => textWidth(name, '12px')) || 0;
}

/** Coloured cells between two axes that stay in sight, with a cursor that the arrow keys move. */
class Grid {
  /**
   * @param {d3.Selection} parent
   * @param {d3.Selection} bar Takes the legend.
   * @param {{rows: string, columns: string, fitsHeight: boolean}} axes
   * @param {(row: number, column: number) => void} onSelect
   */
  constructor(parent, bar, axes, onSelect) {
    this.axes = axes;
    this.onSelect = onSelect;
    /** @type {GridContent | null} */
    this.content = null;
    /** Negative for none. */
    this.row = -1;
    this.column = 0;
    this.legend = bar.append('span').attr('class', 'legend ramp');
    this.element = parent.append('div').attr('class', 'grid').attr('tabindex', 0)
        .attr('role', 'application').attr('aria-label', `${axes.rows} by ${axes.columns}`);
    const addPart = (/** @type {string} */ name) => this.element.append('svg').attr('class', name);
    this.corner = addPart('corner');
    this.top = addPart('top');
    this.side = addPart('side');
    this.svg = addPart('cells');
    this.x = this.y = d3.scaleLinear([], []);
    onKeys(this.element.node(), {
      ArrowUp: () => this.move(-1, 0),
      ArrowDown: () => this.move(1, 0),
      ArrowLeft: () => this.move(0, -1),
      ArrowRight: () => this.move(0, 1),
      Home: () => this.move(0, -Infinity),
      End: () => this.move(0, Infinity),
    });
    const pointed = () => {
      const [x, y] = d3.mouse(this.svg.node());
      return this.nearest(Math.round(this.y.invert(y)), Math.round(this.x.invert(x)));
    };
    this.svg.on('mouseleave', hideTip).on('click', () => onSelect(...pointed()))
        .on('mousemove', () => this.content && showTip(this.content.describe(...pointed())));
    new ResizeObserver(() => this.draw()).observe(this.element.node());
  }

  /**
   * @param {GridContent} content
   * @param {number} row
   * @param {number} column
   */
  show(content, row, column) {
    this.row = row;
    this.column = column;
    const isNew = content !== this.content;
    this.content = content;
    if (isNew) this.draw();
    else this.drawCursor();
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {[number, number]}
   */
  nearest(row, column) {
    const {rowNames, columnNames} = this.content || {rowNames: [], columnNames: []};
    return [clamp(row, 0, rowNames.length - 1), clamp(column, 0, columnNames.length - 1)];
  }

  /**
   * @param {number} down
   * @param {number} right
   */
  move(down, right) {
    if (this.content && this.content.rowNames.length)
      this.onSelect(...this.nearest(this.row + down, this.column + right));
  }

  drawCursor() {
    const {row, column, x, y} = this;
    this.place(this.svg.selectAll('.cursor').data(row < 0 ? [] : [{row, column}]).join('rect')
        .attr('class', 'cursor'));
    if (row < 0) return;
    const element = this.element.node();
    scrollToShow(element, y(row - 0.5), gridTop + y(row + 0.5));
    const room = element.clientWidth - this.side.node().clientWidth;
    element.scrollLeft = clamp(element.scrollLeft, x(column + 0.5) - room, x(column - 0.5));
  }

  /**
   * @template {{row: number, column: number}} T
   * @param {d3.Selection<T>} cells
   */
  place(cells) {
    const {x, y} = this;
    const sizeOf = (/** @type {number} */ step) => step > 8 ? step - 1 : step;
    return cells.attr('x', ({column}) => x(column - 0.5)).attr('y', ({row}) => y(row - 0.5))
        .attr('width', sizeOf(x(1) - x(0))).attr('height', sizeOf(y(1) - y(0)));
  }

  /**
   * @param {string[]} rowNames
   * @param {string[]} columnNames
   * @param {number} left
   */
  drawAxes(rowNames, columnNames, left) {
    const {x, y} = this;
    const [width, height] = [x(columnNames.length - 0.5), y(rowNames.length - 0.5)];
    /** @type {(svg: d3.Selection, width: number, height: number) => d3.Selection} */
    const clear = (svg, width, height) => svg.text('').attr('width', width).attr('height', height);
    clear(this.corner, left, gridTop).append('text').attr('class', 'title').attr('x', left - 6)
        .attr('y', gridTop - 6).attr('text-anchor', 'end').text(this.axes.rows);
    clear(this.top, width, gridTop).append('text').attr('class', 'title').attr('y', 14)
        .text(this.axes.columns);
    this.top.append('g').attr('transform', `translate(0, ${gridTop})`).call(d3.axisTop(x)
        .tickValues(d3.range(0, columnNames.length, stride(widest(columnNames) + 12, x(0.5))))
        .tickSize(0).tickPadding(6).tickFormat(column => columnNames[column]));
    const fitted = (/** @type {string[]} */ tails) =>
      tails.find(tail => widest([tail]) < left - 8) || tails[tails.length - 1];
    clear(this.side, left, height).append('g').attr('transform', `translate(${left}, 0)`)
        .call(d3.axisLeft(y).tickSize(0).tickPadding(6)
            .tickValues(d3.range(0, rowNames.length, stride(minValueHeight, y(0.5))))
            .tickFormat(row => fitted(nameTails(rowNames[row]))));
    clear(this.svg, width, height).append('rect').attr('class', 'ground').attr('width', width)
        .attr('height', height);
  }

  draw() {
    const {clientWidth, clientHeight} = this.element.node();
    if (!this.content || !clientWidth) return;
    const {rowNames, columnNames, value, format} = this.content;
    const cells = rowNames.flatMap((_, row) => columnNames.map(
        (_, column) => ({row, column, value: value(row, column)}))).filter(cell => cell.value);
    const left = 16 + Math.max(widest(rowNames.map(name => nameTails(name).pop() || '')),
        Math.min(widest([...rowNames, this.axes.rows]), maxRowNameShare * clientWidth));
    const width = clamp((clientWidth - left - 16) / columnNames.length, 2, maxCellWidth);
    const showsValues = width > 16 &&
        cells.every(cell => textWidth(format(cell.value), '11px') + 3 <= width);
    const height = !this.axes.fitsHeight ? gridRowHeight : clamp(
        (clientHeight - gridTop - 8) / rowNames.length, showsValues ? minValueHeight : 3, width);
    const x = this.x = d3.scaleLinear([-0.5, 0.5], [0, width]);
    const y = this.y = d3.scaleLinear([-0.5, 0.5], [0, height]);
    this.drawAxes(rowNames, columnNames, left);

    const {svg} = this;
    const most = d3.max(cells, cell => Math.abs(cell.value)) || 0;
    const diverges = cells.some(cell => cell.value < 0);
    // Where there are no negative values, the least must still differ from none.
    const opacity = d3.scaleLinear([0, most], [diverges ? 0 : height < 10 ? 0.3 : 0.12, 1]);
    this.place(svg.append('g').selectAll('rect').data(cells).join('rect'))
        .attr('class', cell => cell.value > 0 ? 'cell high' : 'cell low')
        .attr('fill-opacity', cell => opacity(Math.abs(cell.value)));
    if (showsValues) {
      svg.append('g').selectAll('text').data(cells).join('text').attr('class', 'value')
          .attr('x', cell => x(cell.column)).attr('y', cell => y(cell.row))
          .text(cell => format(cell.value));
    }

    this.legend.text('').append('span').text(format(diverges ? -most : 0));
    this.legend.append('span').attr('class', diverges ? 'colours diverging' : 'colours');
    this.legend.append('span').text(format(most));
    this.drawCursor();
  }
}
