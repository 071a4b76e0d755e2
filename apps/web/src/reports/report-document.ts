import { type Anchor, Passages } from '#anchors';

/** Treats the report's document as text, in which passages are selected, found and marked. */
export class ReportDocument {
  private readonly pieces: { node: Text; start: number }[] = [];
  private readonly passages: Passages;
  private readonly found = new WeakMap<Anchor, Range | undefined>();

  constructor(readonly document: Document) {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    let text = '';
    let lastBlock: Element | null | undefined;
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      if (node.parentElement?.closest('style, title, desc')) continue;
      // HTML may have no white space between two cells or paragraphs, but a quote needs some.
      const block = node.parentElement?.closest('p,li,td,th,dt,dd,div,pre,h1,h2,h3,h4,h5,h6,text');
      if (block !== lastBlock || node.previousSibling?.nodeName === 'BR') text += '\n';
      lastBlock = block;
      this.pieces.push({ node, start: text.length });
      text += node.data;
    }
    this.passages = new Passages(text);
  }

  selectedAnchor(): Anchor | undefined {
    const selection = this.document.getSelection();
    if (!selection || selection.isCollapsed) return undefined;
    const range = selection.getRangeAt(0);
    const touched = this.pieces.filter(({ node }) => range.intersectsNode(node));
    const [first, last] = [touched[0], touched.at(-1)];
    if (!first || !last) return undefined;
    return this.passages.anchorOf({
      start: first.start + (first.node === range.startContainer ? range.startOffset : 0),
      end: last.start + (last.node === range.endContainer ? range.endOffset : last.node.length),
    });
  }

  rangeOf(anchor: Anchor): Range | undefined {
    if (!this.found.has(anchor)) this.found.set(anchor, this.find(anchor));
    return this.found.get(anchor);
  }

  /** CSS highlights leave the document unchanged, and can overlap and cross elements. */
  mark(name: 'open' | 'resolved' | 'active', anchors: Anchor[]) {
    const ranges = anchors.flatMap((anchor) => this.rangeOf(anchor) ?? []);
    const view = this.document.defaultView;
    view?.CSS.highlights.set(name, new view.Highlight(...ranges));
  }

  covers(anchor: Anchor, { clientX: x, clientY: y }: MouseEvent): boolean {
    return Array.from(this.rangeOf(anchor)?.getClientRects() ?? []).some(
      ({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom,
    );
  }

  private find(anchor: Anchor): Range | undefined {
    const span = this.passages.find(anchor);
    const first = span && this.pieces.findLast(({ start }) => start <= span.start);
    const last = span && this.pieces.findLast(({ start }) => start < span.end);
    if (!first || !last) return undefined;
    const range = this.document.createRange();
    range.setStart(first.node, span.start - first.start);
    range.setEnd(last.node, span.end - last.start);
    return range;
  }
}
