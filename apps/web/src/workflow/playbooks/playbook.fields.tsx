import {
  Checkbox,
  Group,
  NumberInput,
  Select,
  SimpleGrid,
  Switch,
  Textarea,
  TextInput,
} from '@mantine/core';
import { CARD_TYPES, type Playbook, type RoundKind } from '#workflow';
import { capitalised } from '../../design/words.js';
import { useProject } from '../../projects/project.context.js';
import { COUNT, countOf } from '../changes/part.fields.js';
import classes from '../workflow.module.css';

const KINDS: { value: RoundKind; label: string }[] = [
  { value: 'work', label: 'Work: may commit' },
  { value: 'read', label: 'Read: plans, files cards, reports' },
  { value: 'review', label: 'Review: gives a verdict' },
];

/** Those that show their own problem. */
export const FALLIBLE_FIELDS: (keyof Playbook)[] = [
  'agent',
  'kind',
  'from',
  'working',
  'to',
  'briefLimit',
  'timeLimitMinutes',
  'model',
  'exclusive',
];

interface Props {
  values: Playbook;
  problemAt: (field: string) => string | undefined;
  onChange: (change: Partial<Playbook>) => void;
}

export function PlaybookFields({ values, problemAt, onChange }: Props) {
  const { workflow, is } = useProject();
  const readOnly = !is('owner');
  const columns = workflow.columns.map(({ slug, name }) => ({ value: slug, label: name }));
  const field = (key: keyof Playbook) => ({ readOnly, error: problemAt(key) });
  const choice = (key: 'agent' | 'kind' | 'from' | 'working' | 'to') => ({
    ...field(key),
    allowDeselect: false,
    checkIconPosition: 'right' as const,
    maxDropdownHeight: 420,
    value: values[key] ?? null,
    onChange: (value: string | null) => onChange({ [key]: value ?? undefined }),
  });
  const count = (key: 'briefLimit' | 'timeLimitMinutes') => ({
    ...field(key),
    ...COUNT,
    value: values[key] ?? '',
    onChange: (typed: number | string) => onChange({ [key]: countOf(typed) }),
  });
  const word = (key: 'model' | 'exclusive') => ({
    ...field(key),
    value: values[key] ?? '',
    onChange: ({ target }: { target: HTMLInputElement }) =>
      onChange({ [key]: target.value.trim() || undefined }),
  });
  const toggle = (key: 'manual' | 'whenGreen') => ({
    disabled: readOnly,
    checked: values[key],
    onChange: () => onChange({ [key]: !values[key] }),
  });
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Select label="Agent" data={workflow.agents.map(({ name }) => name)} {...choice('agent')} />
        <Select label="Kind" data={KINDS} {...choice('kind')} />
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <Select label="From" description="Where it starts." data={columns} {...choice('from')} />
        <Select
          label="Working in"
          description="Carried here as the round starts."
          placeholder="The card stays put"
          clearable
          clearButtonProps={{ 'aria-label': 'Clear the working column' }}
          data={columns}
          {...choice('working')}
        />
        <Select label="To" description="Where it goes next." data={columns} {...choice('to')} />
      </SimpleGrid>
      <Checkbox.Group
        label="Card types"
        description="With none ticked, it is for every type."
        readOnly={readOnly}
        value={values.types}
        onChange={(types) => onChange({ types: CARD_TYPES.filter((type) => types.includes(type)) })}
      >
        <Group mt={8} gap="8px 28px">
          {CARD_TYPES.map((type) => (
            <Checkbox key={type} size="xs" value={type} label={capitalised(type)} />
          ))}
        </Group>
      </Checkbox.Group>
      <Textarea
        label="Prompt"
        description="What to do in this column. It follows the agent's instructions in the brief."
        autosize
        minRows={5}
        maxRows={9}
        readOnly={readOnly}
        value={values.prompt}
        onChange={(event) => onChange({ prompt: event.target.value })}
      />
      <div className={classes.pairs}>
        <Switch label="Manual" description="Starts on Run, not on arrival." {...toggle('manual')} />
        <Switch
          label="When green"
          description="Moves on only once checks and reviews have passed."
          {...toggle('whenGreen')}
        />
      </div>
      <SimpleGrid cols={{ base: 2, sm: 4 }}>
        <NumberInput
          label="Brief limit"
          description="Characters of the card."
          placeholder="None"
          {...count('briefLimit')}
        />
        <NumberInput
          label="Time limit"
          description="Minutes for a round."
          placeholder="120"
          {...count('timeLimitMinutes')}
        />
        <TextInput
          label="Model"
          description="For this playbook only."
          placeholder="The agent's"
          {...word('model')}
        />
        <TextInput
          label="Exclusive resource"
          description="One round holds it at a time."
          placeholder="None"
          {...word('exclusive')}
        />
      </SimpleGrid>
    </>
  );
}
