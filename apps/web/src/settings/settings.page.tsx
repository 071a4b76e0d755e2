import { useDocumentTitle } from '@mantine/hooks';
import { Link } from '@tanstack/react-router';
import design from '../design/design.module.css';
import { TabbedPage } from '../design/layout.view.js';
import { useProject } from '../projects/project.hook.js';
import { SETTINGS_TABS } from './tabs.js';

export function SettingsPage() {
  const { project } = useProject();
  useDocumentTitle(`Settings · ${project.name}`);
  return (
    <TabbedPage title="Settings">
      {SETTINGS_TABS.flatMap((tabs, group) =>
        tabs.map(({ label, to }, index) => (
          <Link
            key={to}
            to={to}
            params={{ project: project.key }}
            activeOptions={{ exact: label === 'General' }}
            className={design.tab}
            data-starts-group={(group > 0 && index === 0) || undefined}
          >
            {label}
          </Link>
        )),
      )}
    </TabbedPage>
  );
}
