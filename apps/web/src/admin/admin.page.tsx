import { useDocumentTitle } from '@mantine/hooks';
import { IconShieldCog } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import design from '../design/design.module.css';
import { Empty } from '../design/empty.view.js';
import { TabbedPage } from '../design/layout.view.js';
import { useCaller } from '../api/caller.hook.js';

/** Each has its route in admin.routes.ts. */
const TABS = [
  { label: 'People', to: '/admin' },
  { label: 'Audit log', to: '/admin/audit' },
  { label: 'Set-aside events', to: '/admin/set-aside' },
] as const;

export function AdminLayout() {
  const { admin } = useCaller();
  useDocumentTitle('Administration · Yardmaster');
  if (!admin) {
    return (
      <Empty icon={IconShieldCog} title="Only an admin manages the installation">
        A project’s own settings are under Settings in that project.
      </Empty>
    );
  }
  return (
    <TabbedPage title="Administration">
      {TABS.map(({ label, to }) => (
        <Link key={to} to={to} activeOptions={{ exact: to === '/admin' }} className={design.tab}>
          {label}
        </Link>
      ))}
    </TabbedPage>
  );
}
