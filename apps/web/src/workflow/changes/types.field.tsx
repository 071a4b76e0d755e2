import { CARD_TYPES, type CardType } from '#workflow';
import { capitalised } from '../../design/words.js';
import classes from '../workflow.module.css';
import { TickField } from './part.fields.js';
import { entryOf, type Part } from './part.js';

export function TypesField({ label, part }: { label: string; part: Part<CardType[] | undefined> }) {
  return (
    <div className={classes.ticks} role="group" aria-label={label} data-narrow>
      {CARD_TYPES.map((type) => (
        <TickField key={type} label={capitalised(type)} part={entryOf(part, type)} />
      ))}
    </div>
  );
}
