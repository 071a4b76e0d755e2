import sanitize from 'sanitize-html';
import { Refusal } from '#refusal';
import { cleanCss, isEmbedded } from './clean-css.js';

const LARGEST_REPORT_BYTES = 1_000_000;

const names = (list: string) => list.trim().split(/\s+/);

// The parser lowers the case of SVG's names, and a browser restores it.
const TAGS = names(`
  img style details summary del ins
  svg g defs symbol use image title desc path rect circle ellipse line polyline polygon text tspan
  textpath marker lineargradient radialgradient stop pattern clippath mask foreignobject
  filter fedropshadow fegaussianblur feoffset feflood fecomposite feblend femerge femergenode`);

/** The attributes whose value is CSS, and so can hold an address. */
const CSS_ATTRIBUTES = names(
  'style fill stroke filter mask clip-path marker-start marker-mid marker-end',
);

const ATTRIBUTES = names(`
  id class title lang dir role aria-* alt width height align valign colspan rowspan span scope
  headers border cellpadding cellspacing start reversed type value open datetime
  viewbox preserveaspectratio x y x1 y1 x2 y2 cx cy r rx ry fx fy dx dy d points transform rotate
  opacity color fill-* stroke-* stop-* flood-* font-* text-* clip-rule letter-spacing paint-order
  dominant-baseline alignment-baseline writing-mode direction vector-effect textlength startoffset
  offset orient refx refy markerwidth markerheight markerunits gradientunits gradienttransform
  patternunits patterntransform clippathunits maskunits in in2 result stddeviation operator mode`);

const isLink = (address: string) => /^(#|https?:\/\/|mailto:)/i.test(address);

function cleanAttributes(tagName: string, attributes: sanitize.Attributes): sanitize.Tag {
  const kept = Object.entries(attributes).flatMap(([name, value]): [string, string][] => {
    if (CSS_ATTRIBUTES.includes(name)) return [[name, cleanCss(value)]];
    if (!['src', 'href', 'xlink:href'].includes(name)) return [[name, value]];
    const allowed = tagName === 'a' ? isLink(value) : isEmbedded(value);
    return allowed ? [[name.replace('xlink:', ''), value]] : [];
  });
  return { tagName, attribs: Object.fromEntries(kept) };
}

/** Returns HTML that runs nothing and loads nothing, and the text that it shows. */
export function cleanReport(source: string): { html: string; text: string } {
  checkSize(source);
  const sheets: string[] = [];
  const body = sanitize(source.replaceAll('\0', ''), {
    allowedTags: [...sanitize.defaults.allowedTags, ...TAGS],
    allowedAttributes: { '*': [...ATTRIBUTES, ...CSS_ATTRIBUTES, 'href'], img: ['src'] },
    allowedSchemes: ['http', 'https', 'mailto', 'data'],
    nonTextTags: names('script textarea option iframe noscript noembed noframes template xmp'),
    parseStyleAttributes: false,
    transformTags: { '*': cleanAttributes },
    // The library would pass a stylesheet on unread, and inside SVG a browser reads one as markup.
    // So each is taken out here, cleaned, and put first.
    allowVulnerableTags: true,
    exclusiveFilter({ tag, attribs: { media, src }, text }) {
      if (tag === 'style') sheets.push(media ? `@media ${media} {${text}}` : text);
      return tag === 'style' || (tag === 'img' && !src);
    },
  }).trim();

  const text = textOf(body);
  if (!text.trim()) {
    const sentence =
      'The report has no text once it is cleaned; write it as HTML that needs no script.';
    throw new Refusal('INVALID_ARGUMENT', 'EMPTY_REPORT', sentence);
  }
  const html = sheets.map((sheet) => `<style>${cleanCss(sheet)}</style>\n`).join('') + body;
  checkSize(html);
  return { html, text };
}

function textOf(body: string): string {
  return sanitize(body, { allowedTags: [], nonTextTags: ['title', 'desc'] })
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}

export function checkSize(html: string): void {
  const bytes = Buffer.byteLength(html);
  if (bytes <= LARGEST_REPORT_BYTES) return;
  const sentence = `The report has ${bytes.toLocaleString('en')} bytes, and the limit is 1 MB; shorten it, or draw its pictures as SVG.`;
  throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
}
