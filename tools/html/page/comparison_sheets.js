'use strict';

// Which figures the page of a comparison shows.

/**
 * How a figure went from run A to run B.
 * @param {PageData} data
 * @param {Rows} rows
 * @param {'self' | 'total' | 'calls'} name
 */
function changeOf({noiseReasons = []}, rows, name) {
  const [before, after] = ['A', 'B'].map(run => rows.figure(name + run));
  const [changed, noise, noiseKind] =
      ['Changed', 'Noise', 'NoiseKind'].map(end => rows.figure(name + end));
  /** @type {Figure} */
  const gain = row => after(row) - before(row);
  /** @type {Figure} */
  const realGain = row => name === 'calls' || changed(row) ? gain(row) : 0;
  /** @param {number} row */
  const percent = row => gain(row) ? formatChange(before(row), after(row)) : '';
  /** @param {number} row */
  const reason = row => {
    if (name === 'calls' || !gain(row)) return '';
    const verdict = realGain(row) ? 'more than noise' : 'within noise';
    return noise(row) ? `${verdict} of ${formatTime(noise(row))}, ${noiseReasons[noiseKind(row)]}` :
      `${verdict} on ${realGain(row) ? 'some' : 'each'} of its call paths`;
  };
  const most = d3.max(d3.range(rows.size), row => Math.abs(realGain(row))) || 0;
  return {
    gain,
    realGain,
    reason,
    /** @type {Figure} */
    size: row => ratio(Math.abs(realGain(row)), most),
    /** @type {Figure} */
    growth: row => gain(row) / Math.max(before(row), 1),
    /** @param {number} row */
    text: row => signed(name === 'calls' ? formatCount : formatTime)(gain(row)),
    percent,
    /** @param {number} row */
    note: row => gain(row) ? [percent(row), reason(row)].filter(Boolean).join(', ') : 'same',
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
    const change = changeOf(data, rows, name);
    const [before, after] = ['A', 'B'].map(run => name === 'calls' ?
      callsColumn(rows, name + run, `${title} ${run}`) :
      timeColumn(rows, name + run, `${title} ${run}`, `${title} time in run ${run}`));
    const difference = {title: `${title} change`, hint: 'B minus A. Grey is within noise',
      key: change.gain, text: change.text, tone: change.tone, reason: change.reason,
      bar: change.size};
    return {title, change, before, after, difference};
  });
  const [first, second, calls] = figures;
  const percent = {title: '%', hint: 'The change, relative to A', key: first.change.growth,
    text: first.change.percent, tone: first.change.tone, reason: first.change.reason};
  const own = changeOf(data, rows, data.timed ? 'self' : 'calls');

  return {
    rows,
    columns: [first.difference, percent, first.before, first.after,
      ...(data.timed ? [second.difference, calls.before, calls.after] : [])],
    order: first.difference,
    heat: row => Math.abs(own.realGain(row)),
    heatTitle: `Largest changes in ${data.timed ? 'self time' : 'calls'}`,
    heatText: own.text,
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
  const change = changeOf(data, rows, data.timed ? 'total' : 'calls');
  return {
    measures: ['B', 'A'].map(run => ({
      title: `Widths of ${run}`,
      weight: rows.figure((data.timed ? 'total' : 'allCalls') + run),
      own: (data.timed ? 'self' : 'calls') + run,
      run,
      format: data.timed ? formatTime : formatCount,
      text: row => change.realGain(row) ? change.text(row) : '',
    })),
    tone: change.tone,
    shade: row => Math.min(Math.abs(change.growth(row)), 1),
    legend: data.timed ? [['worse', 'Slower'], ['better', 'Faster'], ['noise', 'Within noise']] :
      [['worse', 'More calls'], ['better', 'Fewer'], ['noise', 'Same']],
  };
}
