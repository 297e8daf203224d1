import type { NextConfig } from 'next';

export default {
  // Next would otherwise take Stowage's checkout, with its lock file, for this project's root.
  turbopack: { root: process.cwd() },
  // So that building and running it writes no notes here, and asks no registry for news.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // Both only slow the build of a project this small.
    turbopackFileSystemCacheForBuild: false,
    turbopackSourceMaps: process.env.NODE_ENV === 'development',
  },
} satisfies NextConfig;
