import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

const outward = { target: '_blank', rel: 'noreferrer' };

const components: Components = {
  // An unsafe address arrives here empty.
  a: ({ href, children }) =>
    href ? (
      <a href={href} {...outward}>
        {children}
      </a>
    ) : (
      children
    ),
  // Loading an image would tell its host who reads the card, and whatever its address carries.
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
