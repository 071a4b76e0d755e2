import { memo, type ReactNode } from 'react';
import type { TokenNode } from 'react-diff-view';
import design from '../design/design.module.css';
import classes from './lines.module.css';
import type { Line, Side } from './patch.js';
import type { LinePosition } from './rows.js';
import { tokensOf } from './highlighting.js';

export interface Commenting {
  /** The sides whose lines take comments. */
  sides: Side[];
  begin: (place: LinePosition) => void;
}

interface Props {
  path: string;
  line?: Line;
  /** The side is set only in the split layout. */
  side?: Side;
  language?: string;
  commenting: Commenting;
}

export const LineView = memo(function LineView({ path, line, side, language, commenting }: Props) {
  if (!line) return <div className={classes.blank} />;
  const own = line.type === 'delete' ? 'old' : 'new';
  const place = { path, side: own, line: line[own] ?? 0 } as const;
  const numbers = (side ? [side] : (['old', 'new'] as const)).map((each) => (
    <span key={each}>{line[each]}</span>
  ));
  const tokens = tokensOf(line, language);
  return (
    <div className={classes.line} data-change={line.type}>
      {commenting.sides.includes(own) ? (
        <button
          type="button"
          className={classes.gutter}
          aria-label={`Comment on ${own === 'old' ? 'removed ' : ''}line ${place.line}`}
          onClick={() => commenting.begin(place)}
        >
          {numbers}
        </button>
      ) : (
        <span className={classes.gutter}>{numbers}</span>
      )}
      <code>{tokens?.map(drawToken) ?? <EscapedText text={line.text} />}</code>
    </div>
  );
});

function drawToken(token: TokenNode, index: number): ReactNode {
  const content = token.children?.map(drawToken) ?? (
    <EscapedText key={index} text={token.value as string} />
  );
  if (token.type === 'text') return content;
  if (token.type === 'edit') return <mark key={index}>{content}</mark>;
  // The token's type is an attribute and not a class, because a type such as "table" could match a
  // style sheet's class.
  const { className } = (token.properties ?? {}) as { className?: string[] };
  return (
    <span key={index} data-syntax={className?.[1]}>
      {content}
    </span>
  );
}

/** Matches control characters except tabs and line ends, and those that reorder text. */
const HIDDEN = /((?![\t\r\n])[\p{Cc}\p{Bidi_Control}])/u;

const nameOf = (character: string) =>
  `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

/** Shows hidden characters as code points, because they can disguise what the code does. */
function EscapedText({ text }: { text: string }) {
  return text.split(HIDDEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <bdi key={index} className={design.escaped}>
        {nameOf(part)}
      </bdi>
    ),
  );
}
