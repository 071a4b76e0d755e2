import { Anchor, Stack, Text } from '@mantine/core';
import type { ReleaseCard } from '#browser-contracts/release/v1/release';
import { CardLink } from '../cards/card.link.js';

export function ReleaseCards({ cards }: { cards: ReleaseCard[] }) {
  return (
    <Stack component="ul" aria-label="Cards" gap={2} m={0} p={0}>
      {cards.map(({ card, title, pullRequest }) => (
        <Text key={pullRequest} component="li" size="sm">
          <Anchor component={CardLink} card={card} inherit>
            {card}
          </Anchor>{' '}
          <bdi>{title}</bdi>
        </Text>
      ))}
    </Stack>
  );
}
