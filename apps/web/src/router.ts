import { createRouter } from '@tanstack/react-router';
import { adminRoutes } from './routes/admin.routes.js';
import { homeRoutes } from './routes/home.routes.js';
import { root, shell } from './routes/parent.routes.js';
import { projectRoutes } from './routes/project.routes.js';
import { signInRoutes } from './routes/sign-in.routes.js';
import { CrashPage, NotFoundPage } from './shell/dead-end.page.js';

export const router = createRouter({
  routeTree: root.addChildren([
    ...signInRoutes,
    shell.addChildren([...homeRoutes, adminRoutes, projectRoutes]),
  ]),
  defaultPreload: 'intent',
  defaultNotFoundComponent: NotFoundPage,
  defaultErrorComponent: CrashPage,
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
  interface HistoryState {
    /** Why the sign-in link was refused. */
    refusal?: string;
  }
}
