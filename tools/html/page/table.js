'use strict';

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} hint
 * @property {(row: number) => string} text
 * @property {Figure | ((row: number) => string)} key Numbers first sort down, and text up.
 * @property {Figure} [bar] From -1 to 1.
 * @property {(row: number) => string} [tone] A class.
 * @property {(row: number) => string} [reason] For its tone.
 */

/**
 * @typedef {object} Sheet Rows, and how to show them.
 * @property {Rows} rows
 * @property {Column[]} columns
 * @property {Column} order
 * @property {(row: number) => Details} describe
 * @property {Figure} heat How much a row itself, without its callees, deserves a look.
 * @property {string} heatTitle
 * @property {(row: number) => string} heatText
 */

/**
 * @typedef {object} TableOptions
 * @property {string} title
 * @property {Sheet} sheet
 * @property {(row: number) => boolean} startsOpen
 * @property {(row: number) => void} onSelect
 * @property {(row: number) => void} onEnter
 * @property {(sort: string) => void} onSort A column's title, after `-` if it is reversed.
 */

// Pixels.
const tableRowHeight = 24;
const cellPadding = 18;
const minNameWidth = 240;
const nameWidthBeforeSource = 440;
const nameOrnaments = 50;
const [minIndent, maxIndent, minIndentRoom] = [4, 14, 60];

const collator = new Intl.Collator(undefined, {numeric: true});

