// The side panels. Where there is room they are columns that can be put away; elsewhere, drawers.

const main = document.querySelector("main");
const scrim = document.querySelector(".scrim");
const drawers = [...document.querySelectorAll(".drawer")];
const floats = (drawer) => getComputedStyle(drawer).position === "fixed";
const togglers = (drawer) => document.querySelectorAll(`[data-toggles="${drawer.id}"]`);

function toggle(drawer) {
  if (floats(drawer)) drawer.classList.toggle("open");
  else localStorage.setItem(`${drawer.id}-away`, drawer.classList.toggle("away"));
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
  drawer.classList.toggle("away", localStorage.getItem(`${drawer.id}-away`) === "true");
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-toggles]");
  if (button) toggle(document.getElementById(button.dataset.toggles));
});
scrim.addEventListener("click", closeAll);
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog[open], :popover-open")) closeAll();
});
addEventListener("resize", () => {
  for (const drawer of drawers) if (!floats(drawer)) drawer.classList.remove("open");
  main.inert = drawers.some((drawer) => drawer.matches(".open"));
});
