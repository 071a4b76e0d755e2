import { useQuery } from '@connectrpc/connect-query';
import { Stack, Switch, Textarea } from '@mantine/core';
import { DemoService, type DemoSettings } from '#browser-contracts/demo/v1/demo';
import design from '../design/design.module.css';
import { LoadingOrError } from '../design/empty-state.view.js';
import { Heading } from '../design/layout.view.js';
import { OwnerForm, SaveBar } from '../forms/save-bar.view.js';
import { useSettingsForm } from '../forms/settings-form.hook.js';
import { useProject } from '../projects/project.hook.js';
import { Secrets } from '../secrets/secrets.page.js';
import { demos } from './demos.hook.js';

export function DemoSettingsPage() {
  const { project, is } = useProject();
  const { data, error } = useQuery(DemoService.method.getDemoSettings, { project: project.key });
  if (!data) return <LoadingOrError what="The demo settings" error={error} />;
  return (
    <Stack maw={760}>
      <Heading title="Demo videos">
        A card’s agent writes a scenario, and a runner records it from the commit that would merge.
      </Heading>
      <DemoForm stored={data} />
      {is('owner') && (
        <Secrets
          title="Demo env"
          job="demo"
          advice="If the scenario signs in, add the password of a throwaway account."
        >
          Secrets for the scenario and the app that it starts. They are masked in videos and logs.
        </Secrets>
      )}
    </Stack>
  );
}

const linesOf = (text = '') => text.split('\n').flatMap((line) => line.trim() || []);

function DemoForm({ stored }: { stored: DemoSettings }) {
  const project = useProject().project.key;
  const form = useSettingsForm({
    name: `${project}.demos`,
    labels: { enabled: 'Record demo videos', paths: 'UI paths' },
    stored,
    valuesOf: ({ enabled, uiPaths }) => ({ enabled, paths: uiPaths.join('\n') }),
    checks: {
      paths: (paths) => (paths.trim() ? undefined : 'Give at least one; ** stands for every file.'),
    },
    read: () => demos.getDemoSettings({ project }),
    write: ({ enabled, paths }, { version }) =>
      demos.updateDemoSettings({ project, enabled, uiPaths: linesOf(paths), version }),
  });
  return (
    <OwnerForm form={form}>
      <Stack className={design.panel} p="lg">
        <Switch
          {...form.toggle('enabled')}
          description="The repository needs a demoflow.config.json, and a runner needs Chromium and ffmpeg."
        />
        <Textarea
          {...form.text('paths')}
          description="Globs, one to a line. Work that changes no file under them is not recorded."
          rows={5}
          spellCheck={false}
          styles={{ input: { fontFamily: 'var(--mono)' } }}
        />
        <SaveBar form={form} />
      </Stack>
    </OwnerForm>
  );
}
