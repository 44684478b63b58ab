// Find in this chat. The server counts and places the matches, and the words are marked here.
// The marks are highlights, which leave the page's own elements as the server drew them.

import { closeViewer } from "./documents.js";
import { jump } from "./jump.js";
import { centre } from "./scroll.js";
import { isComposing } from "./sending.js";

const TYPING_MS = 200;
const bar = document.getElementById("find");
const box = bar.querySelector("input");
const status = document.getElementById("found");
const viewer = document.getElementById("viewer");
const found = () => status.firstElementChild?.dataset ?? {};

let number = 1;
let typing = null;
let going = false; // whether the answer that is awaited is one to go to
let current = null; // the depth of the match in view

export const isFinding = () => document.activeElement === box;

export function openFind() {
  document.dispatchEvent(new Event("chat-wanted"));
  bar.hidden = false;
  box.focus();
  box.select();
}

function ask(wanted, goes = true) {
  clearTimeout(typing);
  typing = null;
  number = wanted;
  going ||= goes;
  htmx.ajax("GET", bar.dataset.url, { source: bar, target: status, values: { q: box.value, number } })
    .catch(() => {}); // A newer request has replaced it, or notices.js shows its failure.
}

function* ranges(root) {
  const { pattern } = found();
  if (!root || !pattern) return;
  const words = new RegExp(pattern, "gu");
  for (const text of root.querySelectorAll(".text, .said, .carried > .prose, .file-passage pre")) {
    const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode()) {
      for (const { index, 0: word } of nodes.currentNode.data.matchAll(words)) {
        const range = new Range();
        range.setStart(nodes.currentNode, index);
        range.setEnd(nodes.currentNode, index + word.length);
        yield range;
      }
    }
  }
}

function mark() {
  const roots = { found: document, "found-here": document.getElementById(`message-${current}`) };
  for (const [name, root] of Object.entries(roots)) {
    const highlight = new Highlight();
    for (const range of ranges(root)) highlight.add(range);
    CSS.highlights.set(name, highlight);
  }
}

const adjoins = (one, next) => next?.startContainer === one.endContainer && next.startOffset - one.endOffset < 3;

// Shows the words where they stand together, or else the first of them.
async function reveal(message) {
  centre(message);
  // The words may be in the part of a long message that is not shown yet.
  const rest = message.querySelector(".show-all");
  if (rest?.checkVisibility() && ranges(message).next().done) {
    await htmx.ajax("GET", rest.getAttribute("hx-get"), message.querySelector(".text"));
  }
  mark();
  const marks = [...ranges(message)];
  const best = marks.find((each, index) => adjoins(each, marks[index + 1])) ?? marks[0];
  if (!best) return;
  best.startContainer.parentElement.scrollIntoView({ block: "nearest", inline: "nearest" });
  centre(best);
}

function closePassage() {
  if (viewer.querySelector(".file-passage")) closeViewer();
}

status.addEventListener("htmx:afterSwap", () => {
  const { depth, passage } = found();
  number = Number(found().number ?? 1);
  if (going) {
    going = false;
    current = depth;
    if (passage) htmx.ajax("GET", passage, viewer);
    else closePassage();
    if (depth) jump(Number(depth), reveal);
  }
  mark();
});

box.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => ask(1), TYPING_MS);
});

const step = (by) => ask(typing ? 1 : number + by);

bar.addEventListener("submit", (event) => {
  event.preventDefault();
  step(Number(event.submitter?.value ?? 1));
});

bar.addEventListener("keydown", (event) => {
  if (isComposing(event)) return;
  if (event.key === "Escape") bar.reset();
  else if (event.key === "Enter" && event.shiftKey && event.target === box) step(-1);
  else return;
  event.preventDefault();
});

bar.addEventListener("reset", () => {
  clearTimeout(typing);
  htmx.trigger(bar, "htmx:abort");
  closePassage();
  bar.hidden = true;
  status.replaceChildren();
  const reached = document.getElementById(`message-${current}`);
  (reached ?? document.getElementById("scroller")).focus({ preventScroll: true });
  [typing, current, going] = [null, null, false];
  mark();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-finds]")) openFind();
  if (!target.dataset.goesTo) return;
  box.focus();
  ask(Number(target.dataset.goesTo));
});

viewer.addEventListener("htmx:afterSwap", () => bar.hidden || mark());
document.addEventListener("redrawn", () => bar.hidden || mark());
document.addEventListener("branch-changed", () => bar.hidden || typing || ask(number, false));
