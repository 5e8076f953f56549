'use strict';

/** @typedef {{search: (matches: boolean[] | null) => void}} Searchable Matches are by label. */

/**
 * @typedef {object} Tab
 * @property {string} title
 * @property {(panel: d3.Selection) => Searchable[]} build Runs when the tab is first shown.
 */

/** Paths with less of the whole start closed. */
const openShare = 0.05;

/**
 * A flame graph above a tree table, which follow each other's selection.
 * @param {d3.Selection} panel
 * @param {Sheet} sheet
 * @param {Flame} flame
 */
function addCallPaths(panel, sheet, flame) {
  const graph = new FlameGraph(panel, sheet, flame);
  const bar = panel.append('div').attr('class', 'bar');
  const table = new Table(panel, 'Call path', sheet,
      row => flame.measures.some(({weight}) => weight(row) >= openShare * weight(0)));
  addOpeners(bar, table);
  graph.onSelect = row => table.select(row);
  table.onSelect = row => graph.select(row);
  table.onEnter = row => graph.zoom(row);
  return [graph, table];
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
 * @param {d3.Selection} panel
 * @param {Sheet} sheet
 */
function addStages(panel, sheet) {
  const bar = panel.append('div').attr('class', 'bar');
  const table = new Table(panel, 'Stage and function', sheet, () => sheet.rows.size < 30);
  addOpeners(bar, table);
  bar.append('span').attr('class', 'hint').text('No figure includes the stages nested in its own.');
  return [table];
}

function setUpTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const root = document.documentElement;
  const use = (/** @type {boolean} */ isDark) => {
    root.classList.toggle('dark', isDark);
    d3.select('#theme').text(isDark ? 'Light theme' : 'Dark theme');
  };
  use(system.matches);
  system.addEventListener('change', () => use(system.matches));
  d3.select('#theme').on('click', () => use(!root.classList.contains('dark')));
}

class Page {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    const sheetOf = data.comparison ? comparisonSheet : profileSheet;
    this.paths = sheetOf(data, data.paths, 'total');
    this.flame = (data.comparison ? comparisonFlame : profileFlame)(data, this.paths);
    /** @type {Searchable[]} */
    this.views = [];
    /** @type {boolean[] | null} */
    this.matches = null;

    const {stages, heat, matrix, labels} = data;
    /** @type {Tab[]} */
    const tabs = [
      {title: 'Call paths', build: panel => addCallPaths(panel, this.paths, this.flame)},
      {title: 'Functions', build: panel =>
        [new Table(panel, 'Function', sheetOf(data, data.functions, 'self'), () => false)]},
    ];
    if (stages) {
      const build = (/** @type {d3.Selection} */ panel) =>
        addStages(panel, profileSheet(data, stages, 'total'));
      tabs.push({title: 'Stages', build});
    }
    if (heat) tabs.push({title: 'Ranks', build: panel => addHeatMap(panel, heat, labels)});
    if (matrix) tabs.push({title: 'Messages', build: panel => addMessageMatrix(panel, matrix)});

    this.input = /** @type {HTMLInputElement} */ (d3.select('#search').node());
    this.input.addEventListener('input', () => this.search(this.input.value));
    document.addEventListener('keydown', event => {
      if (event.key !== '/' || event.target === this.input) return;
      event.preventDefault();
      this.input.focus();
      this.input.select();
    });
    this.addHeader();
    this.addTabs(tabs);
  }

  addHeader() {
    const {title, started, facts, findings, labels} = this.data;
    document.title = `${title} – Tickwood`;
    d3.select('h1').text(title).attr('title', title);
    if (started) d3.select('time').text(new Date(1000 * started).toLocaleString());
    d3.select('#facts').selectAll('li').data(facts.filter(fact => fact.text)).join('li')
        .text(fact => fact.text);
    for (const {before, label, after, warning} of findings) {
      const item = d3.select('#findings').append('li').classed('warning', warning);
      item.append('span').text(before);
      if (label) addButton(item, labels[label].name, () => this.search(labels[label].name));
      item.append('span').text(after);
    }
  }

  /** @param {Tab[]} tabs */
  addTabs(tabs) {
    const buttons = d3.select('#tabs').selectAll('button').data(tabs).join('button')
        .attr('type', 'button').attr('role', 'tab').text(tab => tab.title);
    const panels = d3.select('main').selectAll('section').data(tabs).join('section')
        .attr('role', 'tabpanel').attr('aria-label', tab => tab.title);
    const show = (/** @type {number} */ index) => {
      buttons.attr('aria-selected', tab => tab === tabs[index])
          .attr('tabindex', tab => tab === tabs[index] ? 0 : -1);
      const panel = panels.attr('hidden', tab => tab === tabs[index] ? null : '').nodes()[index];
      showDetails(null);
      if (panel.firstChild) return;
      for (const view of tabs[index].build(d3.select(panel))) {
        this.views.push(view);
        if (this.matches) view.search(this.matches);
      }
    };
    buttons.on('click', tab => show(tabs.indexOf(tab)));
    buttons.nodes().forEach((button, index, all) => {
      const step = (/** @type {number} */ by) => {
        const next = (index + by + all.length) % all.length;
        show(next);
        all[next].focus();
      };
      onKeys(button, {ArrowLeft: () => step(-1), ArrowRight: () => step(1)});
    });
    show(0);
  }

  /** @param {string} text */
  search(text) {
    if (this.input.value !== text) this.input.value = text;
    const wanted = text.trim().toLowerCase();
    const matches = this.matches = !wanted ? null :
      this.data.labels.map(({name}, index) => index > 0 && name.toLowerCase().includes(wanted));
    for (const view of this.views) view.search(matches);
    d3.select('#matches').text(matches ? this.describeMatches(matches) : '');
  }

  /** @param {boolean[]} matches */
  describeMatches(matches) {
    const count = (this.data.functions.label || []).filter(label => matches[label]).length;
    const share = this.paths.rows.shareOf(matches, this.flame.measures[0].weight);
    const whole = this.data.timed ? 'time' : 'calls';
    return count ? `${counted(count, 'function')}, ${formatShare(share)} of the ${whole}` :
      'No function matches';
  }
}

document.addEventListener('DOMContentLoaded', () => {
  setUpTheme();
  new Page(JSON.parse(d3.select('#data').node().textContent || ''));
});
