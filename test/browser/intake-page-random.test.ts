import { describeRandomVisits } from './random-visit.ts';

describeRandomVisits([1, 2, 3, 4, 5, 6], 20);
