// The outline marks the subject that is being read, and opens on it.

import { anchor } from "./scroll.js";

const viewer = document.getElementById("viewer");

function markCurrent() {
  const message = document.querySelector(".message:focus") ?? anchor() ?? document.querySelector(".message:last-of-type");
  const depth = Number(message?.dataset.order);
  const holds = ({ dataset }) => Number(dataset.first) <= depth && depth < Number(dataset.end);
  const link = [...viewer.querySelectorAll(".subject")].findLast((each) => holds(each) && each.checkVisibility())?.firstElementChild;
  viewer.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "location");
  return link;
}

let revealed = null;

viewer.addEventListener("htmx:afterSettle", () => {
  const link = markCurrent();
  if (!link || revealed === viewer.firstElementChild) return;
  revealed = viewer.firstElementChild;
  link.scrollIntoView({ block: "center" });
});
viewer.addEventListener("toggle", markCurrent, { capture: true });
document.getElementById("scroller").addEventListener("scrollend", markCurrent);
document.getElementById("timeline").addEventListener("focusin", markCurrent);
