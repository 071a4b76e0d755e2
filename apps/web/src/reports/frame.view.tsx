import defaults from './report-document.css?inline';
import { ReportDocument } from './report-document.js';
import classes from './report.module.css';

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'";

/**
 * Shows a report. The frame shares the page's origin so that the page can read its selection;
 * that is safe only as long as the sandbox never allows scripts.
 */
export function ReportFrame({
  html,
  onLoad,
}: {
  html: string;
  onLoad: (report: ReportDocument) => void;
}) {
  return (
    <iframe
      title="Report"
      className={classes.frame}
      sandbox="allow-same-origin"
      srcDoc={`<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>${defaults}</style><body>${html}`}
      onLoad={({ currentTarget: frame }) => {
        const document = frame.contentDocument;
        if (!document) return;
        fitHeight(frame, document.documentElement);
        document.addEventListener('click', (event) => followLink(event, document));
        onLoad(new ReportDocument(document));
      }}
    />
  );
}

/** The frame grows to its content and never scrolls, so comments stay beside their passages. */
function fitHeight(frame: HTMLIFrameElement, root: HTMLElement) {
  let settled: number | undefined;
  const fit = () => {
    if (root.offsetHeight === settled) return;
    const scrollbar = (frame.contentWindow?.innerHeight ?? 0) - root.clientHeight;
    frame.style.height = `${root.offsetHeight + scrollbar + 1}px`;
    // Remember the new height. Content that is sized in vh has just grown with the frame, and would
    // otherwise grow for ever.
    settled = root.offsetHeight;
  };
  fit();
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(root);
}

/** Handles a click on a link, because no link may navigate the frame itself. */
function followLink(event: MouseEvent, document: Document) {
  const address = (event.target as Element).closest('a')?.getAttribute('href');
  if (!address) return;
  event.preventDefault();
  if (address.startsWith('#')) document.getElementById(address.slice(1))?.scrollIntoView();
  else if (/^(https?|mailto):/i.test(address)) window.open(address, '_blank', 'noreferrer');
}
