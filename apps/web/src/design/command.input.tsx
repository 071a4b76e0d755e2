import { Textarea, type TextareaProps } from '@mantine/core';

/** A field for a shell command. A field of one line would join the command's lines into another. */
export function CommandInput(props: TextareaProps) {
  return (
    <Textarea
      autosize
      maxRows={12}
      spellCheck={false}
      autoCapitalize="off"
      autoCorrect="off"
      styles={{ input: { fontFamily: 'var(--mono)' } }}
      {...props}
    />
  );
}
