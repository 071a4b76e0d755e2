import { lazy, memo, Suspense } from 'react';
import classes from './markdown.module.css';

const Renderer = lazy(() => import('./markdown-renderer.view.js'));

/** Shows the text as it is until the renderer has loaded. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className={classes.markdown} dir="auto">
      <Suspense fallback={<p className={classes.plain}>{text}</p>}>
        <Renderer text={text} />
      </Suspense>
    </div>
  );
});
