'use strict';

/**
 * @typedef {object} Tab
 * @property {string} key In the address.
 * @property {string} title
 * @property {(panel: d3.Selection) => Render} build Runs when the tab is first shown.
 * @property {Render} [render]
 */

const hottestCount = 3;
/** Of the hottest function. The header leaves out cooler ones. */
const hottestShare = 0.01;

/**
 * The page of a profile or comparison. Every action changes the address, and the page is then
 * drawn from that. All tabs share one selection, a call path, and with it that path's function.
 */
class Page {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    this.paths = this.sheetOf(data.paths, 'total');
    this.functions = this.sheetOf(data.functions, 'self');
    this.flame = (data.comparison ? comparisonFlame : profileFlame)(data, this.paths);
    const {rows} = this.paths;
    const {weight} = this.flame.measures[0];
    this.hottestPath = greatest(d3.range(1, rows.size), this.paths.heat) ||
      greatest(d3.range(1, rows.size), rows.figure(this.flame.measures[0].own));
    /** By label. */
    this.heaviestPaths = new Uint32Array(data.labels.length);
    for (let path = 1; path < rows.size; ++path) {
      const known = this.heaviestPaths[rows.labelIndex(path)];
      if (!known || weight(path) > weight(known)) this.heaviestPaths[rows.labelIndex(path)] = path;
    }

    this.address = new Address(() => this.render());
    this.search = new Search(this);
    this.tabs = this.chooseTabs();
    this.addHeader();
    this.buttons = this.addTabButtons();
    this.panels = d3.select('main').selectAll('section').data(this.tabs).join('section')
        .attr('role', 'tabpanel').attr('aria-label', tab => tab.title);
    document.addEventListener('keydown', ({key, defaultPrevented}) => {
      if (key === 'Escape' && !defaultPrevented && this.showsPaths) this.zoomTo(0);
    });
    this.render();
  }

  /**
   * @param {Columns} columns
   * @param {'total' | 'self'} leading
   */
  sheetOf(columns, leading) {
    return (this.data.comparison ? comparisonSheet : profileSheet)(this.data, columns, leading);
  }

  chooseTabs() {
    const {listings, stages, heat, matrix} = this.data;
    /** @type {Tab[]} */
    const tabs = [
      {key: 'paths', title: 'Call paths', build: panel => addCallPaths(this, panel)},
      {key: 'functions', title: 'Functions', build: panel => addFunctions(this, panel)},
      {key: 'callers', title: 'Callers and callees', build: panel => addNeighbours(this, panel)},
    ];
    if (listings)
      tabs.push({key: 'source', title: 'Source', build: panel => addSource(this, panel, listings)});
    if (stages)
      tabs.push({key: 'stages', title: 'Stages', build: panel => addStages(this, panel, stages)});
    if (heat)
      tabs.push({key: 'ranks', title: 'Ranks', build: panel => addHeatMap(this, panel, heat)});
    if (matrix) {
      tabs.push({key: 'messages', title: 'Messages',
        build: panel => addMessageMatrix(this.address, panel, matrix)});
    }
    return tabs;
  }

  addHeader() {
    const {labels} = this.data;
    const addName = (/** @type {d3.Selection} */ item, /** @type {number} */ label) =>
      addButton(item, briefName(labels[label].name), () => this.selectFunction(label))
          .attr('title', labels[label].name);
    addHeading(this.data);
    const {rows, heat, heatTitle, heatText} = this.functions;
    const hottest = d3.range(1, rows.size).filter(heat).sort((a, b) => heat(b) - heat(a));
    const line = d3.select('#hottest').text(hottest.length ? `${heatTitle}:` : '');
    const isNotable = (/** @type {number} */ row) => heat(row) >= hottestShare * heat(hottest[0]);
    for (const row of hottest.slice(0, hottestCount).filter(isNotable)) {
      const item = line.append('span');
      addName(item, rows.labelIndex(row));
      item.append('span').text(` ${heatText(row)}`);
    }
    addFindings(this.data, addName);
  }

  addTabButtons() {
    const show = (/** @type {Tab} */ {key}) => this.address.change({tab: key}, true);
    const buttons = d3.select('#tabs').selectAll('button').data(this.tabs).join('button')
        .attr('type', 'button').attr('role', 'tab').text(tab => tab.title).on('click', show);
    buttons.nodes().forEach((button, index, all) => {
      const step = (/** @type {number} */ by) => {
        const next = (index + by + all.length) % all.length;
        show(this.tabs[next]);
        all[next].focus();
      };
      onKeys(button, {ArrowLeft: () => step(-1), ArrowRight: () => step(1)});
    });
    return buttons;
  }

  get tab() {
    return this.tabs.find(({key}) => key === this.address.get('tab')) || this.tabs[0];
  }

  get showsPaths() {
    return this.tab === this.tabs[0];
  }

  get measure() {
    return chosenOf(this.address, 'widths', this.flame.measures);
  }

  /** The selection. */
  get path() {
    return this.address.index('path', this.paths.rows.size, this.hottestPath);
  }

  get label() {
    return this.paths.rows.labelIndex(this.path);
  }

  get functionRow() {
    return Math.max(0, (this.data.functions.label || []).indexOf(this.label));
  }

  get zoom() {
    return this.zoomShowing(this.path);
  }

  /**
   * The zoom, widened if `path` is elsewhere in the tree.
   * @param {number} path
   */
  zoomShowing(path) {
    const {rows} = this.paths;
    let zoom = this.address.index('zoom', rows.size, 0);
    const fork = rows.commonAncestor(zoom, path);
    if (fork !== path) zoom = fork;
    while (zoom && !this.measure.weight(zoom)) zoom = rows.parent(zoom);
    return zoom;
  }

  /**
   * The selected path if it ends in this function, or else the heaviest that does.
   * @param {number} label
   */
  pathOf(label) {
    return label === this.label ? this.path : this.heaviestPaths[label];
  }

  /**
   * @param {number} path
   * @returns {Changes}
   */
  selecting(path) {
    return {path, zoom: this.zoomShowing(path) || null, stage: null};
  }

  /** @param {number} path */
  select(path) {
    this.address.change(this.selecting(path), false);
  }

  /** @param {number} label */
  selectFunction(label) {
    this.select(this.pathOf(label));
  }

  /** @param {number} label */
  showNeighbours(label) {
    this.address.change({...this.selecting(this.pathOf(label)), tab: 'callers'}, true);
  }

  /**
   * @param {number} zoom
   * @param {number} path
   */
  zoomTo(zoom, path = this.path) {
    if (zoom !== this.zoom || path !== this.path)
      this.address.change({...this.selecting(path), zoom: zoom || null}, true);
  }

  render() {
    const {tab} = this;
    const hadFocus = d3.select('main').node().contains(document.activeElement);
    hideTip();
    this.search.match(this.address.get('search'));
    this.search.describe();
    this.buttons.attr('aria-selected', one => one === tab)
        .attr('tabindex', one => one === tab ? 0 : -1);
    const panel = this.panels.attr('hidden', one => one === tab ? null : '')
        .nodes()[this.tabs.indexOf(tab)];
    tab.render = tab.render || tab.build(d3.select(panel));
    showDetails(tab.render());
    const first = d3.select(panel).selectAll('[tabindex]').nodes()[0];
    if (hadFocus && first && !panel.contains(document.activeElement)) first.focus();
  }
}

document.addEventListener('DOMContentLoaded', () => {
  setUpTheme();
  const data = JSON.parse(d3.select('#data').node().textContent || '');
  if (data.scaling) showScaling(data);
  else new Page(data);
});
