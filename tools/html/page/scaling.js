'use strict';

// The page of `tickwood scale`.

const plot = {width: 400, height: 230, left: 62, right: 16, top: 10, bottom: 40};
const plottedFunctions = 6;

/**
 * A figure against the number of workers, beside what perfect scaling would give.
 * @param {d3.Selection} parent
 * @param {ScalingData['scaling']} scaling
 * @param {{title: string, measured: number[], ideal: number[], format: Format,
 *     isLinear?: boolean}} content `isLinear` spaces the workers evenly, and not their doublings.
 */
function addPlot(parent, {runs, unit}, {title, measured, ideal, format, isLinear}) {
  const workers = runs.map(run => run.workers);
  const x = (isLinear ? d3.scaleLinear : d3.scaleLog)([workers[0], workers[workers.length - 1]],
      [plot.left, plot.width - plot.right]);
  const y = d3.scaleLinear([0, Math.max(...measured, ...ideal)],
      [plot.height - plot.bottom, plot.top]).nice();
  const figure = parent.append('figure');
  figure.append('figcaption').text(title);
  const svg = figure.append('svg').attr('width', plot.width).attr('height', plot.height)
      .attr('role', 'img').attr('aria-label', `${title} against ${unit}s`);

  let free = -Infinity;
  const ticks = workers.filter(count => {
    const half = textWidth(formatExact(count), '12px') / 2 + 3;
    const fits = x(count) - half >= free;
    if (fits) free = x(count) + half;
    return fits;
  });
  svg.append('g').attr('transform', `translate(0, ${y(0)})`)
      .call(d3.axisBottom(x).tickValues(ticks).tickFormat(formatExact));
  svg.append('g').attr('transform', `translate(${plot.left}, 0)`).call(d3.axisLeft(y).ticks(5)
      .tickSize(plot.left + plot.right - plot.width).tickPadding(8).tickFormat(format));
  svg.append('text').attr('x', (plot.left + plot.width) / 2).attr('y', plot.height - 4)
      .attr('text-anchor', 'middle').text(`${unit}s`);
  for (const [name, values] of Object.entries({ideal, measured})) {
    svg.append('polyline').attr('class', name)
        .attr('points', values.map((value, run) => `${x(workers[run])},${y(value)}`).join(' '));
  }
  svg.selectAll('circle').data(measured).join('circle').attr('class', 'measured').attr('r', 3.5)
      .attr('cx', (_, run) => x(workers[run])).attr('cy', value => y(value)).append('title')
      .text((value, run) => `${counted(workers[run], unit)}: ${format(value)}`);
}

/**
 * @param {d3.Selection} parent
 * @param {string[]} headings
 * @param {string[][]} rows
 */
function addPlainTable(parent, headings, rows) {
  const table = parent.append('table');
  [headings, ...rows].forEach((cells, index) => table.append('tr').selectAll('*').data(cells)
      .join(index ? 'td' : 'th').text(text => text));
}

/** @param {ScalingData} data */
function showScaling(data) {
  const {scaling} = data;
  const {runs, functions, unit, mode} = scaling;
  const formatSeconds = (/** @type {number} */ seconds) => formatTime(1e9 * seconds);
  const growth = runs.map(({workers}) => workers / runs[0].workers);
  const speedup = mode === 'weak' ? 'Scaled speed-up' : 'Speed-up';
  d3.select('body').classed('scaling', true);
  addHeading(data);
  addFindings(data, () => {});

  const main = d3.select('main');
  main.append('h2').text('The whole run');
  addHint(main, 'Dashed lines show perfect scaling.');
  const plots = main.append('div').attr('class', 'plots');
  addPlot(plots, scaling, {title: speedup, measured: runs.map(run => run.speedup), ideal: growth,
    format: d3.format(',.3~r'), isLinear: true});
  addPlot(plots, scaling, {title: 'Efficiency', measured: runs.map(run => run.efficiency),
    ideal: runs.map(() => 1), format: d3.format('.0%')});
  addPlot(plots, scaling, {title: 'Wall time', measured: runs.map(run => run.wall_time),
    ideal: runs.map(run => run.wall_time * run.efficiency), format: formatSeconds});
  addPlainTable(main, [`${unit}s`, 'wall time', speedup.toLowerCase(), 'efficiency', 'file'],
      runs.map(run => [formatExact(run.workers), formatSeconds(run.wall_time),
        run.speedup.toFixed(2), formatShare(run.efficiency), run.file]));

  const stopping = functions.filter(one => one.stops_at);
  if (!stopping.length) return;
  main.append('h2').text('Functions that stop scaling');
  addHint(main, 'Self time on the thread that spends longest in it. ' +
    'What is lost is its excess over perfect scaling, in the largest run.');
  addPlainTable(main,
      ['lost', 'stops at', ...runs.map(run => counted(run.workers, unit)), 'function'],
      stopping.map(one => [formatSeconds(one.lost), formatExact(one.stops_at || 0),
        ...one.self.map(formatSeconds), one.name]));
  const functionPlots = main.append('div').attr('class', 'plots');
  for (const {name, self, ideal} of stopping.slice(0, plottedFunctions))
    addPlot(functionPlots, scaling, {title: name, measured: self, ideal, format: formatSeconds});
}
