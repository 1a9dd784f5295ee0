// Counts in place of the two stopwatches by which Scratch ends a frame and a turn.

const TURNS_IN_A_FRAME = 10_000;
const YIELDS_IN_A_TURN = 1_000_000;
/** Scratch's status for a thread that offers to give way. */
const YIELDING = 2;

/** @param {import("./scratch.js").Sequencer} sequencer */
export function countTurns(sequencer) {
  let turns = 0;
  let yields = 0;
  let isLastPass = false;
  let isCalling = false;

  // Scratch reads this one before each pass.
  sequencer.timer = {
    start() {
      turns = 0;
      isLastPass = false;
    },
    timeElapsed: () => (isLastPass || turns >= TURNS_IN_A_FRAME ? Infinity : 0),
  };

  // Scratch reads this one wherever a script without screen refresh could give way.
  const warpTimer = {
    start() {},
    timeElapsed() {
      if (isCalling) {
        return 0;
      }
      yields += 1;
      if (yields < YIELDS_IN_A_TURN) {
        return 0;
      }
      isLastPass = true;
      return Infinity;
    },
  };

  const stepThread = sequencer.stepThread.bind(sequencer);
  sequencer.stepThread = (thread) => {
    if (!thread.updateMonitor) {
      turns += 1;
    }
    yields = 0;
    thread.warpTimer = warpTimer;
    stepThread(thread);
  };

  // Scratch reads the stopwatch at every call, but only a recursive one counts. Such a call is
  // made to yield, which has it counted once, like a wait.
  const stepToProcedure = sequencer.stepToProcedure.bind(sequencer);
  sequencer.stepToProcedure = (thread, procedure) => {
    const counts = thread.peekStackFrame().warpMode && thread.isRecursiveCall(procedure);
    isCalling = true;
    stepToProcedure(thread, procedure);
    isCalling = false;
    if (counts) {
      thread.status = YIELDING;
    }
  };
}
