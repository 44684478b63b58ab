// The keys that templates/chat/dialogs/help.html lists.

import { isFinding, openFind } from "./find.js";
import { isComposing } from "./sending.js";

const byId = (id) => document.getElementById(id);
const box = byId("draft");
const search = byId("search");

const query = search.querySelector("input");
let answered = ""; // the query whose results are shown
let opening = false;

// Waits for the results of what has been typed, if those of an earlier query are still shown.
function openFirstHit() {
  opening = answered !== query.value;
  if (!opening) search.querySelector("#search-found :is(a, button)")?.click();
}

query.addEventListener("input", () => (opening = false));
search.addEventListener("htmx:afterSwap", ({ detail }) => {
  answered = detail.requestConfig.parameters.q;
  if (opening) openFirstHit();
});

function action(event) {
  const key = event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key === "k" && !event.shiftKey) return () => byId("open-search").click();
    // Pressed again in Find, or where there is nothing for it to search, it is the browser's own.
    const finds = document.querySelector(".message") && !isFinding() && !event.target.closest("dialog, .viewed:not(.outline)");
    if (key === "f" && !event.shiftKey && finds) return openFind;
    if (key === "o" && event.shiftKey) return () => byId("new-chat").click();
  } else if (key === "escape" && event.shiftKey) {
    return () => box.focus();
  } else if (event.target === box) {
    const running = document.querySelector(".message.running");
    if (key === "escape" && running && !document.querySelector(":popover-open")) return () => byId("stop").click();
    if (key === "arrowup" && !box.value) return () => [...document.querySelectorAll("[data-edits]")].at(-1)?.click();
  } else if (search.contains(event.target)) {
    const stops = [...search.querySelectorAll("[type=search], #search-found :is(a, button)")];
    const step = { arrowdown: 1, arrowup: -1 }[key];
    if (step) return () => stops[stops.indexOf(event.target) + step]?.focus();
    if (key === "enter" && event.target === stops[0]) return openFirstHit;
    if (key === "escape") return () => search.close();
  }
}

document.addEventListener("keydown", (event) => {
  const run = !event.defaultPrevented && !isComposing(event) && action(event);
  if (!run) return;
  event.preventDefault();
  run();
});

// Results would go stale, and might quote what is erased next.
search.addEventListener("close", () => {
  query.value = answered = "";
  opening = false;
  byId("search-found").replaceChildren();
});
