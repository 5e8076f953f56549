'use strict';

// Which figures the page of one profile shows.

/** @typedef {Omit<Column, 'key'> & {key: Figure, detail: Column['text']}} FigureColumn */

const unevenRatio = 1.2;
const unevenShare = 0.01;

/** Counters by their names in the data. Those with a hint also get a column. */
const counters = [
  {name: 'off_cpu', title: 'Off CPU', format: formatTime,
    hint: 'The part of self time in which the thread did not run'},
  {name: 'preempted', title: 'Waiting for a core', format: formatTime},
  {name: 'wait', title: 'Waiting for others', format: formatTime},
  {name: 'caused_wait', title: 'Caused wait', format: formatTime,
    hint: 'The time that other ranks or threads stood idle because of its own work'},
  {name: 'gpu_time', title: 'GPU', format: formatTime,
    hint: 'The device time of the kernels and copies that it launched, with callees'},
  {name: 'copied_bytes', title: 'Copied to and from devices', format: formatBytes},
  {name: 'flops', title: 'Flops', hint: 'Floating-point operations, with callees'},
  {name: 'loaded_bytes', title: 'Loaded', format: formatBytes},
  {name: 'stored_bytes', title: 'Stored', format: formatBytes},
  {name: 'messages', title: 'Messages', hint: 'Point-to-point sends, with callees'},
  {name: 'bytes', title: 'Sent', format: formatBytes,
    hint: 'Bytes of point-to-point sends, with callees'},
  {name: 'received_messages', title: 'Receives'},
  {name: 'received_bytes', title: 'Received', format: formatBytes},
  {name: 'reductions', title: 'Reductions'},
  {name: 'collective_bytes', title: 'In collectives', format: formatBytes},
  {name: 'one_sided_calls', title: 'One-sided calls'},
  {name: 'one_sided_bytes', title: 'One-sided', format: formatBytes},
  {name: 'file_bytes', title: 'File I/O', format: formatBytes},
  {name: 'allocations', title: 'Allocations'},
  {name: 'allocated_bytes', title: 'Allocated', format: formatBytes,
    hint: 'Heap bytes allocated, with callees'},
  {name: 'heap_peak', title: 'Heap peak', format: formatBytes},
];

/**
 * A time, marked where it is an estimate.
 * @param {Rows} rows
 * @param {string} name
 * @param {string} title
 * @param {string} hint
 * @returns {FigureColumn}
 */
function timeColumn(rows, name, title, hint) {
  const [key, isEstimated, error] = ['', 'Estimated', 'Error'].map(end => rows.figure(name + end));
  const text = (/** @type {number} */ row) => (isEstimated(row) ? '~' : '') + formatTime(key(row));
  return {title, hint: `${hint}. ~ marks an estimate from sampling`, key, text,
    detail: row => text(row) + (error(row) ? ` ± ${formatTime(error(row))}` : '')};
}

/**
 * A count of calls, marked where some files folded the function into its callers.
 * @param {Rows} rows
 * @param {string} name
 * @param {string} title
 * @returns {FigureColumn}
 */
function callsColumn(rows, name, title) {
  const key = rows.figure(name);
  const mark = (/** @type {number} */ row) => rows.label(row).partial ? '>' : '';
  return {title, hint: 'Summed over ranks and threads. > marks a partial count', key,
    text: row => key(row) ? mark(row) + formatCount(key(row)) : '',
    detail: row => !rows.labelIndex(row) ? '' : key(row) ? mark(row) + formatExact(key(row)) :
      rows.label(row).folded ? 'not counted, since it was folded' : '0'};
}

/**
 * @param {PageData} data
 * @param {Columns} table
 * @param {'total' | 'self'} leading The time that orders the rows, and that `min` and `max` are of.
 * @returns {Sheet}
 */
