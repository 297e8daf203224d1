import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BodyBudget } from './body-budget.ts';

test('the total stays in bounds, and a sender within an equal share loses nothing', () => {
  const step = fc.record({ body: fc.nat(11), bytes: fc.integer({ min: 1, max: 9000 }), ends: fc.boolean() });
  const property = fc.property(fc.array(step, { maxLength: 200, size: 'max' }), (steps) => {
    const budget = new BodyBudget(30_000);
    const total = (sender = '') =>
      bodies.reduce((sum, body) => sum + (body.sender.startsWith(sender) ? body.cost : 0), 0);
    const bodies = Array.from({ length: 12 }, (_, n) => ({
      sender: `sender ${n % 3}`,
      cost: 0,
      drop() {
        expect(total(this.sender)).toBeGreaterThan(10_000);
        this.cost = 0;
      },
    }));
    for (const { body: n, bytes, ends } of steps) {
      bodies[n].cost += bytes + 256;
      budget.hold(bodies[n], Buffer.alloc(bytes));
      expect(total()).toBeLessThanOrEqual(30_000);
      if (!ends) continue;
      budget.release(bodies[n]);
      bodies[n].cost = 0;
    }
  });
  fc.assert(property, { seed: 413, numRuns: 100 });
});
