import { Link } from '@tanstack/react-router';
import { useCard } from '../card-page/card.context.js';
import design from '../design/design.module.css';
import { useDemos } from './demos.hook.js';
import { StateMark } from './state.mark.js';

/** The card's tab, in a project that records demos or has recorded this card's. */
export function DemoLink() {
  const { project, key } = useCard();
  const { demos, enabled } = useDemos();
  const latest = demos?.[0];
  if (!enabled && !latest) return null;
  return (
    <Link
      to="/projects/$project/cards/$card/demo"
      params={{ project, card: key }}
      className={design.tab}
    >
      Demo
      {latest && <StateMark demo={latest} bare />}
    </Link>
  );
}
