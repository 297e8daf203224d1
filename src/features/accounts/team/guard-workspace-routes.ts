import type { FastifyReply, FastifyRequest } from 'fastify';
import { TOKEN_PREFIX } from '../../../contract/dashboard/access-tokens.ts';
import { ApiError, notFound } from '../../../contract/errors.ts';
import { roleCan, rolesThatCan } from '../../../contract/roles.ts';
import { bearerToken } from '../../../platform/http/bearer-token.ts';
import { isPerProject, type Member, type Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { checkNotSuspended } from '../../workspaces/index.ts';
import { checkSecondFactorRule } from '../factors/workspace-rule.ts';
import { signedInUser } from '../sessions/sessions.ts';
import { memberByToken } from '../tokens/authenticate-token.ts';
import { membershipOf } from './memberships.ts';
import { LIMITED_ACCESS } from './team-rules.ts';

/** By the access token if there is one, and otherwise by the cookie. Undefined for somebody from outside the workspace. */
async function findMember(
  services: Services,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Member | undefined> {
  const workspaceId = (request.params as { workspaceId: string }).workspaceId.toLowerCase();
  const secret = bearerToken(request);
  if (secret?.startsWith(TOKEN_PREFIX)) {
    const member = await memberByToken(services, secret, request.ip);
    return member.workspaceId === workspaceId ? member : undefined;
  }
  const { id: userId, email } = await signedInUser(services, request, reply);
  const membership = await membershipOf(services.db, workspaceId, userId);
  return (
    membership && {
      workspaceId,
      ...membership,
      userId,
      email,
      label: email,
      publicName: email,
      address: request.ip,
    }
  );
}

/** Why the member may not use the route, if they may not. */
function refusalOf(
  { role, tokenId, projectIds }: Member,
  route: FastifyRequest['routeOptions'],
): string | undefined {
  const { permission, peopleOnly, perPerson } = route.config;
  if (permission === undefined) return 'No role may do this.';
  if (tokenId && peopleOnly)
    return 'An access token cannot make tokens, change the team or see billing. Do this in the dashboard.';
  if (projectIds?.length === 0)
    return "This access token's maker may no longer see any of its projects. Use another token.";
  if (projectIds && !isPerProject(route) && (tokenId || !perPerson)) return LIMITED_ACCESS;
  if (roleCan(role, permission)) return undefined;
  const needed = `this needs the role ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(rolesThatCan(permission))}`;
  return tokenId
    ? `This access token acts with the role ${role}, and ${needed}. Use a token that has it.`
    : `Your role here is ${role}, and ${needed}. Ask an owner for another role.`;
}

/** Puts every route added afterwards behind a cookie or an access token, and the rules in its `config`. */
export function guardWorkspaceRoutes(routes: Routes, services: Services): void {
  routes.decorateRequest('member');

  routes.addHook('onRoute', ({ method, url, config }) => {
    if (config?.permission === undefined)
      throw new Error(`${method} ${url} must name its config.permission.`);
  });

  routes.addHook('onRequest', async (request, reply) => {
    const member = await findMember(services, request, reply);
    if (member === undefined) throw notFound('workspace');
    // Before any refusal, so that the request log says who was refused.
    request.member = member;
    await checkSecondFactorRule(services.db, member);
    if (member.tokenId || !request.routeOptions.config.whileSuspended)
      await checkNotSuspended(services.db, member.workspaceId);
    const refusal = refusalOf(member, request.routeOptions);
    if (refusal) throw new ApiError('FORBIDDEN', refusal);
  });
}
