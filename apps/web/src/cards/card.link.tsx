import { Link } from '@tanstack/react-router';
import type { AnchorHTMLAttributes } from 'react';
import { useProject } from '../projects/project.context.js';

type Props = { card: string } & Omit<AnchorHTMLAttributes<HTMLAnchorElement>, 'href'>;

export function CardLink({ card, ...props }: Props) {
  const { project } = useProject();
  return (
    <Link to="/projects/$project/cards/$card" params={{ project: project.key, card }} {...props} />
  );
}
