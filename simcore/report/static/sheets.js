// Sheets take the report's place while the address ends in #sheets-lift-3 (one) or #sheets-lift (all of a kind).
"use strict";

function route() {
  const [name, kind] = location.hash.match(/^#(sheets-(lift|move|week)(?:-\d+)?)$/)?.slice(1) ?? [];
  const wanted = name ? [...document.querySelectorAll(`template#${name}, template[id^="${name}-"]`)] : [];
  const [report, pages] = [document.querySelector("main"), document.getElementById("sheet-pages")];
  const returning = report.hidden && !wanted.length;
  pages.replaceChildren(...wanted.map((template) => template.content.cloneNode(true)));
  drawStanding(pages);
  report.hidden = wanted.length > 0;
  document.getElementById("sheets").hidden = !report.hidden;
  if (report.hidden) {
    document.getElementById("back").hash = { lift: "lifts", move: "moves", week: "keep-clear" }[kind];
    scrollTo(0, 0);
  } else if (returning) {
    fitCharts(false);
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }
}

addEventListener("hashchange", route);
route();
