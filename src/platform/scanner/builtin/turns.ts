// Shares the scanning thread between workspaces. While several have scans under way, each runs one at a time
// and rotates through its own, so forty scans get no more of the thread than one.

/** How long one scan may keep the thread before the others get a turn. */
const TURN_MS = 1;

interface WorkspaceScans {
  running: number;
  waiting: (() => void)[];
}

const workspaces = new Map<string, WorkspaceScans>();

function endTurn(scans: WorkspaceScans): void {
  scans.running--;
  // A workspace that is alone runs all of its scans, since zlib unpacks them on other cores.
  const places = workspaces.size === 1 ? scans.waiting.length : scans.running === 0 ? 1 : 0;
  for (const resume of scans.waiting.splice(0, places)) {
    scans.running++;
    setImmediate(resume);
  }
}

/** Runs `scan`, which awaits `pause` often. Its first turn comes at once, and is all that a small file needs. */
export async function takingTurns<Result>(
  workspaceId: string,
  onTurnEnd: () => void,
  scan: (pause: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const scans = workspaces.get(workspaceId) ?? { running: 0, waiting: [] };
  workspaces.set(workspaceId, scans);
  scans.running++;
  let turnStart = performance.now();
  try {
    return await scan(async () => {
      if (performance.now() - turnStart < TURN_MS) return;
      onTurnEnd();
      await new Promise<void>((resume) => {
        scans.waiting.push(resume);
        endTurn(scans);
      });
      turnStart = performance.now();
    });
  } finally {
    endTurn(scans);
    if (scans.running === 0) workspaces.delete(workspaceId);
  }
}
