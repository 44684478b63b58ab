// The scroller is laid out from its end, so the browser itself follows a reply while the view is
// there. Anywhere else, what is being read stays put.

const MARGIN = 48; // pixels, which hold a day separator
const scroller = document.getElementById("scroller");
const timeline = document.getElementById("timeline");
const toEnd = document.getElementById("to-end");

// A message whose version is being switched stays put, even at the end, until the new one is here.
let held = null;
let heldVersion = "";
let opened = null;
let justOpened = null;

const atEnd = () => scroller.scrollTop > -2 && !timeline.querySelector(".newer");
const version = (message) => message?.querySelector(".versions")?.textContent;
const top = (element) => element.getBoundingClientRect().top;

// The message being read, or nothing while the view follows the end.
export function anchor() {
  if (held?.isConnected) return held;
  if (atEnd()) return null;
  const edge = top(scroller);
  const messages = [...timeline.querySelectorAll(".message")];
  return messages.find((message) => message.getBoundingClientRect().bottom > edge);
}

export function keepingPlace(change) {
  const element = anchor();
  const before = element && top(element);
  change();
  if (element?.isConnected && top(element) !== before) scroller.scrollTop += top(element) - before;
  offerEnd();
}

export function goToEnd() {
  held = null;
  scroller.scrollTop = 0;
  if (timeline.querySelector(".newer")) document.dispatchEvent(new CustomEvent("place-wanted"));
}

// Brings an element or a range to the middle of the view, or its start to the top if it is tall.
export function centre(target) {
  held = null;
  const room = scroller.clientHeight - target.getBoundingClientRect().height;
  scroller.scrollTop += top(target) - top(scroller) - Math.max(room / 2, MARGIN);
}

function offerEnd() {
  toEnd.hidden = scroller.scrollTop > -200 && !timeline.querySelector(".newer");
}

scroller.addEventListener("scroll", offerEnd, { passive: true });
toEnd.addEventListener("click", () => {
  goToEnd();
  scroller.focus();
});

// Shows as much of an open disclosure as fits, from its top.
function reveal(details) {
  details.scrollIntoView({ block: "nearest" });
  details.firstElementChild.scrollIntoView({ block: "nearest" });
}

timeline.addEventListener("click", ({ target }) => {
  held = target.closest(".versions")?.closest(".message");
  heldVersion = version(held);
  const summary = target.closest("summary");
  if (!summary) return;
  opened = summary.parentElement;
  const before = top(summary);
  requestAnimationFrame(() => {
    scroller.scrollTop += top(summary) - before;
    if (opened.open) reveal(opened);
  });
}, { capture: true });

// Revealing moves the page under the pointer, so the rest of a double click must not press a button.
timeline.addEventListener("click", (event) => {
  if (event.detail < 2 || !justOpened) justOpened = event.target.closest("summary");
  else if (event.target.closest("a, button, summary")) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, { capture: true });

timeline.addEventListener("htmx:afterSwap", ({ target }) => {
  const details = target.matches("[data-lazy]") && target.closest("details");
  if (details && (details === opened || timeline.lastElementChild.contains(details))) reveal(details);
});

document.addEventListener("redrawn", () => {
  if (version(held) !== heldVersion) held = null;
});

const linked = timeline.querySelector(".linked");
if (linked) centre(linked);
offerEnd();
