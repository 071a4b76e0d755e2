import { type Icon, IconAlertCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { sentenceOf } from '../api/refusal.js';
import classes from './design.module.css';
import type { Tone } from './mark.view.js';
import { Sentence } from './sentence.view.js';

interface Props {
  icon: Icon;
  tone?: Tone;
  /** What clears the notice: a button or a command. */
  remedy?: ReactNode;
  children: ReactNode;
}

export function Notice({ icon: Glyph, tone = 'plain', remedy, children }: Props) {
  return (
    <div className={classes.notice} data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <Glyph size={16} aria-hidden />
      <div>{children}</div>
      {remedy}
    </div>
  );
}

export function RefusalNotice({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <Notice icon={IconAlertCircle} tone="bad">
      <Sentence text={sentenceOf(error)} />
    </Notice>
  );
}
