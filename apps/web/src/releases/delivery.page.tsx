import { useQuery } from '@connectrpc/connect-query';
import { Select, Stack, TagsInput, TextInput } from '@mantine/core';
import {
  type Delivery,
  DeliverySchema,
  ReleaseService,
} from '#browser-contracts/release/v1/release';
import { maskOf } from '../api/clients.js';
import design from '../design/design.module.css';
import { LoadingOrError } from '../design/empty-state.view.js';
import { CommandInput } from '../design/form.view.js';
import { Heading } from '../design/layout.view.js';
import { numberCheck, numberIn, textOf } from '../design/numbers.js';
import { OwnerForm, SaveBar } from '../forms/save-bar.view.js';
import { useSettingsForm } from '../forms/settings-form.hook.js';
import { useProject } from '../projects/project.hook.js';
import { releases } from './release-client.js';

const CHOICES = {
  cadence: { merge: 'As soon as a card has merged', batch: 'When an approver cuts a batch' },
  method: {
    none: 'Not at all: released at once',
    forge: 'By the forge, whose deployment is watched',
    command: 'By a command on a runner',
  },
  judge: { agent: "The workflow's release judge, or an approver", person: 'Only an approver' },
};

const LABELS = {
  cadence: 'A release begins',
  method: 'It is deployed',
  deployCommand: 'Deploy command',
  smokeCommand: 'Smoke command',
  soakMinutes: 'Soak time, in minutes',
  rollbackCommand: 'Rollback command',
  tags: 'Runner tags',
  judge: 'The verdict is given by',
};

type Values = Pick<Delivery, keyof typeof LABELS & keyof Delivery> & { soakMinutes: string };

const MINUTES_A_WEEK = 7 * 24 * 60;

export function DeliveryPage() {
  const { project } = useProject();
  const { data, error } = useQuery(ReleaseService.method.getDelivery, { project: project.key });
  return data ? (
    <DeliveryForm stored={data} />
  ) : (
    <LoadingOrError what="The delivery settings" error={error} />
  );
}

function DeliveryForm({ stored }: { stored: Delivery }) {
  const project = useProject().project.key;
  const form = useSettingsForm<Delivery, Values>({
    name: `${project}.delivery`,
    labels: LABELS,
    stored,
    valuesOf: (delivery) => ({
      ...delivery,
      soakMinutes: textOf(Math.round((100 * delivery.soakSeconds) / 60) / 100),
    }),
    checks: { soakMinutes: numberCheck({ most: MINUTES_A_WEEK }) },
    read: () => releases.getDelivery({ project }),
    write({ soakMinutes, ...others }, { version }) {
      const soakSeconds = Math.round((numberIn(soakMinutes ?? '') ?? 0) * 60);
      const delivery = soakMinutes === undefined ? others : { ...others, soakSeconds };
      const updateMask = maskOf(DeliverySchema, delivery);
      return releases.updateDelivery({ project, delivery, updateMask, version });
    },
  });
  const { method } = form.values;
  const select = (name: keyof typeof CHOICES) => (
    <Select
      {...form.field(name)}
      data={Object.entries(CHOICES[name]).map(([value, label]) => ({ value, label }))}
      allowDeselect={false}
    />
  );
  const command = (step: 'deploy' | 'smoke' | 'rollback', description: string) => (
    <CommandInput {...form.text(`${step}Command`)} description={description} />
  );

  return (
    <Stack maw={760}>
      <Heading title="Delivery">
        How merged cards reach production. A release in flight keeps the settings with which it
        began.
      </Heading>
      <OwnerForm form={form}>
        <Stack className={design.panel} p="lg">
          {select('cadence')}
          {select('method')}
          {method === 'command' &&
            command('deploy', 'Runs once, in a clean checkout of the release.')}
          {method !== 'none' && (
            <>
              {command('smoke', 'Exits 0 while production is well.')}
              <TextInput
                {...form.text('soakMinutes')}
                description="Smoke checks go on this long before the verdict."
                inputMode="decimal"
              />
              {command('rollback', 'Runs after a bad verdict.')}
              <TagsInput
                {...form.field('tags')}
                description="Only a runner with all of these runs the commands."
              />
              {select('judge')}
            </>
          )}
          <SaveBar form={form} />
        </Stack>
      </OwnerForm>
    </Stack>
  );
}
