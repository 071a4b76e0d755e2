import { Anchor } from '@mantine/core';
import { Link } from '@tanstack/react-router';

export function JobLink({ project, card, kind }: { project: string; card: string; kind: string }) {
  // A trial's job has no card, only a stand-in for the key of one.
  const trial = card === `${project}-TRIAL`;
  const to = trial ? '/projects/$project/try' : '/projects/$project/cards/$card';
  return (
    <Anchor
      inherit
      fw={500}
      renderRoot={(props) => <Link to={to} params={{ project, card }} {...props} />}
    >
      {trial ? `${project} trial` : `${card}${kind === 'round' ? '' : ` ${kind}`}`}
    </Anchor>
  );
}
