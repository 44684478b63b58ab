// The viewer beside the chat. It is open while it has contents, and follows changes to the chat.

const viewer = document.getElementById("viewer");
const byId = (id) => document.getElementById(id);
const covered = document.querySelectorAll("main > :not(#find), #sidebar, #panel");
const covers = () => !viewer.hidden && getComputedStyle(viewer).position === "fixed";
// What the viewer's contents are drawn from, as far as the page tells.
const sources = () => byId("documents").outerHTML.replaceAll(" htmx-request", "") + byId("memory").dataset.summary;
const lastMessage = () => byId("branch-end").value;
let seen = { sources: sources(), last: lastMessage() };
let opener = null;

function settle() {
  for (const each of covered) each.inert = covers();
}

function open() {
  opener = document.activeElement;
  document.dispatchEvent(new Event("chat-wanted"));
  viewer.hidden = false;
  settle();
  if (!opener.closest("#find")) viewer.focus();
}

export function closeViewer() {
  const hadFocus = viewer.contains(document.activeElement) || document.activeElement === document.body;
  viewer.replaceChildren();
  viewer.hidden = true;
  settle();
  if (hadFocus) (opener?.checkVisibility() ? opener : byId("draft")).focus();
}

const address = () => viewer.firstElementChild?.dataset.address;

function refresh() {
  if (address()) htmx.ajax("GET", address(), { source: viewer, target: viewer, swap: "fill" });
}

// The viewer may have closed, or gone on to something else, before a refresh is answered.
const isOutdated = ({ requestConfig }) => requestConfig.elt === viewer && requestConfig.path !== address();
viewer.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isOutdated(detail)) detail.shouldSwap = false;
});

viewer.addEventListener("htmx:afterSwap", () => viewer.hidden && open());
document.addEventListener("chat-wanted", () => covers() && closeViewer());
viewer.addEventListener("click", ({ target }) => target.closest("[data-closes-viewer]") && closeViewer());
viewer.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog[open], :popover-open")) closeViewer();
});
addEventListener("resize", () => viewer.hidden || settle());

// Its document has been erased, or is not on this branch.
viewer.addEventListener("htmx:responseError", (event) => {
  if (event.target !== viewer || event.detail.xhr.status !== 404) return;
  event.stopPropagation();
  if (!isOutdated(event.detail)) closeViewer();
});

viewer.addEventListener("htmx:afterRequest", ({ detail }) => detail.xhr.status === 204 && refresh());
document.addEventListener("redrawn", () => {
  const before = seen;
  seen = { sources: sources(), last: lastMessage() };
  const follows = viewer.querySelector("[data-follows-messages]");
  if (seen.sources !== before.sources || (follows && seen.last !== before.last)) refresh();
});
document.addEventListener("branch-changed", () => {
  // What these have loaded may quote something that has just been erased.
  for (const lazy of viewer.querySelectorAll("[data-lazy]")) lazy.remove();
  refresh();
});
