import { Link, useMatch, useNavigate } from '@tanstack/react-router';
import { useEffect, useRef } from 'react';
import type { Card } from '#browser-contracts/board/v1/card';
import design from '../design/design.module.css';
import { useVersions } from './versions.hook.js';

const REPORT = '/projects/$project/cards/$card/report';

/** The tab of an analysis. A card that has a report opens on it, unless another tab was asked for. */
export function ReportLink({ card }: { card: Card }) {
  const { project, key } = card;
  const { versions } = useVersions(card);
  const onOverview = !!useMatch({
    from: '/shell/projects/$project/cards/$card/',
    shouldThrow: false,
  });
  const navigate = useNavigate();
  const opening = useRef(onOverview);
  useEffect(() => {
    if (!versions || !opening.current) return;
    opening.current = false;
    if (onOverview && versions.length > 0) {
      void navigate({ to: REPORT, params: { project, card: key }, replace: true });
    }
  }, [versions, onOverview, navigate, project, key]);

  if (card.type !== 'analysis') return null;
  return (
    <Link to={REPORT} params={{ project, card: key }} className={design.tab}>
      Report
    </Link>
  );
}
