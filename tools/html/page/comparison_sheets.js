'use strict';

// Which figures the page of a comparison shows.

/**
 * How a figure went from run A to run B.
 * @param {Rows} rows
 * @param {'self' | 'total' | 'calls'} name
 */
function changeOf(rows, name) {
  const [before, after] = ['A', 'B'].map(run => rows.figure(name + run));
  const changed = rows.figure(`${name}Changed`);
  /** @type {Figure} */
  const gain = row => after(row) - before(row);
  /** @type {Figure} */
  const realGain = row => name === 'calls' || changed(row) ? gain(row) : 0;
  /** @param {number} row */
  const percent = row => !gain(row) ? '' : !before(row) ? 'new' : !after(row) ? 'gone' :
    signed(formatShare)(gain(row) / before(row));
  const most = d3.max(d3.range(rows.size), row => Math.abs(realGain(row))) || 0;
  return {
    realGain,
    /** @type {Figure} */
    size: row => ratio(Math.abs(realGain(row)), most),
    /** @type {Figure} */
    growth: row => realGain(row) && realGain(row) / Math.max(before(row), 1),
    /** @param {number} row */
    text: row => signed(name === 'calls' ? formatCount : formatTime)(gain(row)),
    percent,
    /** @param {number} row */
    note: row => gain(row) ? percent(row) + (realGain(row) ? '' : ', within noise') : 'same',
    /** @param {number} row */
    tone: row => realGain(row) > 0 ? 'worse' : realGain(row) < 0 ? 'better' : 'noise',
  };
}

/**
 * @param {PageData} data
 * @param {Columns} table
 * @param {'total' | 'self'} leading The time whose change orders the rows.
 * @returns {Sheet}
 */
function comparisonSheet(data, table, leading) {
  const rows = new Rows(table, data.labels);
  const titles = {total: 'Total', self: 'Self', calls: 'Calls'};
  const figures = (data.timed ?
    /** @type {const} */ ([leading, leading === 'self' ? 'total' : 'self', 'calls']) :
    /** @type {const} */ (['calls'])).map(name => {
    const title = titles[name];
    const change = changeOf(rows, name);
    const [before, after] = ['A', 'B'].map(run => name === 'calls' ?
      callsColumn(rows, name + run, `${title} ${run}`) :
      timeColumn(rows, name + run, `${title} ${run}`, `${title} time in run ${run}`));
    const difference = {title: `${title} change`, hint: 'B minus A. Grey is within noise',
      key: change.realGain, text: change.text, tone: change.tone, bar: change.size, width: '120px'};
    return {title, change, before, after, difference};
  });
  const [first, second, calls] = figures;
  const percent = {title: '%', hint: 'The change, relative to A', key: first.change.growth,
    text: first.change.percent, tone: first.change.tone};

  return {
    rows,
    columns: [first.difference, percent, first.before, first.after,
      ...(data.timed ? [second.difference, calls.before, calls.after] : [])],
    order: first.difference,
    describe: row => ({
      label: rows.label(row),
      facts: figures.map(({title, change, before, after}) => [title, before.detail(row) &&
        `${before.detail(row)} → ${after.detail(row)} (${change.note(row)})`]),
    }),
  };
}

/**
 * @param {PageData} data
 * @param {Sheet} sheet
 * @returns {Flame}
 */
function comparisonFlame(data, {rows}) {
  const change = changeOf(rows, data.timed ? 'total' : 'calls');
  return {
    measures: ['B', 'A'].map(run => ({
      title: `Widths of ${run}`,
      weight: rows.figure((data.timed ? 'total' : 'allCalls') + run),
      format: data.timed ? formatTime : formatCount,
      text: row => change.realGain(row) ? change.text(row) : '',
    })),
    tone: change.tone,
    shade: row => Math.min(Math.abs(change.growth(row)), 1),
    legend: data.timed ? [['worse', 'Slower'], ['better', 'Faster'], ['noise', 'Within noise']] :
      [['worse', 'More calls'], ['better', 'Fewer'], ['noise', 'Same']],
  };
}
