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
  createRoute({
    getParentRoute: () => admin,
    path: 'audit',
    component: lazy(() => import('../audit/audit.view.js'), 'AuditLog'),
  }),
  createRoute({
    getParentRoute: () => admin,
    path: 'set-aside',
    component: lazy(() => import('../admin/set-aside.tab.js'), 'SetAsideTab'),
  }),
] as const;

export const adminRoutes = admin.addChildren(adminTabs);
