// The site plan and its time slider.
"use strict";

const slider = document.getElementById("slider");
const playButton = document.getElementById("play");
const routes = [...document.querySelectorAll("#routes path")];
const craneGroups = document.querySelectorAll("#replay .crane");
const doings = document.querySelectorAll("#doings span");
const allMoves = data.cranes.flatMap((crane) => crane.moves).sort((a, b) => a[0] - b[0]);
let playing = null;

function setAttributes(element, values) {
  for (const [name, value] of Object.entries(values)) element.setAttribute(name, value);
}

function showCrane(crane, group, time) {
  const [x, y, heading] = valuesAt(crane.track, time);
  group.setAttribute("transform", `translate(${x} ${y})`);
  group.querySelector(".carrier").setAttribute("transform", `rotate(${-heading})`);
  const lift = crane.lifts.find(({ span }) => span[0] <= time && time < span[1]);
  group.querySelector(".hook").classList.toggle("absent", !lift);
  if (!lift) return;
  const [slew, radius, rotation] = valuesAt(lift.path, time);
  const hook = `${radius * Math.cos((slew * Math.PI) / 180)} ${-radius * Math.sin((slew * Math.PI) / 180)}`;
  const [width, height] = lift.size;
  const transform = `translate(${hook}) rotate(${-rotation})`;
  setAttributes(group.querySelector(".load"), { x: -width / 2, y: -height / 2, width, height, transform });
  group.querySelector(".boom").setAttribute("d", `M0 0L${hook}`);
}

function doing(crane, time) {
  const spell = crane.spells.find(([start, end]) => start <= time && time < end);
  const [cause, why] = time >= data.end ? crane.last : spell ? [data.causes[spell[2]], spell[3]] : ["off hire", ""];
  return cause + (why && `: ${why}`);
}

function show(time) {
  slider.value = time;
  const blockers = data.blockers.filter(([since, until]) => since <= time && time < (until ?? Infinity)).flatMap((row) => row[2]);
  let set = 0;
  for (const shape of shapes) {
    const there = stands(shape, time);
    shape.element.classList.toggle(shape.kind === "module" ? "to-come" : "absent", !there);
    shape.element.classList.toggle("blocker", blockers.includes(shape.id));
    set += there && shape.kind === "module";
  }
  for (const route of routes) {
    route.classList.toggle("absent", time < Number(route.dataset.since));
    route.classList.toggle("faint", time >= Number(route.dataset.until) && time < data.end);
    route.classList.toggle("bold", time < Number(route.dataset.until));
  }
  data.cranes.forEach((crane, index) => {
    showCrane(crane, craneGroups[index], time);
    doings[index].textContent = doings[index].title = doing(crane, time);
    craneGroups[index].classList.toggle("off-hire", doings[index].title.startsWith("off hire"));
  });
  document.getElementById("clock").value = `${clockTime(time)} · ${set} set`;
}

/** A second shows a hundredth of the run, but no move passes in less than half a second. */
function advanced(time, seconds) {
  const pace = (data.end - data.begin) / Math.min(100, 5 + allMoves.length);
  const underWay = allMoves.filter(([start, end]) => start <= time && time < end);
  const slowest = Math.min(pace, ...underWay.map(([start, end]) => 2 * (end - start)));
  const nextMove = allMoves.find(([start]) => start > time)?.[0] ?? data.end;
  return Math.min(time + seconds * slowest, nextMove);
}

function play(time, lastMs) {
  playButton.textContent = "Pause";
  playing = requestAnimationFrame((nowMs) => {
    const next = advanced(time, Math.min((nowMs - (lastMs ?? nowMs)) / 1000, 0.1));
    show(next);
    if (next < data.end) play(next, nowMs);
    else pause();
  });
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  playButton.textContent = "Play";
}

function seek(time) {
  pause();
  show(time);
}

slider.addEventListener("input", () => seek(slider.valueAsNumber));
slider.addEventListener("keydown", (event) => {
  const hours = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!hours) return;
  event.preventDefault(); // the slider's own step is one second
  seek(Math.max(data.begin, Math.min(data.end, slider.valueAsNumber + hours * 3600)));
});
playButton.addEventListener("click", () => {
  if (playing) pause();
  else play(slider.valueAsNumber < data.end ? slider.valueAsNumber : data.begin);
});
document.addEventListener("click", ({ target }) => {
  if (target.dataset?.time) seek(Number(target.dataset.time));
});
show(data.end);
