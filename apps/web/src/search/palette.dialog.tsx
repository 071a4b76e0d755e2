import { Input, Modal } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { type KeyboardEvent, useEffect, useEffectEvent, useId, useRef, useState } from 'react';
import { sentenceOf } from '../api/refusal.js';
import { useCardCommands, useHits, useNavigationCommands } from './commands.hook.js';
import { closeOverlay, matching, type PaletteCommand, type PalettePage } from './palette.js';
import classes from './palette.module.css';

const PROMPTS: Record<PalettePage, string> = {
  commands: 'Find a card, a page or a command',
  move: 'Move to',
  assign: 'Assign to',
  priority: 'Set priority',
  tag: 'Type a runner tag',
};
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function run(command: PaletteCommand) {
  if (!command.staysOpen) closeOverlay();
  command.run();
}

interface Props {
  page: PalettePage;
  cards: string[];
  project?: string;
}

export default function Palette({ page, cards, project }: Props) {
  const id = useId();
  const [text, setText] = useState('');
  const [position, setPosition] = useState(0);
  const typed = text.trim();
  const forCards = useCardCommands(project ?? '', cards, page, typed);
  const navigation = useNavigationCommands(project);
  const { hits, error, stale } = useHits(page === 'commands' ? typed : '');
  // Pages come first, so that Enter opens the page when a word such as "archive" also names a
  // command.
  const all = typed ? [...navigation, ...forCards] : [...forCards, ...navigation];
  const commands = [...matching(page === 'commands' ? all : forCards, typed), ...hits];
  const at = Math.min(position, commands.length - 1);
  const active = commands[at];

  // If Enter is pressed before the search has answered, it is applied to that answer when it
  // arrives.
  const entered = useRef(false);
  const onAnswer = useEffectEvent(() => {
    if (entered.current && active) run(active);
    entered.current = false;
  });
  useEffect(() => {
    if (!stale) onAnswer();
  }, [stale]);

  function onKeyDown(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (event.nativeEvent.isComposing || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) {
      const next = (at + step + commands.length) % commands.length;
      setPosition(next || 0);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: 'nearest' });
    } else if (active && !(stale && hits.includes(active))) run(active);
    else entered.current = stale;
  }

  return (
    <Modal.Root
      opened
      size={620}
      radius={10}
      yOffset="12vh"
      returnFocus={false}
      onClose={closeOverlay}
    >
      <Modal.Overlay backgroundOpacity={0.4} />
      <Modal.Content aria-label="Search and commands" classNames={{ content: classes.palette }}>
        <Input
          autoFocus
          data-autofocus
          role="combobox"
          aria-label={PROMPTS[page]}
          aria-expanded={commands.length > 0}
          aria-controls={id}
          aria-activedescendant={active && `${id}-${at}`}
          placeholder={`${PROMPTS[page]}…`}
          autoComplete="off"
          dir="auto"
          variant="unstyled"
          size="md"
          className={classes.field}
          leftSection={<IconSearch size={16} />}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setPosition(0);
          }}
          onKeyDown={onKeyDown}
        />
        <div id={id} role="listbox" aria-label="Results" className={classes.list} hidden={!active}>
          {[...new Set(commands.map(({ group }) => group))].map((group) => (
            <div key={group} role="group" aria-label={group}>
              <p aria-hidden>{group}</p>
              {commands.map(
                (command, index) =>
                  command.group === group && (
                    <Row
                      key={command.id}
                      id={`${id}-${index}`}
                      command={command}
                      active={index === at}
                      onPoint={() => setPosition(index)}
                    />
                  ),
              )}
            </div>
          ))}
        </div>
        <p role="status" className={classes.status}>
          {error && sentenceOf(error)}
          {!error && !active && !stale && typed && 'Nothing matches. Try fewer or shorter words.'}
        </p>
      </Modal.Content>
    </Modal.Root>
  );
}

function Row(props: { id: string; command: PaletteCommand; active: boolean; onPoint: () => void }) {
  const { mark, label, detail, aside } = props.command;
  return (
    <div
      id={props.id}
      role="option"
      aria-selected={props.active}
      className={classes.row}
      onMouseMove={props.onPoint}
      onClick={() => run(props.command)}
    >
      {mark}
      <div>
        <bdi>{label}</bdi>
        {detail && <bdi className={classes.detail}>{detail}</bdi>}
      </div>
      <span className={classes.aside}>{aside}</span>
    </div>
  );
}
