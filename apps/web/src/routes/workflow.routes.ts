import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { settings } from './parent.routes.js';
import { textIn } from './search.js';

const workflow = createRoute({
  getParentRoute: () => settings,
  path: 'workflow',
  component: lazy(() => import('../workflow/workflow.layout.js'), 'WorkflowLayout'),
});

const workflowTabs = [
  createRoute({
    getParentRoute: () => workflow,
    path: '/',
    validateSearch: (search): { column?: string } => ({ column: textIn(search.column) }),
    component: lazy(() => import('../workflow/columns/columns.tab.js'), 'ColumnsTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'graph',
    component: lazy(() => import('../workflow/graph/graph.tab.js'), 'GraphTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'playbooks',
    component: lazy(() => import('../workflow/playbooks/playbooks.tab.js'), 'PlaybooksTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'rules',
    component: lazy(() => import('../workflow/rules/rules.tab.js'), 'RulesTab'),
  }),
  createRoute({
    getParentRoute: () => workflow,
    path: 'yaml',
    component: lazy(() => import('../workflow/file/file.tab.js'), 'FileTab'),
  }),
] as const;

export const workflowRoutes = workflow.addChildren(workflowTabs);
