import { describeRandomVisits } from '../browser/random-visit.ts';

const seeds = Array.from({ length: 60 }, (_, at) => 100 + at);
describeRandomVisits(seeds, 40);
