'use strict';

// The callers and callees of one function, summed over its paths.

/** As many as `tickwood report --callers` shows. */
const callerLevels = 3;

/** A tree whose rows are sums of call paths. */
class PathSums {
  /**
   * @param {Rows} paths
   * @param {number} label Of row 0.
   */
  constructor(paths, label) {
    this.paths = paths;
    this.parents = [0];
    this.labels = [label];
    /** @type {Map<string, number>} */
    this.places = new Map();
    /** @type {[string, number[]][]} */
    this.sums = Object.keys(paths.columns)
        .filter(name => /^(total|self|calls)[AB]?(Estimated|Error|Changed)?$/.test(name))
        .map(name => [name, [0]]);
  }

  /**
   * @param {number} parent
   * @param {number} label
   */
  child(parent, label) {
    const key = `${parent} ${label}`;
    if (!this.places.has(key)) {
      this.places.set(key, this.labels.length);
      this.parents.push(parent);
      this.labels.push(label);
      for (const [, values] of this.sums) values.push(0);
    }
    return this.places.get(key) || 0;
  }

  /**
   * @param {number} row
   * @param {number} path
   * @param {boolean} isOutermost Otherwise its total is part of another's that is added.
   */
  add(row, path, isOutermost) {
    for (const [name, values] of this.sums) {
      const value = isOutermost || !name.startsWith('total') ? this.paths.figure(name)(path) : 0;
      values[row] = name.endsWith('Error') ? Math.hypot(values[row], value) : values[row] + value;
    }
  }

  /** @returns {Columns} */
  columns() {
    return {parent: this.parents, label: this.labels, ...Object.fromEntries(this.sums)};
  }
}

/**
 * Row 0 of each is the function itself.
 * @param {Rows} paths
 * @param {number} label
 */
function neighboursOf(paths, label) {
  const isOwn = (/** @type {number} */ path) => path > 0 && paths.labelIndex(path) === label;
  const outermost = paths.outermost(path => Number(isOwn(path)));
  const outermostCall =
      paths.outermost(path => isOwn(paths.parent(path)) ? paths.labelIndex(path) : 0);
  const [callers, callees] = [new PathSums(paths, label), new PathSums(paths, label)];
  for (const path of d3.range(paths.size).filter(isOwn)) {
    const isOutermost = Boolean(outermost[path]);
    for (const sums of [callers, callees]) sums.add(0, path, isOutermost);
    let row = 0;
    for (let frame = paths.parent(path), level = 0; frame && level < callerLevels; ++level) {
      row = callers.child(row, paths.labelIndex(frame));
      callers.add(row, path, isOutermost);
      frame = paths.parent(frame);
    }
    for (const callee of paths.children(path))
      callees.add(callees.child(0, paths.labelIndex(callee)), callee, outermostCall[callee] > 0);
  }
  return {callers: callers.columns(), callees: callees.columns()};
}
