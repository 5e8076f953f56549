'use strict';

// The selected function's self time, along its source.

/**
 * @param {d3.Selection} parent
 * @param {ListingRow[]} rows
 * @param {number} whole The time that shares are of.
 */
function addListing(parent, rows, whole) {
  const table = parent.append('table');
  table.append('tr').selectAll('th').data(['Self', 'Share', 'Line', 'Source']).join('th')
      .text(title => title);
  const own = d3.sum(rows, ({kind, self = 0}) => kind === 'line' || kind === 'rest' ? self : 0);
  let previous = 0;
  const lines = rows.map(({kind, text, line = 0, self = 0, error = 0}, index) => {
    const row = table.append('tr').attr('class', kind);
    const next = kind === 'loop' ? rows[index + 1].line || 0 : line;
    row.classed('after-gap', previous > 0 && next > previous + 1);
    previous = kind === 'file' || kind === 'loop' ? 0 : line || previous;
    row.append('td').text(self ? formatTime(self) : '')
        .attr('title', error ? `± ${formatTime(error)}` : null);
    row.append('td').text(self ? formatShare(ratio(self, whole)) : '')
        .style('--bar', `${100 * ratio(self, own)}%`);
    row.append('td').text(line ? `${line}` : '');
    row.append('td').text(text);
    return row.node();
  });
  const hottest = greatest(d3.range(rows.length), row => rows[row].line && rows[row].self || 0);
  if (hottest) lines[hottest].scrollIntoView({block: 'center'});
}

/**
 * @param {Page} page
 * @param {d3.Selection} panel
 * @param {Listing[]} listings
 * @returns {Render}
 */
function addSource(page, panel, listings) {
  let label = -1;
  return () => {
    if (label !== page.label) {
      label = page.label;
      const listing = listings.find(one => one.label === label);
      panel.text('').append('h2').text(label ? page.data.labels[label].name : 'Select a function');
      addHint(addBar(panel), listing ?
        'Its self time over all of its paths, estimated by sampling. ' +
          'A loop leaves out its inner loops.' :
        'It has too little self time for a listing.');
      if (listing) {
        addListing(panel.append('div').attr('class', 'listing').attr('tabindex', 0), listing.rows,
            page.paths.rows.figure('total')(0));
      }
    }
    return page.functions.describe(page.functionRow);
  };
}
