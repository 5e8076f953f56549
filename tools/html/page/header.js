'use strict';

const themeKey = 'tickwood-theme';

/**
 * Browsers may refuse storage to a local file. The theme then lasts as long as the page.
 * @param {(storage: Storage) => string | null | void} action
 */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

function setUpTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  let chosen = withStorage(storage => storage.getItem(themeKey));
  const isDark = () => chosen ? chosen === 'dark' : system.matches;
  const apply = () => {
    document.documentElement.classList.toggle('dark', isDark());
    d3.select('#theme').text(isDark() ? 'Light theme' : 'Dark theme');
  };
  apply();
  system.addEventListener('change', apply);
  d3.select('#theme').on('click', () => {
    const theme = chosen = isDark() ? 'light' : 'dark';
    withStorage(storage => storage.setItem(themeKey, theme));
    apply();
  });
}

/** @param {HeaderData} data */
function addHeading({title, started, facts}) {
  document.title = `${title} – Tickwood`;
  d3.select('h1').text(title);
  if (started) d3.select('time').text(new Date(1000 * started).toLocaleString());
  d3.select('#facts').selectAll('li').data(facts.filter(fact => fact.text)).join('li')
      .text(fact => fact.text);
}

/**
 * @param {HeaderData} data
 * @param {(item: d3.Selection, label: number) => void} addName
 */
function addFindings({findings}, addName) {
  for (const {before, label, after, warning} of findings) {
    const item = d3.select('#findings').append('li').classed('warning', warning);
    item.append('span').text(before);
    if (label) addName(item, label);
    item.append('span').text(after);
  }
}
