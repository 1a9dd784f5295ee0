"use strict";
const [slider, playButton, counter, plot, plotted] = ["frame", "play", "shown", "plot", "plotted"].map(id => document.getElementById(id));
const lastFrame = Number(slider.max);
const runs = [...document.querySelectorAll("script.run")].map((element, at) => {
  const run = JSON.parse(element.textContent);
  run.color = element.dataset.color;
  run.context = document.querySelectorAll(".stages canvas")[at].getContext("2d");
  run.atlas = Object.assign(new Image(), { src: run.film.atlas });
  run.picture = -1;
  return run;
});
let startedAt = null;

function paintStage(run, frame) {
  const { side, across, stride, changes } = run.film;
  const wanted = Math.floor(frame / stride), columns = run.context.canvas.width / side, squares = new Map();
  for (let picture = wanted < run.picture ? 0 : run.picture + 1; picture <= wanted; picture++) {
    for (let at = 0; at < changes[picture].length; at += 2) squares.set(changes[picture][at], changes[picture][at + 1]);
  }
  const corner = (number, perRow) => [number % perRow * side, Math.floor(number / perRow) * side, side, side];
  for (const [place, square] of squares) run.context.drawImage(run.atlas, ...corner(square, across), ...corner(place, columns));
  run.picture = wanted;
}

const MARGIN = { left: 56, right: 12, top: 14, bottom: 24 };

function paintPlot(frame) {
  const [width, height, context] = [plot.clientWidth, plot.clientHeight, plot.getContext("2d")];
  [plot.width, plot.height] = [width * devicePixelRatio, height * devicePixelRatio];
  context.scale(devicePixelRatio, devicePixelRatio);
  const series = runs.map(run => run.series[plotted.selectedIndex] ?? []);
  const values = series.flat().filter(value => value !== null);
  const [low, high] = [Math.min, Math.max].map(pick => values.reduce((a, b) => pick(a, b), values[0] ?? 0));
  const x = at => MARGIN.left + at / Math.max(lastFrame, 1) * (width - MARGIN.left - MARGIN.right);
  const y = value => height - MARGIN.bottom - (value - low) / (high - low || 1) * (height - MARGIN.top - MARGIN.bottom);
  const line = (color, thickness, points) => {
    Object.assign(context, { strokeStyle: color, lineWidth: thickness, lineJoin: "round" }).beginPath();
    points.forEach(point => context.lineTo(...point));
    context.stroke();
  };
  Object.assign(context, { font: "12px system-ui, sans-serif", fillStyle: "#5c637a", textAlign: "right", textBaseline: "middle" });
  for (const value of [low, (low + high) / 2, high]) {
    line("#e3e9f5", 1, [[x(0), y(value)], [x(lastFrame), y(value)]]);
    context.fillText(Number(value.toPrecision(4)), MARGIN.left - 6, y(value));
  }
  context.fillText(`frame ${lastFrame}`, x(lastFrame), height - 10);
  series.forEach((values, at) => {
    line(runs[at].color, 2, values.flatMap((value, frame) => value === null ? [] : [[x(frame), y(value)]]));
    document.querySelectorAll(".legend span")[at].textContent = values[frame] ?? "none";
  });
  line("#2b3147", 1, [[x(frame), 0], [x(frame), height - MARGIN.bottom]]);
}

function show(frame) {
  slider.value = frame;
  counter.textContent = `Frame ${slider.value}`;
  runs.forEach(run => paintStage(run, slider.valueAsNumber));
  if (plot) paintPlot(slider.valueAsNumber);
}

function pauseAt(frame) {
  startedAt = null;
  playButton.textContent = "Play";
  show(frame);
}

function tick() {
  if (startedAt === null) return;
  const frame = Math.floor((performance.now() - startedAt) * 30 / 1000);
  if (frame >= lastFrame) return pauseAt(lastFrame);
  show(frame);
  requestAnimationFrame(tick);
}

Promise.all(runs.map(run => new Promise(resolve => run.atlas.onload = resolve))).then(() => {
  playButton.onclick = () => {
    if (startedAt !== null) return pauseAt(slider.valueAsNumber);
    startedAt = performance.now() - slider.valueAsNumber % lastFrame * 1000 / 30;
    playButton.textContent = "Pause";
    tick();
  };
  slider.oninput = () => pauseAt(slider.valueAsNumber);
  for (const button of document.querySelectorAll("[data-frame]")) {
    button.onclick = () => {
      pauseAt(Number(button.dataset.frame));
      scrollTo(0, 0);
    };
  }
  if (plot) {
    plotted.onchange = window.onresize = () => show(slider.valueAsNumber);
    plot.onclick = event => pauseAt(Math.round((event.offsetX - MARGIN.left) / (plot.clientWidth - MARGIN.left - MARGIN.right) * lastFrame));
  }
  show(0);
  document.body.classList.add("ready");
});
