import { Button, Combobox, useCombobox } from '@mantine/core';
import { IconCheck, IconChevronDown } from '@tabler/icons-react';
import { useEffect, useState } from 'react';
import { capitalised } from '../design/words.js';
import { type Facet, useBoardView, valuesOf } from './board-view.hook.js';
import classes from './search.module.css';

interface Option {
  value: string;
  label: string;
  detail?: string;
}

interface Props {
  facet: Facet;
  options: Option[];
  /** Set to offer the typed text as an option, because the board shows only some of the values. */
  takesAny?: boolean;
  onOpen: () => void;
}

export function FacetMenu({ facet, options, takesAny, onOpen }: Props) {
  const { view, change } = useBoardView();
  const [search, setSearch] = useState('');
  const store = useCombobox({
    onDropdownOpen: () => {
      onOpen();
      store.focusSearchInput();
    },
    onDropdownClose: (source) => {
      setSearch('');
      if (source === 'keyboard') store.focusTarget();
    },
  });
  const { selectFirstOption } = store;
  useEffect(() => void (search && selectFirstOption()), [search, selectFirstOption]);

  const chosen = valuesOf(view, facet);
  const typed = search.trim().toLowerCase();
  const optionOf = (value: string): Option =>
    options.find((option) => option.value === value) ?? { value, label: value };
  const values = [...options.map(({ value }) => value), ...chosen, takesAny ? typed : ''];
  const shown = [...new Set(values.filter(Boolean))]
    .map(optionOf)
    .filter(({ label, detail = '' }) => `${label} ${detail}`.toLowerCase().includes(typed));

  function toggle(value: string) {
    const next = chosen.includes(value)
      ? chosen.filter((other) => other !== value)
      : [...chosen, value];
    change({ [facet]: next.join(',') || undefined });
  }

  const name = capitalised(facet);
  return (
    <Combobox
      store={store}
      width={260}
      position="bottom-start"
      keepMounted={false}
      onOptionSubmit={toggle}
    >
      <Combobox.Target withAriaAttributes={false} withKeyboardNavigation={false}>
        <Button
          variant={chosen.length > 0 ? 'default' : 'subtle'}
          color="gray"
          px={8}
          maw={260}
          aria-haspopup="listbox"
          aria-expanded={store.dropdownOpened}
          rightSection={<IconChevronDown size={12} />}
          onClick={() => store.toggleDropdown()}
        >
          {name}
          {chosen.length > 0 && `: ${chosen.map((value) => optionOf(value).label).join(', ')}`}
        </Button>
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Search
          aria-label={name}
          placeholder={takesAny ? `Type a ${facet}` : 'Search'}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Combobox.Options aria-label={name} aria-multiselectable className={classes.options}>
          {shown.map(({ value, label, detail }) => (
            <Combobox.Option
              key={value}
              value={value}
              aria-checked={chosen.includes(value)}
              className={classes.option}
            >
              <bdi>{label}</bdi>
              <bdi className={classes.detail}>{detail}</bdi>
              {chosen.includes(value) && <IconCheck size={14} />}
            </Combobox.Option>
          ))}
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  );
}
