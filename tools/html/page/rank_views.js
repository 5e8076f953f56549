'use strict';

/** @param {RankBin} bin */
function binTick([first]) {
  return `${first}`;
}

/** @param {RankBin} bin */
function binPhrase([first, last]) {
  return first === last ? `rank ${first}` : `ranks ${first}–${last}`;
}

/**
 * @param {Page} page
 * @param {d3.Selection} panel
 * @param {HeatData} heat
 * @returns {Render}
 */
function addHeatMap(page, panel, {bins, rows, cells}) {
  const {address, data: {labels}} = page;
  const [label, mean, isEstimated] =
      ['label', 'mean', 'estimated'].map(name => figureOf(rows, name));
  const [self, rank] = ['self', 'rank'].map(name => figureOf(cells, name));
  const all = d3.range((rows.label || []).length);
  let shown = all;

  const bar = addBar(panel);
  const showMode = addChoice(bar, address, 'heat', [
    {title: 'Difference from the mean', origin: mean, format: signed(formatTime)},
    {title: 'Self time', origin: () => 0, format: formatTime},
  ]);
  addHint(bar, `The ${counted(all.length, 'function')} with the most self time on any rank.` +
      (bins[0][0] < bins[0][1] ? ' A cell shows its rank that is furthest from the mean.' : ''));
  const grid = new Grid(panel, bar, {rows: 'Function', columns: 'Rank', fitsHeight: false},
      (row, column) =>
        address.change({...page.selecting(page.pathOf(label(shown[row]))), column}, false));

  /** @type {(row: number, column: number) => Details} */
  function describe(row, column) {
    const cell = row * bins.length + column;
    const mark = isEstimated(row) ? '~' : '';
    return {label: labels[label(row)], facts: [
      ['Rank', `${rank(cell)}`],
      ['Self', mark + formatTime(self(cell))],
      ['Mean of all ranks', mark + formatTime(mean(row))],
      ['Difference', signed(formatTime)(self(cell) - mean(row))],
    ]};
  }

  /** @type {{mode: unknown, matches: unknown, content: GridContent} | null} */
  let drawn = null;
  return () => {
    const {matches} = page.search;
    const mode = showMode();
    if (!drawn || drawn.mode !== mode || drawn.matches !== matches) {
      shown = all.filter(row => !matches || matches[label(row)]);
      drawn = {mode, matches, content: {
        rowNames: shown.map(row => labels[label(row)].name + (isEstimated(row) ? ' ~' : '')),
        columnNames: bins.map(binTick),
        value: (row, column) => self(shown[row] * bins.length + column) - mode.origin(shown[row]),
        format: mode.format,
        describe: (row, column) => describe(shown[row], column),
      }};
    }
    const {content} = drawn;
    const row = shown.findIndex(one => label(one) === page.label);
    const column = address.index('column', bins.length,
        row < 0 ? 0 : greatest(d3.range(bins.length), one => content.value(row, one)));
    grid.show(content, row, column);
    return row < 0 ? page.functions.describe(page.functionRow) : content.describe(row, column);
  };
}

/**
 * @param {Address} address
 * @param {d3.Selection} panel
 * @param {MatrixData} matrix
 * @returns {Render}
 */
function addMessageMatrix(address, panel, {bins, cells}) {
  const [bytes, messages] = ['bytes', 'messages'].map(name => figureOf(cells, name));

  /** @type {(from: number, to: number) => Details} */
  function describe(from, to) {
    const cell = from * bins.length + to;
    return {
      label: {name: `From ${binPhrase(bins[from])} to ${binPhrase(bins[to])}`, kind: 0},
      facts: [
        ['Messages', formatExact(messages(cell))],
        ['Bytes', formatBytes(bytes(cell))],
        ['Mean size', messages(cell) ? formatBytes(bytes(cell) / messages(cell)) : ''],
      ],
    };
  }

  /** @type {(title: string, figure: Figure, format: Format) => GridContent & {title: string}} */
  const modeOf = (title, figure, format) => ({
    title, format, describe, rowNames: bins.map(binTick), columnNames: bins.map(binTick),
    value: (from, to) => figure(from * bins.length + to),
  });
  const bar = addBar(panel);
  const showMode = addChoice(bar, address, 'matrix',
      [modeOf('Bytes', bytes, formatBytes), modeOf('Messages', messages, formatCount)]);
  addHint(bar, 'Point-to-point sends over the whole run.');
  const grid = new Grid(panel, bar, {rows: 'Sender', columns: 'Receiver', fitsHeight: true},
      (from, to) => address.change({from, to}, false));
  return () => {
    const [from, to] = ['from', 'to'].map(key => address.index(key, bins.length, 0));
    grid.show(showMode(), from, to);
    return describe(from, to);
  };
}
