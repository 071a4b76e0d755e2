import { Text } from '@mantine/core';

export function LineCounts({ additions, deletions }: { additions: number; deletions: number }) {
  return (
    <Text span size="xs" ff="monospace" flex="none">
      {additions > 0 && <span style={{ color: 'var(--good)' }}>+{additions}</span>}{' '}
      {deletions > 0 && <span style={{ color: 'var(--bad)' }}>−{deletions}</span>}
    </Text>
  );
}
