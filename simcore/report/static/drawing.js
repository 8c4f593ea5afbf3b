// The site as it stood at some time. The replay's shapes are the one source of every drawing.
"use strict";

const shapes = [...document.querySelectorAll("#shapes path")].map((element) => ({
  element,
  id: element.dataset.id,
  kind: element.classList[0],
  since: element.classList.contains("scenery") ? -Infinity : Number(element.dataset.since ?? Infinity),
  until: Number(element.dataset.until ?? Infinity),
}));

function stands(shape, time) {
  return shape.since <= time && time < shape.until;
}

/** Fills each `data-standing` group under `root`, with one path for each kind of thing. */
function drawStanding(root) {
  for (const group of root.querySelectorAll("[data-standing]")) {
    const standing = shapes.filter((shape) => stands(shape, Number(group.dataset.standing)));
    for (const kind of ["scenery", "zone", "obstacle", "facility", "module", "line", "nearest"]) {
      const own = standing.filter((shape) => (kind === "nearest" ? shape.id === group.dataset.nearest : shape.kind === kind));
      const path = group.appendChild(document.createElementNS(group.namespaceURI, "path"));
      path.setAttribute("class", kind);
      path.setAttribute("d", own.map((shape) => shape.element.getAttribute("d")).join(""));
    }
  }
}

drawStanding(document);
