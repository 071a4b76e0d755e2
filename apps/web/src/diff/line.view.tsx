import { memo, type ReactNode } from 'react';
import type { TokenNode } from 'react-diff-view';
import classes from './lines.module.css';
import type { Line, Side } from './patch.js';
import type { Place } from './rows.js';
import { tokensOf } from './tokens.js';
import design from '../design/design.module.css';

export interface Commenting {
  /** The sides whose lines take comments. */
  sides: Side[];
  begin: (place: Place) => void;
}

interface Props {
  path: string;
  line?: Line;
  /** Set in the split layout. */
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
      <code>{tokens?.map(drawToken) ?? <Revealed text={line.text} />}</code>
    </div>
  );
});

function drawToken(token: TokenNode, index: number): ReactNode {
  const content = token.children?.map(drawToken) ?? (
    <Revealed key={index} text={token.value as string} />
  );
  if (token.type === 'text') return content;
  if (token.type === 'edit') return <mark key={index}>{content}</mark>;
  // Not as classes: a grammar's words, such as "table", could meet those of a style sheet.
  const { className } = (token.properties ?? {}) as { className?: string[] };
  return (
    <span key={index} data-syntax={className?.[1]}>
      {content}
    </span>
  );
}

/** Controls but tab and line ends, and what changes the order in which text is drawn. */
const HIDDEN = /((?![\t\r\n])[\p{Cc}\p{Bidi_Control}])/u;

const nameOf = (character: string) =>
  `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

/** Code with its hidden characters named, since they can make it read otherwise than it runs. */
function Revealed({ text }: { text: string }) {
  return text.split(HIDDEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <bdi key={index} className={design.revealed}>
        {nameOf(part)}
      </bdi>
    ),
  );
}
