import { type CSSProperties, type Ref, useImperativeHandle, useRef } from 'react';
import classes from './file.module.css';

export interface EditorHandle {
  goTo: (line: number) => void;
}

interface Props {
  ref: Ref<EditorHandle>;
  text: string;
  wrongLines: number[];
  readOnly: boolean;
  onChange: (text: string) => void;
}

/** The text area is as large as its text, so that it scrolls together with its line numbers. */
export function FileEditor({ ref, text, wrongLines, readOnly, onChange }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const area = useRef<HTMLTextAreaElement>(null);
  const lines = text.split('\n');
  const widest = lines.reduce((most, { length }) => Math.max(most, length), 0);
  useImperativeHandle(ref, () => ({
    goTo(line) {
      const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
      area.current?.focus({ preventScroll: true });
      area.current?.setSelectionRange(start, start);
      const mark = frame.current?.querySelector<HTMLElement>(`[data-line="${line}"]`);
      if (mark) frame.current?.scrollTo(0, mark.offsetTop - frame.current.clientHeight / 3);
    },
  }));
  return (
    <div ref={frame} className={classes.editor}>
      <div>
        <pre aria-hidden>{lines.map((_, index) => index + 1).join('\n')}</pre>
        <textarea
          ref={area}
          aria-label="Workflow file"
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          rows={lines.length}
          cols={widest + 1}
          readOnly={readOnly}
          value={text}
          onChange={(event) => onChange(event.target.value)}
        />
        {[...new Set(wrongLines)].map((line) => (
          <mark key={line} data-line={line} style={{ '--line-number': line } as CSSProperties} />
        ))}
      </div>
    </div>
  );
}
