import { createRoute, lazyRouteComponent as lazy } from '@tanstack/react-router';
import { SignInPage, tradeLinkCode } from '../login/sign-in.page.js';
import { returnFromProvider } from '../login/sign-on.js';
import { root } from './parent.routes.js';

const signIn = createRoute({
  getParentRoute: () => root,
  path: 'sign-in',
  beforeLoad: ({ location }) => tradeLinkCode(location),
  component: SignInPage,
});

const signOn = createRoute({
  getParentRoute: () => root,
  path: 'sign-on',
  beforeLoad: returnFromProvider,
});

const invite = createRoute({
  getParentRoute: () => root,
  path: 'invite',
  component: lazy(() => import('../people/invite.page.js'), 'InvitePage'),
});

export const signInRoutes = [signIn, signOn, invite] as const;
