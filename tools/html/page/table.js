'use strict';

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} hint
 * @property {(row: number) => string} text
 * @property {Figure | ((row: number) => string)} key Numbers first sort down, and text up.
 * @property {Figure} [bar] From -1 to 1.
 * @property {(row: number) => string} [tone] A class.
 * @property {string} [width]
 */

/**
 * @typedef {object} Sheet Rows, and how to show them.
 * @property {Rows} rows
 * @property {Column[]} columns
 * @property {Column} order
 * @property {(row: number) => Details} describe
 */

const tableRowHeight = 24;
const maxIndents = 20;
const collator = new Intl.Collator(undefined, {numeric: true});

/** A sortable tree or list. Only the rows in sight are in the document. */
class Table {
  /**
   * @param {d3.Selection} parent
   * @param {string} title
   * @param {Sheet} sheet
   * @param {(row: number) => boolean} startsOpen
   */
  constructor(parent, title, sheet, startsOpen) {
    const {rows} = sheet;
    this.rows = rows;
    this.describe = sheet.describe;
    this.id = title.replace(/ /g, '-');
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
    /** @type {(row: number) => void} */
    this.onSelect = () => {};
    /** @type {(row: number) => void} */
    this.onEnter = row => this.toggle(row);
    /** @type {Column[]} */
    this.columns = [
      {title, hint: 'Sort by name', text: () => '', key: row => rows.label(row).name,
        width: 'minmax(280px, 1fr)'},
      ...sheet.columns,
      {title: 'Source', hint: 'Where the function is defined', width: '170px', tone: () => 'source',
        text: row => (rows.label(row).location || '').replace(/.*\//, ''),
        key: row => rows.label(row).location || ''},
    ];

    this.element = parent.append('div').attr('class', 'table').attr('tabindex', 0)
        .attr('role', 'treegrid').attr('aria-label', title)
        .style('--columns', this.columns.map(column => column.width || '92px').join(' '))
        .on('scroll', () => this.draw())
        .on('mouseleave', () => showDetails(this.selected ? this.describe(this.selected) : null));
    this.headings = this.element.append('div').attr('class', 'row head').attr('role', 'row')
        .selectAll('div').data(this.columns).join('div').attr('role', 'columnheader');
    this.headings.append('button').attr('type', 'button').attr('title', column => column.hint)
        .text(column => column.title).on('click', column => this.sortBy(column));
    this.body = this.element.append('div').attr('class', 'body').attr('role', 'rowgroup');
    this.bindKeys();
    this.list();
    new ResizeObserver(() => this.draw()).observe(this.element.node());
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
        this.choose(this.rows.parent(this.selected) || this.selected),
      Enter: () => this.onEnter(this.selected),
    });
  }

  /** @param {number} row */
  isOpen(row) {
    return Boolean(this.open[row] && this.rows.firstChild[row]);
  }

  /** @param {number} row */
  toggle(row) {
    this.open[row] ^= 1;
    this.list();
  }

  /** @param {boolean} isOpen */
  openAll(isOpen) {
    this.open.fill(Number(isOpen));
    this.list();
  }

  /** @param {Column} column */
  sortBy(column) {
    this.isReversed = column === this.order && !this.isReversed;
    this.order = column;
    this.list();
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
    if (matches) {
      const above = rows.above(matches);
      this.open = above.slice();
      this.isListed = row => Boolean(above[row] || matches[rows.labelIndex(row)] ||
          (rows.parent(row) && !above[rows.parent(row)]));
    }
    this.list();
    this.element.node().scrollTop = 0;
    this.reveal(this.listed.findIndex(row => matches && matches[rows.labelIndex(row)]));
  }

  /** @param {number} step */
  move(step) {
    const place = clamp(this.listed.indexOf(this.selected) + step, 0, this.listed.length - 1);
    if (this.listed.length) this.choose(this.listed[place]);
  }

  /** @param {number} row */
  choose(row) {
    this.select(row);
    this.onSelect(row);
  }

  /**
   * Opens the way to a row and brings it into sight.
   * @param {number} row
   */
  select(row) {
    this.selected = row;
    const closed = this.rows.ancestors(row).filter(ancestor => ancestor && !this.open[ancestor]);
    for (const ancestor of closed) this.open[ancestor] = 1;
    if (closed.length) this.list();
    this.reveal(this.listed.indexOf(row));
    showDetails(this.describe(row));
  }

  /** @param {number} place In the list; negative for none. */
  reveal(place) {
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
    this.listed = [];
    for (const pending = [0]; pending.length;) {
      const row = pending.pop() || 0;
      if (row) this.listed.push(row);
      if (row && !this.open[row]) continue;
      const children = this.rows.children(row).filter(this.isListed);
      for (const child of children.sort((a, b) => direction * compare(a, b)).reverse())
        pending.push(child);
    }
    const sense = isText === this.isReversed ? 'descending' : 'ascending';
    this.headings.attr('aria-sort', column => column === this.order ? sense : null);
    this.element.attr('aria-rowcount', this.listed.length + 1);
    this.body.style('height', `${this.listed.length * tableRowHeight}px`);
    this.draw();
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
        .on('click', row => this.choose(row))
        .on('dblclick', row => this.onEnter(row))
        .on('mousemove', row => showDetails(this.describe(row)));
    this.element.attr('aria-activedescendant',
        inSight.includes(this.selected) ? `${this.id}-${this.selected}` : null);

    // Indentation would push deep names out of sight, so the outer levels give theirs up.
    const flattened = Math.max(1, (d3.max(inSight, row => rows.depth[row]) || 0) - maxIndents);
    lines.nodes().forEach((line, index) => {
      if (!line.firstChild) this.fill(d3.select(line), inSight[index]);
      d3.select(line).style('--indent', Math.max(0, rows.depth[inSight[index]] - flattened));
    });
  }

  /**
   * @param {d3.Selection} line
   * @param {number} row
   */
  fill(line, row) {
    const label = this.rows.label(row);
    const name = line.append('div').attr('role', 'gridcell');
    if (this.isTree) {
      name.append('span').attr('class', 'twisty').on('click', () => this.toggle(row))
          .on('dblclick', () => d3.event.stopPropagation());
    }
    name.append('span').attr('class', `swatch ${kindNames[label.kind]}`);
    name.append('span').attr('class', 'name').text(label.name);
    for (const {text, bar, tone} of this.columns.slice(1)) {
      line.append('div').attr('role', 'gridcell').attr('class', tone ? tone(row) : null)
          .style('--bar', bar ? `${100 * Math.min(Math.abs(bar(row)), 1)}%` : null).text(text(row));
    }
  }
}
