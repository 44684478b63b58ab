// The side panels. Where there is room they are columns that can be put away; elsewhere, drawers.

import { closeViewer } from "./documents.js";

const viewer = document.getElementById("viewer");
const main = document.querySelector("main");
const scrim = document.querySelector(".scrim");
const drawers = [...document.querySelectorAll(".drawer")];
const floats = (drawer) => getComputedStyle(drawer).position === "fixed";
const togglers = (drawer) => document.querySelectorAll(`[data-toggles="${drawer.id}"]`);

// A column that was never put away or asked for shows while it has something in it: see layout.css.
function place(drawer, away) {
  drawer.classList.toggle("away", away === "true");
  drawer.classList.toggle("wanted", away === "false");
}

function toggleColumn(drawer) {
  const key = `${drawer.id}-away`;
  const wasShown = drawer.checkVisibility();
  place(drawer, null);
  if (drawer.checkVisibility() === wasShown) localStorage.setItem(key, wasShown);
  else localStorage.removeItem(key);
  place(drawer, localStorage.getItem(key));
}

function toggle(drawer) {
  if (floats(drawer)) drawer.classList.toggle("open");
  else toggleColumn(drawer);
  main.inert = drawer.matches(".open");
  if (drawer.checkVisibility()) drawer.focus();
  else [...togglers(drawer)].find((button) => main.contains(button)).focus();
}

function closeAll() {
  for (const drawer of drawers) {
    if (drawer.matches(".open") && floats(drawer)) toggle(drawer);
  }
}

for (const drawer of drawers) {
  place(drawer, localStorage.getItem(`${drawer.id}-away`));
  // It must not vanish under a user who removes the last thing in it.
  drawer.addEventListener("focusin", () => drawer.classList.add("wanted"));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-toggles]");
  if (!button) return;
  const drawer = document.getElementById(button.dataset.toggles);
  // The viewer stands in the knowledge base's place.
  const replaced = drawer.id === "panel" && !viewer.hidden;
  if (replaced) closeViewer();
  if (!replaced || !drawer.checkVisibility()) toggle(drawer);
  else drawer.focus();
});
scrim.addEventListener("click", closeAll);
document.addEventListener("chat-wanted", closeAll);
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog[open], :popover-open")) closeAll();
});
addEventListener("resize", () => {
  for (const drawer of drawers) if (!floats(drawer)) drawer.classList.remove("open");
  main.inert = drawers.some((drawer) => drawer.matches(".open"));
});
