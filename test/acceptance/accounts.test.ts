import { expect, test } from 'vitest';
import { newOwner } from '../support/dashboard.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';

const smtp = useSmtp();
const stowage = useStowage({ env: () => smtp.env });

test('an owner made by init signs in and out', async () => {
  const owner = await newOwner(stowage);
  const viewer = await owner.addMember('viewer');
  expect((await viewer.api('GET', '/me')).body.workspaces).toMatchObject([
    { id: owner.workspaceId, role: 'viewer' },
  ]);
  expect((await owner.api('GET', '/me')).body.user).toMatchObject({
    email: owner.email,
    isAdministrator: true,
  });
  expect((await owner.api('POST', '/auth/sign-out')).status).toBe(200);
  expect((await owner.api('GET', '/me')).status).toBe(401);
});