/** A sortable tree or list. Only the rows in sight are in the document. */
class Table {
  /**
   * @param {d3.Selection} parent
   * @param {TableOptions} options
   */
  constructor(parent, options) {
    const {title, sheet, startsOpen} = this.options = options;
    const rows = this.rows = sheet.rows;
    this.id = title.replace(/ /g, '-');
    /** @type {string | null} */
    this.sort = null;
    this.order = sheet.order;
    this.isReversed = false;
    this.isTree = rows.depth.some(depth => depth > 1);
    this.unfiltered = Uint8Array.from(rows.depth, (_, row) => Number(startsOpen(row)));
    this.open = this.unfiltered;
    /** @type {boolean[] | null} */
    this.matches = null;
    /** @type {(row: number) => boolean} */
    this.isListed = () => true;
    /** @type {number[]} */
    this.listed = [];
    this.selected = 0;
    /** @type {Column[]} */
    this.columns = [
      {title, hint: 'Sort by name', text: () => '', key: row => rows.label(row).name},
      ...sheet.columns,
      {title: 'Source', hint: 'Where the function is defined', tone: () => 'source',
        text: row => (rows.label(row).location || '').replace(/.*\//, ''),
        key: row => rows.label(row).location || ''},
    ];
    /** They grow to hold whatever comes into sight. */
    this.widths = this.columns.map(() => 0);

    this.element = parent.append('div').attr('class', 'table').attr('tabindex', 0)
        .attr('role', 'treegrid').attr('aria-label', title).on('scroll', () => this.draw());
    this.headings = this.element.append('div').attr('class', 'row head').attr('role', 'row')
        .selectAll('div').data(this.columns).join('div').attr('role', 'columnheader');
    this.headings.append('button').attr('type', 'button').attr('title', column => column.hint)
        .text(column => column.title).on('click', column => options.onSort(
            (column === this.order && !this.isReversed ? '-' : '') + column.title));
    this.body = this.element.append('div').attr('class', 'body').attr('role', 'rowgroup');
    this.bindKeys();
    new ResizeObserver(() => this.reveal()).observe(this.element.node());
  }

  bindKeys() {
    const node = this.element.node();
    const page = () => Math.floor(node.clientHeight / tableRowHeight) - 1;
    onKeys(node, {
      ArrowDown: () => this.move(1),
      ArrowUp: () => this.move(-1),
      PageDown: () => this.move(page()),
      PageUp: () => this.move(-page()),
      End: () => this.move(Infinity),
      Home: () => this.move(-Infinity),
      ArrowRight: () => this.isOpen(this.selected) ? this.move(1) : this.toggle(this.selected),
      ArrowLeft: () => this.isOpen(this.selected) ? this.toggle(this.selected) :
        this.options.onSelect(this.rows.parent(this.selected) || this.selected),
      Enter: () => this.selected && this.options.onEnter(this.selected),
    });
  }

  /** @param {number} row */
  isOpen(row) {
    return Boolean(this.open[row] && this.rows.firstChild[row]);
  }

  /** @param {number} row */
  toggle(row) {
    this.open[row] ^= 1;
    this.relist();
  }

  /** @param {boolean} isOpen */
  openAll(isOpen) {
    this.open.fill(Number(isOpen));
    this.relist();
    this.reveal();
  }

  /** A row that closes over the selection takes its place. */
  relist() {
    this.list();
    this.draw();
    const closed = this.rows.ancestors(this.selected).find(row => row && !this.open[row]);
    if (closed) this.options.onSelect(closed);
  }

  /**
   * Opens the way to the selected row and brings it into sight.
   * @param {number} selected
   * @param {boolean[] | null} matches
   * @param {string} sort
   */
  show(selected, matches, sort) {
    const isResorted = this.sort !== null && sort !== this.sort;
    const isStale = sort !== this.sort || matches !== this.matches;
    const isMoved = selected !== this.selected;
    this.sort = sort;
    this.order = this.columns.find(({title}) => title === sort.replace(/^-/, '')) ||
      this.options.sheet.order;
    this.isReversed = sort.startsWith('-');
    this.selected = selected;
    if (matches !== this.matches) this.search(matches);
    for (const ancestor of this.rows.ancestors(selected)) this.open[ancestor] = 1;
    if (isStale || matches || !this.listed.includes(selected)) this.list();
    if (isResorted && !isMoved && !this.isTree) {
      this.element.node().scrollTop = 0; // Whoever sorts a list wants to see what comes first.
      this.draw();
    } else {
      this.reveal();
    }
  }

  /**
   * Lists only the matches, what leads to them, and what the reader opens below them.
   * @param {boolean[] | null} matches
   */
  search(matches) {
    const {rows} = this;
    this.matches = matches;
    this.open = this.unfiltered;
    this.isListed = () => true;
    if (!matches) return;
    const above = rows.above(matches);
    this.open = above.slice();
    this.isListed = row => Boolean(above[row] || matches[rows.labelIndex(row)] ||
        (rows.parent(row) && !above[rows.parent(row)]));
  }

  /** @param {number} step */
  move(step) {
    const place = clamp(this.listed.indexOf(this.selected) + step, 0, this.listed.length - 1);
    if (this.listed.length) this.options.onSelect(this.listed[place]);
  }

  reveal() {
    const place = this.listed.indexOf(this.selected);
    if (place >= 0)
      scrollToShow(this.element.node(), place * tableRowHeight, (place + 2) * tableRowHeight);
    this.draw();
  }

  list() {
    const {key} = this.order;
    const isText = typeof key(0) === 'string';
    const direction = this.isReversed ? -1 : 1;
    /** @type {(a: number, b: number) => number} */
    const compare = isText ? (a, b) => collator.compare(String(key(a)), String(key(b))) :
      (a, b) => Number(key(b)) - Number(key(a));
    const selection = new Set([...this.rows.ancestors(this.selected), this.selected]);
    this.listed = [];
    for (const pending = [0]; pending.length;) {
      const row = pending.pop() || 0;
      if (row) this.listed.push(row);
      if (row && !this.open[row]) continue;
      const children =
          this.rows.children(row).filter(one => this.isListed(one) || selection.has(one));
      for (const child of children.sort((a, b) => direction * compare(a, b)).reverse())
        pending.push(child);
    }
    const sense = isText === this.isReversed ? 'descending' : 'ascending';
    this.headings.attr('aria-sort', column => column === this.order ? sense : null);
    this.element.attr('aria-rowcount', this.listed.length + 1);
    this.body.style('height', `${this.listed.length * tableRowHeight}px`);
  }

  draw() {
    const {rows, matches} = this;
    const {scrollTop, clientHeight} = this.element.node();
    const first = Math.floor(scrollTop / tableRowHeight);
    const inSight = this.listed.slice(first, first + Math.ceil(clientHeight / tableRowHeight) + 1);
    const lines = this.body.selectAll('.row').data(inSight, row => row).join('div')
        .attr('class', 'row').attr('role', 'row').attr('id', row => `${this.id}-${row}`)
        .attr('aria-rowindex', (_, index) => first + index + 2)
        .attr('aria-level', row => rows.depth[row])
        .attr('aria-expanded', row => rows.firstChild[row] ? this.isOpen(row) : null)
        .attr('aria-selected', row => row === this.selected)
        .classed('match', row => Boolean(matches && matches[rows.labelIndex(row)]))
        .style('top', (_, index) => `${(first + index) * tableRowHeight}px`)
        .on('click', this.options.onSelect).on('dblclick', this.options.onEnter);
    this.element.attr('aria-activedescendant',
        inSight.includes(this.selected) ? `${this.id}-${this.selected}` : null);
    const indentOf = this.chooseIndents(inSight, this.fitColumns(inSight));
    lines.nodes().forEach((line, index) => {
      if (!line.firstChild) this.fill(d3.select(line), inSight[index]);
      d3.select(line).style('--indent', `${indentOf(inSight[index])}px`);
    });
  }

  /**
   * Figures are never cut. Names get what is left, before the source does. Returns their width.
   * @param {number[]} inSight
   */
  fitColumns(inSight) {
    this.widths = this.columns.map((column, index) => Math.max(this.widths[index],
        textWidth(column.title + (column === this.order ? ' ↓' : ''), '600 12px'),
        ...inSight.map(row => textWidth(column.text(row), '13px'))));
    const widths = this.widths.slice(1).map(width => width + cellPadding);
    const left = () => this.element.node().clientWidth - d3.sum(widths, width => width);
    const lacksSource = left() < nameWidthBeforeSource;
    if (lacksSource) widths.pop();
    const nameWidth = Math.max(left(), minNameWidth);
    this.element.classed('sourceless', lacksSource)
        .style('--columns', [nameWidth, ...widths].map(width => `${width}px`).join(' '));
    return nameWidth;
  }

  /**
   * Indentation would push deep names out of sight, so it shrinks, and outer levels lose theirs.
   * @param {number[]} inSight
   * @param {number} nameWidth
   * @returns {Figure}
   */
  chooseIndents(inSight, nameWidth) {
    const {rows} = this;
    const depths = inSight.map(row => rows.depth[row]);
    const [outer, inner] = [Math.min(...depths), Math.max(...depths)];
    const longest = d3.max(inSight, row => textWidth(briefName(rows.label(row).name), '700 13px'));
    const room = Math.max(nameWidth - nameOrnaments - (longest || 0), minIndentRoom);
    const step = clamp(Math.floor(room / (inner - outer)), minIndent, maxIndent);
    const first = Math.max(1, inner - Math.floor(room / step));
    return row => step * Math.max(0, rows.depth[row] - first);
  }

  /**
   * @param {d3.Selection} line
   * @param {number} row
   */
  fill(line, row) {
    const label = this.rows.label(row);
    const cell = line.append('div').attr('role', 'gridcell').attr('title', label.name);
    if (this.isTree) {
      cell.append('span').attr('class', 'twisty').on('dblclick', () => d3.event.stopPropagation())
          .on('click', () => this.toggle(row));
    }
    cell.append('span').attr('class', `swatch ${kindNames[label.kind]}`);
    cell.append('span').attr('class', 'name').selectAll('span').data(splitName(label.name))
        .join('span').text(part => part);
    for (const {text, bar, tone, reason} of this.columns.slice(1)) {
      line.append('div').attr('role', 'gridcell').attr('class', tone ? tone(row) : null)
          .attr('title', reason && reason(row) || null)
          .style('--bar', bar ? `${100 * Math.min(Math.abs(bar(row)), 1)}%` : null).text(text(row));
    }
  }
}

/**
 * The outer scopes, the class and the function. They give way in this order.
 * @param {string} name
 */
function splitName(name) {
  const tails = nameTails(name);
  const [[withClass], [own]] = [tails.slice(-2), tails.slice(-1)];
  const without = (/** @type {string} */ text, /** @type {string} */ tail) =>
    text.slice(0, text.length - tail.length);
  return [without(name, withClass), without(withClass, own), own];
}
