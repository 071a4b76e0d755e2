import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './design.module.css';

export type Tone = 'plain' | 'live' | 'good' | 'bad' | 'attention' | 'special';

export interface MarkStyle {
  /** `pulse` stands for something that is happening now. */
  icon: Icon | 'pulse';
  tone?: Tone;
}

interface Props extends MarkStyle {
  /** Says in words what a mark without text, or with only a number, means. */
  label?: string;
  children?: ReactNode;
}

/** Shows one small fact, as an icon and a word or two. */
export function Mark({ icon: Glyph, tone = 'plain', label, children }: Props) {
  return (
    <span
      className={classes.mark}
      data-tone={tone}
      role={label && 'img'}
      aria-label={label}
      title={label}
    >
      {Glyph === 'pulse' ? <i className={classes.pulse} /> : <Glyph size={14} aria-hidden />}
      {children !== undefined && <span>{children}</span>}
    </span>
  );
}
