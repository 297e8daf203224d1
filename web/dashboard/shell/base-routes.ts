import { createRootRoute, createRoute } from '@tanstack/react-router';
import { Home, SignedIn } from './signed-in.tsx';
import { WorkspaceLayout } from './workspace-layout.tsx';

export const rootRoute = createRootRoute();

export const signedInRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: 'signed-in',
  component: SignedIn,
});

export const homeRoute = createRoute({ getParentRoute: () => signedInRoute, path: '/', component: Home });

export const workspaceRoute = createRoute({
  getParentRoute: () => signedInRoute,
  path: '/w/$workspaceId',
  component: WorkspaceLayout,
});

/** A `validateSearch` for optional text parameters. */
export function textParams<const Name extends string>(
  ...names: Name[]
): (search: Record<string, unknown>) => Partial<Record<Name, string>> {
  return (search) => {
    const params: Partial<Record<Name, string>> = {};
    for (const name of names) {
      const value = search[name];
      if (typeof value === 'string') params[name] = value;
    }
    return params;
  };
}
