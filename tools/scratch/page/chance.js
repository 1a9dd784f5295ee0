// Seeded random numbers for the blocks that draw them.

// Scratch also makes the ids of clones and bubbles with `Math.random`. Those must use up no draws,
// so only these blocks get the seeded numbers.
const DRAWING_BLOCKS = /^(operator_random|motion_|data_|looks_switch)/;

/** @param {number} seed */
function splitMix64(seed) {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    let mixed = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    mixed ^= mixed >> 31n;
    return Number(mixed >> 11n) / 2 ** 53;
  };
}

/**
 * @param {import("./scratch.js").Runtime} runtime
 * @param {number} seed
 */
export function seedChance(runtime, seed) {
  const seeded = splitMix64(seed);
  const unseeded = Math.random;
  let isInDrawingBlock = false;
  Math.random = () => (isInDrawingBlock ? seeded() : unseeded());

  for (const [opcode, block] of Object.entries(runtime._primitives)) {
    if (!DRAWING_BLOCKS.test(opcode)) {
      continue;
    }
    runtime._primitives[opcode] = (inputs, utility) => {
      isInDrawingBlock = true;
      const result = block(inputs, utility);
      isInDrawingBlock = false;
      return result;
    };
  }
}
