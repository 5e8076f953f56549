'use strict';

/**
 * @typedef {object} GridContent
 * @property {string[]} rowNames
 * @property {string[]} columnNames
 * @property {(row: number, column: number) => number} value May be negative.
 * @property {Format} format
 * @property {(row: number, column: number) => Details} describe
 */

const gridTop = 44;
const characterWidth = 7.4;
const maxRowName = 44;

/**
 * The cells from one label to the next. It is a power of two, as rank counts tend to be.
 * @param {number} labelSize
 * @param {number} cellSize
 */
function stride(labelSize, cellSize) {
  return 2 ** Math.max(0, Math.ceil(Math.log2(labelSize / cellSize)));
}

/** Coloured cells between two axes, with a cursor that the arrow keys move. */
class Grid {
  /**
   * @param {d3.Selection} parent
   * @param {d3.Selection} bar Takes the legend.
   * @param {{rows: string, columns: string, isSquare: boolean}} axes
   */
  constructor(parent, bar, axes) {
    this.axes = axes;
    /** @type {GridContent | null} */
    this.content = null;
    this.row = 0;
    this.column = 0;
    this.legend = bar.append('span').attr('class', 'legend ramp');
    this.element = parent.append('div').attr('class', 'grid').attr('tabindex', 0)
        .attr('role', 'application').attr('aria-label', `${axes.rows} by ${axes.columns}`)
        .on('focus', () => this.point(this.row, this.column));
    this.svg = this.element.append('svg');
    this.x = this.y = d3.scaleLinear([], []);
    onKeys(this.element.node(), {
      ArrowUp: () => this.move(-1, 0),
      ArrowDown: () => this.move(1, 0),
      ArrowLeft: () => this.move(0, -1),
      ArrowRight: () => this.move(0, 1),
      Home: () => this.move(0, -Infinity),
      End: () => this.move(0, Infinity),
    });
    this.svg.on('mousemove', () => {
      const [x, y] = d3.mouse(this.svg.node());
      this.point(Math.round(this.y.invert(y)), Math.round(this.x.invert(x)));
    });
    new ResizeObserver(() => this.draw()).observe(this.element.node());
  }

  /** @param {GridContent} content */
  show(content) {
    this.content = content;
    this.draw();
  }

  /**
   * @param {number} down
   * @param {number} right
   */
  move(down, right) {
    this.point(this.row + down, this.column + right);
    scrollToShow(this.element.node(), this.y(this.row - 0.5) - gridTop, this.y(this.row + 0.5));
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  point(row, column) {
    if (!this.content || !this.content.rowNames.length) return;
    this.row = clamp(row, 0, this.content.rowNames.length - 1);
    this.column = clamp(column, 0, this.content.columnNames.length - 1);
    this.place(this.svg.selectAll('.cursor').data([{row: this.row, column: this.column}])
        .join('rect').attr('class', 'cursor'));
    showDetails(this.content.describe(this.row, this.column));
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

  draw() {
    const {clientWidth, clientHeight} = this.element.node();
    if (!this.content || !clientWidth) return;
    const {rowNames, columnNames, value, format} = this.content;
    const longest = (/** @type {string[]} */ names) =>
      characterWidth * Math.min(d3.max(names, name => name.length) || 0, maxRowName);
    const left = Math.round(longest([...rowNames, this.axes.rows])) + 16;
    let width = clamp((clientWidth - left - 30) / columnNames.length, 2, 110);
    let height = 22;
    if (this.axes.isSquare)
      width = height = clamp((clientHeight - gridTop - 8) / rowNames.length, 3, width);
    const x = this.x = d3.scaleLinear([-0.5, 0.5], [left, left + width]);
    const y = this.y = d3.scaleLinear([-0.5, 0.5], [gridTop, gridTop + height]);
    const svg = this.svg.text('').attr('width', x(columnNames.length - 0.5) + 24)
        .attr('height', y(rowNames.length - 0.5) + 2);

    svg.append('text').attr('class', 'title').attr('x', left).attr('y', 14).text(this.axes.columns);
    svg.append('text').attr('class', 'title').attr('x', left - 6).attr('y', gridTop - 6)
        .attr('text-anchor', 'end').text(this.axes.rows);
    svg.append('g').attr('transform', `translate(0, ${gridTop})`).call(d3.axisTop(x).tickSize(0)
        .tickValues(d3.range(0, columnNames.length, stride(longest(columnNames) + 12, width)))
        .tickPadding(6).tickFormat(column => columnNames[column]));
    svg.append('g').attr('transform', `translate(${left}, 0)`).call(d3.axisLeft(y).tickSize(0)
        .tickValues(d3.range(0, rowNames.length, stride(18, height))).tickPadding(6)
        .tickFormat(row => elide(rowNames[row], maxRowName)));
    svg.append('rect').attr('class', 'ground').attr('x', left).attr('y', gridTop)
        .attr('width', width * columnNames.length).attr('height', height * rowNames.length);

    const cells = rowNames.flatMap((_, row) => columnNames.map(
        (_, column) => ({row, column, value: value(row, column)}))).filter(cell => cell.value);
    const most = d3.max(cells, cell => Math.abs(cell.value)) || 0;
    const diverges = cells.some(cell => cell.value < 0);
    // Where there are no negative values, the least must still differ from none.
    const opacity = d3.scaleLinear([0, most], [diverges ? 0 : height < 10 ? 0.3 : 0.12, 1]);
    this.place(svg.append('g').selectAll('rect').data(cells).join('rect'))
        .attr('class', cell => cell.value > 0 ? 'cell high' : 'cell low')
        .attr('fill-opacity', cell => opacity(Math.abs(cell.value)));
    if (width >= 50) {
      svg.append('g').selectAll('text').data(cells).join('text').attr('class', 'value')
          .attr('x', cell => x(cell.column)).attr('y', cell => y(cell.row))
          .text(cell => format(cell.value));
    }

    this.legend.text('').append('span').text(format(diverges ? -most : 0));
    this.legend.append('span').attr('class', diverges ? 'colours diverging' : 'colours');
    this.legend.append('span').text(format(most));
  }
}
