import { useLocalStorage, useViewportSize } from '@mantine/hooks';
import type { Board } from '#browser-contracts/board/v1/card_service';
import { useProject } from '../projects/project.context.js';
import classes from './board.module.css';
import { ColumnView } from './column.view.js';
import { DragArea } from './drag.context.js';
import { useMoves } from './moves.hook.js';
import { takesNewCards } from './new-card.draft.js';

/** With less than this for each column, the empty ones fold. */
const COMFORTABLE_WIDTH = 196;

export function Columns({ board, onAdd }: { board: Board; onAdd: (column: string) => void }) {
  const { project, columnOf, is } = useProject();
  const { moves, move } = useMoves();
  const width = useViewportSize().width || innerWidth;
  const crowded = board.columns.length * COMFORTABLE_WIDTH > width;
  const [choices, setChoices] = useLocalStorage<Record<string, boolean | undefined>>({
    key: `yardmaster.folded.${project.key}`,
    defaultValue: {},
    getInitialValueInEffect: false,
  });

  return (
    <DragArea onDrop={move}>
      <div className={classes.columns} data-crowded={crowded || undefined}>
        {board.columns.map((drawn) => {
          const { slug, cardCount } = drawn;
          const column = columnOf(slug);
          if (!column) return null;
          const foldsItself =
            crowded && cardCount === 0 && !moves.some((pending) => pending.column === slug);
          return (
            <ColumnView
              key={slug}
              column={column}
              drawn={drawn}
              moves={moves}
              folded={choices[slug] ?? foldsItself}
              // Undoing a choice leaves the column to fold and unfold by itself again.
              onFold={(folded) =>
                setChoices({ ...choices, [slug]: folded === foldsItself ? undefined : folded })
              }
              onAdd={is('member') && takesNewCards(column) ? () => onAdd(slug) : undefined}
            />
          );
        })}
      </div>
    </DragArea>
  );
}
