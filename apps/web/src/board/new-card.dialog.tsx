import {
  Button,
  Checkbox,
  Group,
  Modal,
  SimpleGrid,
  Stack,
  Textarea,
  TextInput,
} from '@mantine/core';
import { IconPencil, IconPlayerPlay } from '@tabler/icons-react';
import { useState } from 'react';
import { cards, work } from '../api/clients.js';
import { withinWipLimit } from '../cards/card-commands.js';
import {
  AssigneeField,
  CardsField,
  ColumnField,
  criteriaOf,
  PriorityField,
  TypeField,
} from '../cards/card-fields.view.js';
import { notifyOfRefusal, useCommand } from '../design/command.hook.js';
import { useDraft } from '../design/draft.hook.js';
import { submitProps } from '../design/form.view.js';
import { Notice, RefusalNotice } from '../design/notice.view.js';
import { same } from '../forms/edits.js';
import { useProject } from '../projects/project.hook.js';
import { BLANK_CARD, takesNewCards, waitsForRun } from './new-card.js';

export default function NewCardDialog(props: { column?: string; onClose: () => void }) {
  const { project, workflow } = useProject();
  const [stored, store, discard] = useDraft(`card.${project.key}`, BLANK_CARD);
  // The form has its own state, so that a draft in another tab does not replace it. A stored draft
  // may lack fields.
  const [draft, show] = useState({ ...BLANK_CARD, ...stored });
  const [resumed, setResumed] = useState(!same(draft, BLANK_CARD));
  function setDraft(next: typeof draft) {
    show(next);
    store(next);
  }
  function startAfresh() {
    setDraft(BLANK_CARD);
    setResumed(false);
  }
  const [column, setColumn] = useState(
    props.column ?? workflow.newCards ?? workflow.columns[0]?.slug ?? '',
  );
  const field = <Name extends keyof typeof draft>(name: Name) => ({
    value: draft[name],
    onChange: (value: (typeof draft)[Name]) => setDraft({ ...draft, [name]: value }),
  });
  const text = (name: 'title' | 'description' | 'criteria' | 'baseBranch') => ({
    value: draft[name],
    onChange: (event: { target: { value: string } }) => field(name).onChange(event.target.value),
  });

  const create = useCommand(async (run: boolean) => {
    const request = {
      ...draft,
      project: project.key,
      column,
      parent: draft.parent[0],
      baseBranch: draft.baseBranch.trim() || undefined,
      criteria: criteriaOf(draft.criteria),
    };
    const card = await withinWipLimit((overrideWip) =>
      cards.createCard({ ...request, overrideWip }),
    );
    if (!card) return;
    discard();
    props.onClose();
    if (!run || !card.actions.includes('run')) return;
    await work
      .runCard({ card: card.key })
      .catch((error) => notifyOfRefusal(`${card.key} was created, but not started`, error));
  });
  const button = { size: 'sm', disabled: !draft.title.trim(), loading: create.isPending };

  return (
    <Modal opened title="New card" size={680} onClose={props.onClose}>
      <form {...submitProps(() => create.mutate(false))}>
        <Stack gap="sm">
          {resumed && (
            <Notice
              icon={IconPencil}
              remedy={
                <Button variant="default" onClick={startAfresh}>
                  Discard
                </Button>
              }
            >
              You began this card earlier, and did not create it.
            </Notice>
          )}
          <TextInput data-autofocus label="Title" dir="auto" {...text('title')} />
          <Textarea
            label="Description"
            placeholder="What should change, and why. Markdown works."
            autosize
            minRows={4}
            maxRows={14}
            {...text('description')}
          />
          <Textarea
            label="Acceptance criteria"
            placeholder="One to a line"
            autosize
            minRows={2}
            maxRows={8}
            {...text('criteria')}
          />
          <SimpleGrid cols={{ base: 2, xs: 3 }} spacing="sm">
            <TypeField label="Type" {...field('type')} />
            <PriorityField label="Priority" {...field('priority')} />
            <ColumnField
              label="Column"
              columns={workflow.columns.filter(takesNewCards)}
              value={column}
              onChange={setColumn}
            />
            <AssigneeField label="Assignee" {...field('assignee')} />
            <CardsField label="Parent" single {...field('parent')} />
            <CardsField label="Depends on" {...field('dependencies')} />
            <TextInput
              label="Base branch"
              placeholder={draft.parent.length > 0 ? "The parent's" : "The project's"}
              spellCheck={false}
              {...text('baseBranch')}
            />
          </SimpleGrid>
          <RefusalNotice error={create.error} />
          <Group gap="xs" mt="xs">
            <Checkbox
              label="Express"
              description="Skips the columns that allow it."
              mr="auto"
              checked={draft.express}
              onChange={(event) => field('express').onChange(event.target.checked)}
            />
            {waitsForRun(workflow, column, draft.type) && (
              <Button
                {...button}
                variant="default"
                leftSection={<IconPlayerPlay size={14} />}
                onClick={() => create.mutate(true)}
              >
                Create and run
              </Button>
            )}
            <Button {...button} type="submit">
              Create
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
