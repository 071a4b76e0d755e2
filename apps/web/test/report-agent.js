// Plays the architect of the team preset: writes a report, revises it, and files its plan.
import { readFileSync } from 'node:fs';
import { call } from '../../../libs/testing/src/call-tool.js';

const brief = readFileSync(0, 'utf8');

const REPORT = `<!doctype html><html><head><title>Search</title>
<link rel="stylesheet" href="/leak.css">
<style>@import "/leak-import.css"; h1 { color: rgb(20, 60, 140); background: url(/leak.png) }</style>
</head><body onload="parent.document.title = 'ran'">
<script>parent.document.title = 'ran'</script><img src="/leak.gif" onerror="parent.document.title = 'ran'">
<iframe src="/leak.html"></iframe>
<h1>Searching the timetable</h1>
<p>Keep the index <b id="from">in memory</b> and build it at start.</p><p>A restart <i id="to">takes a minute</i> at most.</p>
<h2>Options</h2>
<table><tr><th>Option</th><th>Cost</th></tr><tr><td>Index</td><td id="cost">Two days</td></tr><tr><td>時刻表</td><td>A week</td></tr></table>
<svg viewBox="0 0 300 50" width="300"><rect x="1" y="1" width="110" height="44" rx="6" fill="#e7efff"/><text x="22" y="28">Timetable</text></svg>
<h2>Plan</h2><ol><li>Build the index</li><li>Add the search box</li></ol>`;

if (brief.includes('File the cards of its plan')) {
  for (const [, title] of (await call('read_report')).matchAll(/<li>(.+?)<\/li>/g)) {
    await call('file_card', { title });
  }
} else if (brief.includes('Changes requested to the report')) {
  const report = await call('read_report');
  if (report.includes('Two days</td>')) {
    const edits = [
      { find: '</h1>', replace: '</h1><p>Measured on the whole timetable.</p>' },
      { find: 'Two days', replace: 'Three days' },
    ];
    await call('edit_report', { edits });
  }
  for (const [, id, passage] of report.matchAll(/^# Comment (\d+).*\nPassage.*\n> (.+)/gm)) {
    const reply = report.includes('Reopened after') ? 'Checked twice.' : `Checked "${passage}".`;
    await call('reply_to_comment', { comment: Number(id), reply });
  }
} else if (brief.includes('attach_report')) {
  await call('attach_report', { html: REPORT });
}
