import { IconInbox } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { useEffect } from 'react';
import design from '../design/design.module.css';
import classes from './needs.module.css';
import { useNeedCount } from './watch.hook.js';

/** Each page sets its own title, so the count is put before whatever that becomes. */
function useCountInTitle(count: number) {
  useEffect(() => {
    if (count === 0) return undefined;
    const prefix = `(${count}) `;
    const mark = () => {
      if (!document.title.startsWith(prefix))
        document.title = prefix + (document.title || 'Yardmaster');
    };
    const observer = new MutationObserver(mark);
    observer.observe(document.head, { subtree: true, childList: true, characterData: true });
    mark();
    return () => {
      observer.disconnect();
      if (document.title.startsWith(prefix)) document.title = document.title.slice(prefix.length);
    };
  }, [count]);
}

export function NeedsLink() {
  const count = useNeedCount();
  useCountInTitle(count);
  return (
    <Link to="/needs" className={design.tab} aria-label={count ? `Needs me: ${count}` : 'Needs me'}>
      <IconInbox size={16} aria-hidden />
      <span className={classes.label}>Needs me</span>
      {count > 0 && <span className={classes.count}>{count}</span>}
    </Link>
  );
}
