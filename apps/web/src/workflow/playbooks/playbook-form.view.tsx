import { Checkbox, Group, Select, SimpleGrid, Switch, Textarea, TextInput } from '@mantine/core';
import { CARD_TYPES, type Playbook, type RoundKind } from '#workflow';
import { numberCheck, numberIn, textOf } from '../../design/numbers.js';
import { capitalised } from '../../design/words.js';
import { useProject } from '../../projects/project.hook.js';
import { useWorkflowForm } from '../changes/form.hook.js';
import { Refused } from '../changes/refused.js';
import classes from '../workflow.module.css';
import { newPlaybookLens, playbookLens } from './playbook-lenses.js';

const LABELS = {
  agent: 'Agent',
  kind: 'Kind',
  from: 'From',
  working: 'Working in',
  to: 'To',
  types: 'Card types',
  prompt: 'Prompt',
  manual: 'Manual',
  whenGreen: 'When green',
  briefLimit: 'Brief limit',
  timeLimitMinutes: 'Time limit',
  model: 'Model',
  exclusive: 'Exclusive resource',
};

const COUNT = numberCheck({ whole: true, least: 1 });

const valuesOf = (playbook: Playbook) => ({
  ...playbook,
  working: playbook.working,
  briefLimit: textOf(playbook.briefLimit),
  timeLimitMinutes: textOf(playbook.timeLimitMinutes),
  model: playbook.model ?? '',
  exclusive: playbook.exclusive ?? '',
});

const playbookOf = (values: ReturnType<typeof valuesOf>): Playbook => ({
  ...values,
  briefLimit: numberIn(values.briefLimit),
  timeLimitMinutes: numberIn(values.timeLimitMinutes),
  model: values.model.trim() || undefined,
  exclusive: values.exclusive.trim() || undefined,
});

type PlaybookForm = ReturnType<typeof usePlaybookForm>;

/** With no name, the form adds a playbook that starts as a copy of `opened`. */
export function usePlaybookForm(name: string | undefined, opened: Playbook) {
  const lens = name ? playbookLens(name) : newPlaybookLens;
  return useWorkflowForm({
    name: `playbook.${name ?? `${opened.agent}.${opened.from}.new`}`,
    labels: LABELS,
    checks: { briefLimit: COUNT, timeLimitMinutes: COUNT },
    valuesOf: (workflow) => valuesOf(lens.read(workflow) ?? opened),
    apply(workflow, values) {
      if (name && !lens.read(workflow)) {
        throw Refused.because(
          'Someone else has removed this playbook; to keep it, make a new one.',
        );
      }
      return lens.write(workflow, playbookOf(values));
    },
  });
}

const KINDS: { value: RoundKind; label: string }[] = [
  { value: 'work', label: 'Work: may commit' },
  { value: 'read', label: 'Read: plans, files cards, reports' },
  { value: 'review', label: 'Review: gives a verdict' },
];

/** These fields show their own problem beside them. */
export const FIELDS_WITH_ERRORS: (keyof Playbook)[] = [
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
  form: PlaybookForm;
  problemAt: (field: string) => string | undefined;
}

export function PlaybookFields({ form, problemAt }: Props) {
  const { workflow, is } = useProject();
  const readOnly = !is('owner');
  const columns = workflow.columns.map(({ slug, name }) => ({ value: slug, label: name }));
  const choice = (key: 'agent' | 'kind' | 'from' | 'working' | 'to') => ({
    ...form.decorate(key),
    ...{ readOnly, error: problemAt(key), allowDeselect: false, maxDropdownHeight: 420 },
    checkIconPosition: 'right' as const,
    value: form.values[key] ?? null,
    onChange: (value: string | null) => form.change({ [key]: value ?? undefined }),
  });
  const line = (key: 'briefLimit' | 'timeLimitMinutes' | 'model' | 'exclusive') => {
    const props = form.text(key);
    return { ...props, readOnly, error: props.error ?? problemAt(key) };
  };
  const toggle = (key: 'manual' | 'whenGreen') => ({ ...form.toggle(key), disabled: readOnly });
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Select data={workflow.agents.map(({ name }) => name)} {...choice('agent')} />
        <Select data={KINDS} {...choice('kind')} />
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <Select description="Where it starts." data={columns} {...choice('from')} />
        <Select
          description="Carried here as the round starts."
          placeholder="The card stays put"
          clearable
          clearButtonProps={{ 'aria-label': 'Clear the working column' }}
          data={columns}
          {...choice('working')}
        />
        <Select description="Where it goes next." data={columns} {...choice('to')} />
      </SimpleGrid>
      <Checkbox.Group
        {...form.decorate('types')}
        description="With none ticked, it is for every type."
        readOnly={readOnly}
        value={form.values.types}
        onChange={(types) =>
          form.change({ types: CARD_TYPES.filter((type) => types.includes(type)) })
        }
      >
        <Group mt={8} gap="8px 28px">
          {CARD_TYPES.map((type) => (
            <Checkbox key={type} size="xs" value={type} label={capitalised(type)} />
          ))}
        </Group>
      </Checkbox.Group>
      <Textarea
        {...form.text('prompt')}
        description="What to do in this column. It follows the agent's instructions in the brief."
        autosize
        minRows={5}
        maxRows={9}
        readOnly={readOnly}
      />
      <div className={classes.pairs}>
        <Switch description="Starts on Run, not on arrival." {...toggle('manual')} />
        <Switch
          description="Moves on only once checks and reviews have passed."
          {...toggle('whenGreen')}
        />
      </div>
      <SimpleGrid cols={{ base: 2, sm: 4 }}>
        <TextInput
          description="Characters of the card."
          placeholder="None"
          {...line('briefLimit')}
        />
        <TextInput
          description="Minutes for a round."
          placeholder="120"
          {...line('timeLimitMinutes')}
        />
        <TextInput
          description="For this playbook only."
          placeholder="The agent's"
          {...line('model')}
        />
        <TextInput
          description="One round holds it at a time."
          placeholder="None"
          {...line('exclusive')}
        />
      </SimpleGrid>
    </>
  );
}
