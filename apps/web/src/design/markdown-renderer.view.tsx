import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

const outward = { target: '_blank', rel: 'noreferrer' };

const components: Components = {
  // react-markdown passes an empty `href` in place of an unsafe URL.
  a: ({ href, children }) =>
    href ? (
      <a href={href} {...outward}>
        {children}
      </a>
    ) : (
      children
    ),
  // An image becomes a link. Loading it would tell its host who reads the card, and would send
  // whatever data its URL carries.
  img: ({ src, alt }) => (
    <a href={src || undefined} {...outward}>
      Image: {alt || src}
    </a>
  ),
};

/** react-markdown shows raw HTML as text. */
export default function MarkdownRenderer({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
      {text}
    </ReactMarkdown>
  );
}
