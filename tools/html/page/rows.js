'use strict';

/** @typedef {(row: number) => number} Figure */

/** The classes that colour a label, in the order of FunctionKind. */
const kindNames =
    ['function', 'mpi', 'openmp', 'placeholder', 'region', 'stage', 'io', 'wait', 'kernel', 'cuda'];

/**
 * @param {Columns} columns
 * @param {string} name
 * @returns {Figure}
 */
function figureOf(columns, name) {
  const values = columns[name];
  return values ? row => values[row] : () => 0;
}

/** A tree of labelled rows under row 0. It may be very deep, so nothing here recurses. */
class Rows {
  /**
   * @param {Columns} columns
   * @param {Label[]} labels
   */
  constructor(columns, labels) {
    this.columns = columns;
    this.labels = labels;
    this.size = columns.label ? columns.label.length : 1;
    this.parent = this.figure('parent');
    this.labelIndex = this.figure('label');
    this.depth = new Uint32Array(this.size);
    this.firstChild = new Uint32Array(this.size);
    this.nextSibling = new Uint32Array(this.size);
    for (let row = 1; row < this.size; ++row) this.depth[row] = this.depth[this.parent(row)] + 1;
    for (let row = this.size - 1; row > 0; --row) {
      this.nextSibling[row] = this.firstChild[this.parent(row)];
      this.firstChild[this.parent(row)] = row;
    }
  }

  /** @param {string} name */
  figure(name) {
    return figureOf(this.columns, name);
  }

  /** @param {number} row */
  label(row) {
    return this.labels[this.labelIndex(row)];
  }

  /** @param {number} row */
  children(row) {
    const children = [];
    for (let child = this.firstChild[row]; child; child = this.nextSibling[child])
      children.push(child);
    return children;
  }

  /**
   * From the root down to the row's parent.
   * @param {number} row
   */
  ancestors(row) {
    const ancestors = [];
    while (row > 0) ancestors.push(row = this.parent(row));
    return ancestors.reverse();
  }

  /**
   * @param {number} a
   * @param {number} b
   */
  commonAncestor(a, b) {
    while (a !== b) {
      if (a > b) a = this.parent(a);
      else b = this.parent(b);
    }
    return a;
  }

  /**
   * Marks a row and all below it.
   * @param {number} top
   */
  within(top) {
    const marks = new Uint8Array(this.size);
    marks[top] = 1;
    for (let row = top + 1; row < this.size; ++row) marks[row] = marks[this.parent(row)];
    return marks;
  }

  /**
   * Marks the rows that have no ancestor with their key. Summing over them counts recursion once.
   * @param {Figure} keyOf A label, or another number below their count.
   */
  outermost(keyOf) {
    const marks = new Uint8Array(this.size);
    const open = new Uint32Array(this.labels.length + 1);
    for (let row = this.firstChild[0]; row;) {
      marks[row] = Number(open[keyOf(row)]++ === 0);
      let next = this.firstChild[row];
      for (; row && !next; row = this.parent(row)) {
        --open[keyOf(row)];
        next = this.nextSibling[row];
      }
      row = next;
    }
    return marks;
  }

  /**
   * Marks the rows that have a matching row below them.
   * @param {boolean[]} matches By label.
   */
  above(matches) {
    const marks = new Uint8Array(this.size);
    for (let row = this.size - 1; row > 0; --row)
      if (marks[row] || matches[this.labelIndex(row)]) marks[this.parent(row)] = 1;
    return marks;
  }

  /**
   * The share of the whole that is in matching rows. Matches inside matches count once.
   * @param {boolean[]} matches By label.
   * @param {Figure} weight
   */
  shareOf(matches, weight) {
    const isMatch = (/** @type {number} */ row) => Number(matches[this.labelIndex(row)]);
    const outermost = this.outermost(isMatch);
    const sum = d3.sum(d3.range(this.size), row => outermost[row] * isMatch(row) * weight(row));
    return ratio(sum, weight(0));
  }
}
