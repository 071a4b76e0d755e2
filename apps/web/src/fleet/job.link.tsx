import { Anchor } from '@mantine/core';
import { Link } from '@tanstack/react-router';

export function JobLink({ project, card, kind }: { project: string; card: string; kind: string }) {
  return (
    <Anchor
      inherit
      fw={500}
      renderRoot={(props) => (
        <Link to="/projects/$project/cards/$card" params={{ project, card }} {...props} />
      )}
    >
      {card}
      {kind !== 'round' && ` ${kind}`}
    </Anchor>
  );
}
