import { cleanReport } from '../../src/reports/clean-report.js';

it.each([
  '<script>bad()</script><svg><script>bad()</script></svg>',
  '<iframe src="//bad.test">bad</iframe><object data="//bad.test"></object><embed src="//bad.test">',
  '<form action="//bad.test"><input name="bad"><button formaction="//bad.test">Go</button></form>',
  '<p onclick="bad()">x</p><svg onload="bad()"></svg><a href=" java\nscript:bad()">x</a>',
  '<link rel="stylesheet" href="//bad.test"><meta http-equiv="refresh" content="0;//bad.test"><base href="//bad.test">',
  '<img src="https://bad.test/a.png"><img src="/bad"><img src="data:image/png;base64,AA" srcset="//bad.test 2x">',
  '<svg><image href="https://bad.test"/><use xlink:href="/bad#a"/><rect fill="url(//bad.test#a)"/></svg>',
  '<svg><a><set attributeName="href" to="javascript:bad()"/></a></svg><table background="//bad.test"></table>',
  String.raw`<style>@import "//bad.test"; @\69mport url(//bad.test); a { background: u\72l("//bad.test") }</style>`,
  `<p style="background: image-set('//bad.test' 1x); --a: URL( //bad.test ); cursor: url('//bad.test')">x</p>`,
  // What releases of sanitize-html after ours mend. Those need Node 22.
  '<svg><textarea><img src=x onerror=bad()></textarea></svg><math><xmp><img src=x onerror=bad()></xmp></math>',
  '<textarea></textarea/><img src=x onerror=bad()></textarea>',
  '<svg><a><animate attributeName="href" values="#a;javascript:bad()"/><svg:set attributeName="xlink:href:x" to="javascript:bad()"/></a></svg>',
  '<div><noscript></div><p title="</noscript>"><img src=x onerror=bad()></p>',
  '<![CDATA[><noscript>]]><img src=x onerror=bad()></noscript>',
])('leaves nothing bad in %s', (source) => {
  expect(cleanReport(`<p>Text</p>${source}`).html).not.toMatch(/bad/);
});

it('lets no stylesheet become markup', () => {
  const { html } = cleanReport(
    '<p>Text</p><svg><style>&lt;/style&gt;</style/><img src=x onerror=a()></style></svg>',
  );
  expect(html.replace(/^<style>((?!<\/).)*<\/style>/s, '')).not.toMatch(/onerror|style/);
});

it('keeps tables, styles, diagrams, pictures and every script of writing, also on a second save', () => {
  const html = `<style>@media (width < 600px) { td > b { color: red } } rect { fill: url("#g") }</style>
<table><tr><td colspan="2" style="color: blue" dir="rtl">עברית 队列 🚂 a &lt; b</td></tr></table><svg viewbox="0 0 9 9"><path d="M0 0" stroke-width="2" marker-end="url(#m)"></path><use href="#m"></use></svg><img src="data:image/png;base64,AA" alt="Plot" /><a href="https://example.com/">docs</a>`;
  expect(cleanReport(html)).toEqual({ html, text: 'עברית 队列 🚂 a < bdocs' });
});

it('refuses more than 1 MB with its size in bytes, and a report of which nothing is left', () => {
  expect(() => cleanReport('é'.repeat(500_001))).toThrow('1,000,002 bytes');
  expect(() => cleanReport('<script>draw()</script>')).toThrow('no text');
});
