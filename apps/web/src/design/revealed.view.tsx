import classes from './design.module.css';

/** Controls but tab and line ends, and what changes the order in which text is drawn. */
const HIDDEN = /((?![\t\r\n])[\p{Cc}\p{Bidi_Control}])/u;

const nameOf = (character: string) =>
  `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

/** Code with its hidden characters named, since they can make it read otherwise than it runs. */
export function Revealed({ text }: { text: string }) {
  return text.split(HIDDEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <bdi key={index} className={classes.revealed}>
        {nameOf(part)}
      </bdi>
    ),
  );
}
