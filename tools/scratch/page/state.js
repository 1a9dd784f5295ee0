// A frame's line of the trace.

/** @import { Runtime, Target } from "./scratch.js" */

/**
 * @param {Target} target
 * @param {"" | "list"} type Scratch's type for a plain variable is empty.
 */
function valuesOf(target, type) {
  const variables = Object.values(target.variables).filter((variable) => variable.type === type);
  return Object.fromEntries(variables.map((variable) => [variable.name, variable.value]));
}

/** @param {Target} target */
function stateOf(target) {
  const name = target.getName();
  const costume = target.currentCostume + 1;
  const data = { variables: valuesOf(target, ""), lists: valuesOf(target, "list") };
  if (target.isStage) {
    return { name, costume, ...data };
  }
  const { x, y, direction, size, visible } = target;
  const say = target.getCustomState("Scratch.looks")?.text ?? "";
  return { name, clone: !target.isOriginal, x, y, direction, size, costume, visible, say, ...data };
}

/**
 * @param {Runtime} runtime
 * @param {number} frame
 */
export function traceLine(runtime, frame) {
  const targets = runtime.targets.toSorted((one, other) => one.getLayerOrder() - other.getLayerOrder());
  return JSON.stringify({ frame, targets: targets.map(stateOf) }, (_, value) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );
}
