import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { shell } from './parent.routes.js';

const admin = createRoute({
  getParentRoute: () => shell,
  path: 'admin',
  component: lazy(() => import('../admin/admin.layout.js'), 'AdminLayout'),
});

const adminTabs = [
  createRoute({
    getParentRoute: () => admin,
    path: '/',
    component: lazy(() => import('../admin/people.tab.js'), 'PeopleTab'),
  }),
] as const;

export const adminRoutes = admin.addChildren(adminTabs);