function profileSheet(data, table, leading) {
  const rows = new Rows(table, data.labels);
  const [min, max, minRank, maxRank] =
      ['min', 'max', 'minRank', 'maxRank'].map(name => rows.figure(name));
  const [shortest, longest, open] = ['shortest', 'longest', 'open'].map(name => rows.figure(name));
  const total = timeColumn(rows, 'total', 'Total', 'Time with callees');
  const self = timeColumn(rows, 'self', 'Self', 'Time without callees');
  const calls = callsColumn(rows, 'calls', 'Calls');
  const [first, second] = leading === 'total' ? [total, self] : [self, total];
  const share = (/** @type {number} */ row) => ratio(first.key(row), total.key(0));
  const imbalance = (/** @type {number} */ row) => ratio(max(row), first.key(row));
  const unevenness = (/** @type {number} */ row) =>
    imbalance(row) > unevenRatio && share(row) > unevenShare ?
      `rank ${maxRank(row)} takes ${imbalance(row).toFixed(2)} times the mean; red is above ` +
      `${unevenRatio}, in rows with over ${formatShare(unevenShare)} of the time` : '';
  const whole = rows.labelIndex(0) ? `that of ${rows.label(0).name}` : 'the whole';

  /** @type {Column[]} */
  const columns = data.timed ? [first, {title: 'Share', hint: `${first.title} time, of ${whole}`,
    key: share, bar: share, text: row => formatShare(share(row))}, second, calls] : [calls];
  if (table.max) {
    columns.push({title: 'Max/mean', hint: `${first.title} time on the slowest rank, over the mean`,
      key: imbalance, text: row => imbalance(row) ? imbalance(row).toFixed(2) : '',
      tone: row => unevenness(row) && 'worse', reason: unevenness});
  }
  const [flops, loaded, stored] =
      ['flops', 'loaded_bytes', 'stored_bytes'].map(name => rows.figure(name));
  const rates = (/** @type {number} */ row) => {
    const bytes = loaded(row) + stored(row);
    const time = total.key(row) * (data.ranks || 1);
    return !bytes || !time ? '' : `${formatRatio(flops(row) / time)} Gflop/s, ` +
      `${formatRatio(bytes / time)} GB/s, ${formatRatio(flops(row) / bytes)} flops a byte`;
  };
  const counts = counters.filter(({name}) => table[name]).map(counter => {
    const {name, title, hint = '', format = formatCount} = counter;
    const key = rows.figure(name);
    return {title, hint, key,
      text: (/** @type {number} */ row) => key(row) ? format(key(row)) : ''};
  });
  columns.push(...counts.filter(count => count.hint));

  /** @type {Sheet['describe']} */
  const describe = row => ({label: rows.label(row), facts: [
    ...(data.timed ? [total, self] : []).map(time => [time.title,
      `${time.detail(row)} (${formatShare(ratio(time.key(row), total.key(0)))})`]),
    ['Calls', calls.detail(row)],
    ['Timed calls took',
      longest(row) ? `${formatTime(shortest(row))} to ${formatTime(longest(row))}` : ''],
    [`${first.title} by rank`, !max(row) ? '' :
      `${formatTime(min(row))} (rank ${minRank(row)}) to ` +
      `${formatTime(max(row))} (rank ${maxRank(row)})`],
    ['Uneven', unevenness(row)],
    ['Threads still here', open(row) ? formatExact(open(row)) : ''],
    ...counts.map(count => [count.title, count.text(row)]),
    ['A thread runs at', rates(row)],
  ]});
  return {rows, columns, order: columns[0], describe, ...data.timed ?
    {heat: self.key, heatTitle: 'Most self time',
      heatText: row => formatShare(ratio(self.key(row), total.key(0)))} :
    {heat: calls.key, heatTitle: 'Most calls', heatText: calls.text}};
}

/**
 * @param {PageData} data
 * @param {Sheet} sheet
 * @returns {Flame}
 */
function profileFlame(data, {rows, order}) {
  const isEstimated = rows.figure('totalEstimated');
  const allCalls = rows.figure('allCalls');
  const kinds = new Set((data.functions.label || []).map(index => data.labels[index].kind));
  const legend = [['function', 'Function'], ['mpi', 'MPI'], ['openmp', 'OpenMP'],
    ['region', 'Region'], ['stage', 'Stage'], ['io', 'File I/O'], ['wait', 'OpenMP wait'],
    ['kernel', 'Kernel'], ['cuda', 'CUDA']]
      .filter(([name]) => kinds.has(kindNames.indexOf(name)));
  if (data.paths.totalEstimated) legend.push(['placeholder estimated', '~ Estimated by sampling']);
  return {
    measures: [data.timed ?
      {title: 'Time', weight: rows.figure('total'), own: 'self', format: formatTime,
        text: order.text} :
      {title: 'Calls', weight: allCalls, own: 'calls', format: formatCount,
        text: row => formatCount(allCalls(row))}],
    tone: row => kindNames[rows.label(row).kind] + (isEstimated(row) ? ' estimated' : ''),
    // Steps of the golden ratio keep neighbours apart.
    shade: row => rows.labelIndex(row) * 0.618034 % 1,
    legend,
  };
}
