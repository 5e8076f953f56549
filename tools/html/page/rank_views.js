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
 * @param {d3.Selection} panel
 * @param {HeatData} heat
 * @param {Label[]} labels
 * @returns {Searchable[]}
 */
function addHeatMap(panel, {bins, rows, cells}, labels) {
  const [label, mean, isEstimated] =
      ['label', 'mean', 'estimated'].map(name => figureOf(rows, name));
  const [self, rank] = ['self', 'rank'].map(name => figureOf(cells, name));
  const modes = [
    {title: 'Difference from the mean', origin: mean, format: signed(formatTime)},
    {title: 'Self time', origin: () => 0, format: formatTime},
  ];
  const all = d3.range((rows.label || []).length);
  let shown = all;
  let mode = modes[0];

  const bar = panel.append('div').attr('class', 'bar');
  addChoice(bar, modes, chosen => {
    mode = chosen;
    update();
  });
  bar.append('span').attr('class', 'hint').text(
      `The ${counted(all.length, 'function')} with the most self time on any rank.` +
      (bins[0][0] < bins[0][1] ? ' A cell shows its rank that is furthest from the mean.' : ''));
  const grid = new Grid(panel, bar, {rows: 'Function', columns: 'Rank', isSquare: false});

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

  function update() {
    grid.show({
      rowNames: shown.map(row => (isEstimated(row) ? '~ ' : '') + labels[label(row)].name),
      columnNames: bins.map(binTick),
      value: (row, column) => self(shown[row] * bins.length + column) - mode.origin(shown[row]),
      format: mode.format,
      describe: (row, column) => describe(shown[row], column),
    });
  }

  update();
  return [{search(matches) {
    shown = all.filter(row => !matches || matches[label(row)]);
    update();
  }}];
}

/**
 * @param {d3.Selection} panel
 * @param {MatrixData} matrix
 * @returns {Searchable[]}
 */
function addMessageMatrix(panel, {bins, cells}) {
  const [bytes, messages] = ['bytes', 'messages'].map(name => figureOf(cells, name));
  const modes = [
    {title: 'Bytes', figure: bytes, format: formatBytes},
    {title: 'Messages', figure: messages, format: formatCount},
  ];
  const bar = panel.append('div').attr('class', 'bar');
  addChoice(bar, modes, show);
  bar.append('span').attr('class', 'hint').text('Point-to-point sends over the whole run.');
  const grid = new Grid(panel, bar, {rows: 'Sender', columns: 'Receiver', isSquare: true});

  /** @param {{figure: Figure, format: Format}} mode */
  function show({figure, format}) {
    grid.show({
      rowNames: bins.map(binTick),
      columnNames: bins.map(binTick),
      value: (from, to) => figure(from * bins.length + to),
      format,
      describe(from, to) {
        const cell = from * bins.length + to;
        return {
          label: {name: `From ${binPhrase(bins[from])} to ${binPhrase(bins[to])}`, kind: 0},
          facts: [
            ['Messages', formatExact(messages(cell))],
            ['Bytes', formatBytes(bytes(cell))],
            ['Mean size', messages(cell) ? formatBytes(bytes(cell) / messages(cell)) : ''],
          ],
        };
      },
    });
  }

  show(modes[0]);
  return [];
}
