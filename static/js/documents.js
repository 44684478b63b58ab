// The viewer beside the chat. It is open while it has contents, and follows changes to the chat.

const viewer = document.getElementById("viewer");
const covered = document.querySelectorAll("main, #sidebar, #panel");
const list = () => document.getElementById("documents").outerHTML.replaceAll(" htmx-request", "");
let listed = list();
let opener = null;

function settle() {
  const covers = !viewer.hidden && getComputedStyle(viewer).position === "fixed";
  for (const each of covered) each.inert = covers;
}

function open() {
  opener = document.activeElement;
  document.querySelector(".scrim").click();
  viewer.hidden = false;
  settle();
  viewer.focus();
}

function close() {
  viewer.replaceChildren();
  viewer.hidden = true;
  settle();
  (opener?.checkVisibility() ? opener : document.getElementById("draft")).focus();
}

function refresh() {
  const address = viewer.firstElementChild?.dataset.address;
  if (address) htmx.ajax("GET", address, { source: viewer, target: viewer, swap: "fill" });
}

viewer.addEventListener("htmx:afterSwap", () => viewer.hidden && open());
viewer.addEventListener("click", ({ target }) => target.closest("[data-closes-viewer]") && close());
viewer.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog[open], :popover-open")) close();
});
addEventListener("resize", () => viewer.hidden || settle());

// Its document has been erased, or is not on this branch.
viewer.addEventListener("htmx:responseError", (event) => {
  if (event.target !== viewer || event.detail.xhr.status !== 404) return;
  event.stopPropagation();
  close();
});

viewer.addEventListener("htmx:afterRequest", ({ detail }) => detail.xhr.status === 204 && refresh());
document.addEventListener("redrawn", ({ detail: swap }) => {
  const before = listed;
  listed = list();
  if (swap === "replace" || listed !== before) refresh();
});
