// Loads a project into Scratch and steps it a frame at a time.
import { seedChance } from "./chance.js";
import { Clock, settle } from "./clock.js";
import { SilentAudio } from "./sounds.js";
import { traceLine } from "./state.js";
import { countTurns } from "./turns.js";
import { HEIGHT, User, WIDTH } from "./user.js";

const FRAMES_IN_A_SECOND = 30;

/** @param {Clock} clock */
function assembleScratch(clock) {
  // Scratch finds what is under the mouse from the canvas's size on the page.
  const canvas = document.body.appendChild(document.createElement("canvas"));
  const renderer = new window.ScratchRender(canvas);
  renderer.resize(WIDTH, HEIGHT);
  renderer.setUseGpuMode("ForceCPU");

  const vm = new window.VirtualMachine();
  vm.attachStorage(new window.ScratchStorage.ScratchStorage());
  vm.attachRenderer(renderer);
  vm.attachAudioEngine(new SilentAudio(clock));
  vm.attachV2BitmapAdapter(new window.ScratchSVGRenderer.BitmapAdapter());
  vm.runtime.currentStepTime = 1000 / FRAMES_IN_A_SECOND;
  return vm;
}

/**
 * Scratch calls a project loaded while the browser is still reading its SVG pictures.
 * @param {import("./scratch.js").Skin | undefined} skin
 */
function isLoading(skin) {
  if (!skin?._svgImage || skin._svgImageLoaded) {
    return false;
  }
  const isBroken = skin._svgImage.complete && skin._svgImage.naturalWidth === 0;
  return !isBroken && !skin.size.includes(0);
}

/**
 * Clicks the green flag.
 * @param {{ project: string, seed: number }} start The project is an `.sb3` in base 64.
 */
export async function startRun({ project, seed }) {
  const clock = new Clock();
  clock.takeOverDate();
  const vm = assembleScratch(clock);
  const { runtime } = vm;
  seedChance(runtime, seed);
  countTurns(runtime.sequencer);

  await vm.loadProject(Uint8Array.from(atob(project), (letter) => letter.charCodeAt(0)).buffer);
  while (runtime.renderer._allSkins.some(isLoading)) {
    await new Promise((resolve) => setTimeout(resolve, 5));
  }

  clock.takeOverTimers();
  const user = new User(vm);
  vm.greenFlag();
  let frame = 0;
  return {
    /**
     * Runs the next frame, and gives its line of the trace.
     * @param {import("../input.js").Action[]} actions
     */
    async step(actions) {
      frame += 1;
      await clock.moveTo(Math.floor((frame * 1000) / FRAMES_IN_A_SECOND));
      user.giveAnswers();
      await settle();
      for (const action of actions) {
        user.act(action);
        await settle();
      }
      runtime._step();
      await settle();
      return traceLine(runtime, frame);
    },
  };
}

window.startRun = startRun;
