import { readdir, readFile } from 'node:fs/promises';

const panelFolder = new URL('panels/', import.meta.url);

/** Panels are found, not listed, so that two cards that each add one never conflict. */
async function loadPanels() {
  const names = (await readdir(panelFolder)).filter((name) => name.endsWith('.js'));
  const panels = await Promise.all(names.map((name) => import(new URL(name, panelFolder))));
  return panels.sort((one, other) => one.place - other.place);
}

export async function renderPage(now, account) {
  return framed(await Promise.all((await loadPanels()).map((panel) => panel.render(now))), account);
}

export async function framed(panels, account = '') {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Little Station</title>
<style>${await readFile(new URL('style.css', import.meta.url), 'utf8')}</style>
<main>
<header><h1>Little Station</h1>${account}</header>
${panels.map((html) => `<section>${html}</section>`).join('\n')}
</main>
</html>`;
}
