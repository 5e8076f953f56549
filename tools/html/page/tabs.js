'use strict';

// The tabs that show tables. Each is built when it is first shown, and returns its Render.

/** @typedef {() => Details} Render Shows the view that the address holds, for the foot to end. */

/** Paths with less of the whole start closed. */
const openShare = 0.05;

/**
 * A table whose order is kept in the address.
 * @param {Page} page
 * @param {d3.Selection} panel
 * @param {Omit<TableOptions, 'onSort'>} options
 */
function addTable(page, panel, options) {
  const key = `sort-${options.title.split(' ')[0].toLowerCase()}`;
  const table = new Table(panel,
      {...options, onSort: sort => page.address.change({[key]: sort}, true)});
  return {
    table,
    show: (/** @type {number} */ selected, matches = page.search.matches) =>
      table.show(selected, matches, page.address.get(key)),
  };
}

/**
 * @param {d3.Selection} bar
 * @param {Table} table
 */
function addOpeners(bar, table) {
  addButton(bar, 'Expand all', () => table.openAll(true));
  addButton(bar, 'Collapse all', () => table.openAll(false));
}

/**
 * @param {Page} page
 * @param {d3.Selection} panel
 * @returns {Render}
 */
function addCallPaths(page, panel) {
  const {paths: sheet, flame} = page;
  const graph = new FlameGraph(panel, page);
  const bar = addBar(panel);
  const {table, show} = addTable(page, panel, {
    title: 'Call path', sheet,
    startsOpen: row => flame.measures.some(({weight}) => weight(row) >= openShare * weight(0)),
    onSelect: row => page.select(row),
    onEnter: row => page.zoomTo(row, row),
  });
  addOpeners(bar, table);
  return () => {
    graph.show();
    show(page.path);
    return sheet.describe(page.path);
  };
}

/**
 * @param {Page} page
 * @param {d3.Selection} panel
 * @returns {Render}
 */
function addFunctions(page, panel) {
  const sheet = page.functions;
  addHint(addBar(panel), 'Enter or a double click shows the callers and callees.');
  const {show} = addTable(page, panel, {
    title: 'Function', sheet, startsOpen: () => false,
    onSelect: row => page.selectFunction(sheet.rows.labelIndex(row)),
    onEnter: row => page.showNeighbours(sheet.rows.labelIndex(row)),
  });
  return () => {
    show(page.functionRow);
    return sheet.describe(page.functionRow);
  };
}

/**
 * @param {Page} page
 * @param {d3.Selection} panel
 * @returns {Render}
 */
function addNeighbours(page, panel) {
  let label = -1;
  /** @type {ReturnType<typeof addTable>[]} */
  let tables = [];
  /** @type {{sheet: Sheet, row: number} | null} */
  let cursor = null;

  /** @type {(title: string, columns: Columns, meaning: string, none: string) => void} */
  const addSide = (title, columns, meaning, none) => {
    const sheet = page.sheetOf(columns, 'total');
    const {rows} = sheet;
    addHint(addBar(panel), rows.size > 1 ? meaning : none);
    if (rows.size === 1) return;
    tables.push(addTable(page, panel, {
      title, sheet, startsOpen: () => rows.size < 12,
      onSelect(row) {
        cursor = {sheet, row};
        page.render();
      },
      onEnter: row => page.showNeighbours(rows.labelIndex(row)),
    }));
  };

  return () => {
    if (label !== page.label) {
      label = page.label;
      tables = [];
      cursor = null;
      const {callers, callees} = neighboursOf(page.paths.rows, label);
      panel.text('').append('h2').text(label ? page.data.labels[label].name : 'Select a function');
      if (label) {
        addSide('Caller', callers, 'Its own figures, by the way it was reached. ' +
          'Enter or a double click goes to that function.', 'It has no measured caller.');
        addSide('Callee', callees, 'What it calls, over all of its paths.',
            'It has no measured callee.');
      }
    }
    for (const {table, show} of tables)
      show(cursor && cursor.sheet.rows === table.rows ? cursor.row : 0, null);
    return cursor ? cursor.sheet.describe(cursor.row) : page.functions.describe(page.functionRow);
  };
}

/**
 * @param {Page} page
 * @param {d3.Selection} panel
 * @param {Columns} stages
 * @returns {Render}
 */
function addStages(page, panel, stages) {
  const sheet = page.sheetOf(stages, 'total');
  const {rows, order} = sheet;
  const isFunction = (/** @type {number} */ row) => rows.depth[row] > 1;
  const bar = addBar(panel);
  const {table, show} = addTable(page, panel, {
    title: 'Stage and function', sheet, startsOpen: () => rows.size < 30,
    onSelect: row => page.address.change(
        {...isFunction(row) ? page.selecting(page.pathOf(rows.labelIndex(row))) : {}, stage: row},
        false),
    onEnter: row => isFunction(row) ? page.showNeighbours(rows.labelIndex(row)) : table.toggle(row),
  });
  addOpeners(bar, table);
  addHint(bar, 'No figure includes the stages nested in its own.');
  return () => {
    const own = d3.range(rows.size).filter(row => rows.labelIndex(row) === page.label);
    const heaviest = greatest(own, row => Number(order.key(row)));
    const row = page.address.index('stage', rows.size, heaviest);
    show(row);
    return sheet.describe(row);
  };
}
