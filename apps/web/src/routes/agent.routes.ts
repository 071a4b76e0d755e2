import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { settings } from './parent.routes.js';

const agent = createRoute({
  getParentRoute: () => settings,
  path: 'agents/$agent',
  remountDeps: ({ params }) => params.agent,
  component: lazy(() => import('../agents/agent.layout.js'), 'AgentLayout'),
});

const agentTabs = [
  createRoute({
    getParentRoute: () => agent,
    path: '/',
    component: lazy(() => import('../agents/instructions.tab.js'), 'InstructionsTab'),
  }),
  createRoute({
    getParentRoute: () => agent,
    path: 'columns',
    component: lazy(() => import('../agents/columns.tab.js'), 'AgentColumnsTab'),
  }),
  createRoute({
    getParentRoute: () => agent,
    path: 'scorecard',
    component: lazy(() => import('../agents/scorecard.tab.js'), 'ScorecardTab'),
  }),
] as const;

export const agentRoutes = agent.addChildren(agentTabs);
