/**
 * Runs in every frame before the app does. It changes how things are painted and never the text,
 * so the app and the scenario's assertions see the page as it is.
 */
export function installMask(source) {
  const SOLID = ':is([data-demoflow-mask], [data-yardmaster-mask="solid"])';
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    ${SOLID}, ${SOLID} * {
      color: transparent !important; -webkit-text-fill-color: transparent !important;
      text-shadow: none !important; transition: none !important;
      background: #000 !important; filter: contrast(0) !important;
    }
    svg ${SOLID} { fill: transparent !important; stroke: transparent !important; }
    [data-yardmaster-mask="dots"] { -webkit-text-security: disc !important; }
    ::highlight(yardmaster-mask) { color: #808080; background-color: #808080; text-shadow: none; }
    /* A blinking caret would keep a still page from counting as idle. */
    * { caret-color: transparent !important; }
  `);

  // `exec` is bound now, so that no script of the page is ever handed the pattern.
  const pattern = new RegExp(source, 'gi');
  const exec = RegExp.prototype.exec.bind(pattern);
  function spansIn(text) {
    const spans = [];
    for (let found; (found = exec(text));) spans.push([found.index, pattern.lastIndex]);
    return spans;
  }
  const isSecret = (text) => spansIn(text).length > 0;

  const roots = new Set();
  const observer = new MutationObserver(scan);
  let fields = [];

  function watch(root) {
    roots.add(root);
    observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
    root.addEventListener('invalid', checkValidation, true);
    adopt(root);
  }

  /** The browser's bubble about an invalid field quotes its value, where no style reaches. */
  function checkValidation(event) {
    const { value, validationMessage, dataset } = event.target;
    if (isSecret(`${value} ${validationMessage}`)) event.preventDefault();
    else dataset.yardmasterInvalid = '';
  }

  function adopt(root) {
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  }

  function mark(element, how) {
    if (element.dataset.yardmasterMask !== 'solid' && element.dataset.yardmasterMask !== how) {
      element.dataset.yardmasterMask = how;
    }
  }

  function checkField(field) {
    if (isSecret(field.value)) mark(field, 'dots');
  }

  /** Returns text that an element paints outside ordinary text nodes, which cannot be highlighted. */
  function paintedBy(element) {
    if (element.matches('select, svg text')) return element.textContent;
    if (![...element.attributes].some(({ value }) => isSecret(value))) return '';
    return [
      element.placeholder,
      element.alt,
      element.matches('input[type=button], input[type=submit]') && element.value,
      ...['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo).content),
    ].join(' ');
  }

  /** A secret may run across several nodes, so it is sought in their joined text. */
  function rangesIn(root) {
    const pieces = [];
    let text = '';
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      if (node instanceof Text) {
        pieces.push({ node, start: text.length });
        text += node.data;
        continue;
      }
      if (node.shadowRoot && !roots.has(node.shadowRoot)) watch(node.shadowRoot);
      if (node.matches('input, textarea')) fields.push(node);
      if (isSecret(paintedBy(node))) mark(node, 'solid');
    }
    return spansIn(text).map(([from, to]) => {
      const first = pieces.findLast(({ start }) => start <= from);
      const last = pieces.findLast(({ start }) => start < to);
      const range = new Range();
      range.setStart(first.node, from - first.start);
      range.setEnd(last.node, to - last.start);
      return range;
    });
  }

  // An observer is called before the next paint, so no frame shows what it has yet to see.
  function scan() {
    fields = [];
    const ranges = [];
    for (const root of roots) {
      adopt(root);
      if (root.isConnected) ranges.push(...rangesIn(root));
    }
    fields.forEach(checkField);
    const highlight = new Highlight(...ranges);
    highlight.priority = 2 ** 31 - 1;
    CSS.highlights.set('yardmaster-mask', highlight);
  }

  watch(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    watch(root);
    return root;
  };

  // A field's value and a canvas change without a mutation.
  addEventListener('input', () => fields.forEach(checkField), true);
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
    const value = Object.getOwnPropertyDescriptor(prototype, 'value');
    Object.defineProperty(prototype, 'value', {
      ...value,
      set(text) {
        value.set.call(this, text);
        checkField(this);
      },
    });
  }
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    for (const name of ['fillText', 'strokeText']) {
      const draw = prototype[name];
      prototype[name] = function (text, ...rest) {
        draw.call(this, isSecret(String(text)) ? '••••••' : text, ...rest);
      };
    }
  }
}

/** Masks a field that is about to be given a secret. */
export function maskField(element) {
  const field = element.control ?? element;
  field.dataset.yardmasterMask = 'dots';
  // A bubble that is still open would go on to quote the new value.
  if ('yardmasterInvalid' in field.dataset) field.blur();
}
