import { IconAlertOctagon, IconBulb, IconHistory } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Finding } from '#browser-contracts/review/v1/verdict';
import { Mark, type Tone } from '../design/mark.view.js';
import { Markdown } from '../design/markdown.view.js';
import { shortCommit } from '../design/words.js';
import classes from './evidence.module.css';

export function AnnotationBox(props: {
  label: string;
  tone: Tone;
  head: ReactNode;
  children: ReactNode;
}) {
  return (
    <article className={classes.annotation} data-tone={props.tone} aria-label={props.label}>
      <header>{props.head}</header>
      {props.children}
    </article>
  );
}

export function Where({ file, line, side }: { file?: string; line?: number; side?: string }) {
  if (!file) return null;
  return (
    <code>
      {file}
      {line !== undefined && `:${line}`}
      {side === 'old' && ', before the change'}
    </code>
  );
}

export function OlderMark({ commit }: { commit?: string }) {
  return (
    <Mark icon={IconHistory} tone="attention">
      {commit ? `Older commit ${shortCommit(commit)}` : 'Older work'}
    </Mark>
  );
}

/** `children` are shown beside the severity, and say who found it and where. */
export function FindingView({ finding, children }: { finding: Finding; children: ReactNode }) {
  const blocks = finding.severity === 'blocking';
  const tone = blocks ? 'bad' : 'plain';
  const head = (
    <>
      <Mark icon={blocks ? IconAlertOctagon : IconBulb} tone={tone}>
        {blocks ? 'Blocking' : 'Nit'}
      </Mark>
      {children}
    </>
  );
  return (
    <AnnotationBox label="Finding" tone={tone} head={head}>
      <Markdown text={finding.text} />
    </AnnotationBox>
  );
}
