import fc from 'fast-check';
import { expect, it } from 'vitest';
import { equalShare } from './eviction.ts';

it('finds the share that fills the room exactly', () =>
  fc.assert(
    fc.property(fc.array(fc.nat(1000)), fc.nat(3000), (held, room) => {
      const sum = (cap: number) => held.reduce((total, bytes) => total + Math.min(bytes, cap), 0);
      expect(sum(equalShare(held, room))).toBeCloseTo(Math.min(room, sum(1000)));
    }),
    { seed: 14 },
  ));
