import { Anchor } from '@mantine/core';
import { IconExternalLink } from '@tabler/icons-react';
import type { ReactNode } from 'react';

/** Whoever reports a check chooses its URL, so only an http or https URL becomes a link. */
export function ForgeLink({ url, children }: { url?: string; children: ReactNode }) {
  if (!url || !/^https?:\/\//i.test(url)) return null;
  return (
    <Anchor href={url} target="_blank" rel="noreferrer" size="xs" flex="none">
      {children} <IconExternalLink size={12} style={{ verticalAlign: -1 }} aria-hidden />
    </Anchor>
  );
}
