// The ways in which HTML from the server takes its place. chat/web/pages/tab.py names one each time.

import { morph, morphChildren } from "./morph.js";
import { keepingPlace } from "./scroll.js";

const timeline = document.getElementById("timeline");
const order = (element) => Number(element.dataset.order);

// Messages and markers stand in order of depth. Those beyond what is loaded come with their page.
function place(update) {
  const [older, newer] = [".older", ".newer"].map((end) => timeline.querySelector(end));
  for (const fresh of [...update.children]) {
    if ((older && order(fresh) < order(older)) || (newer && order(fresh) >= order(newer) + 1)) continue;
    const old = document.getElementById(fresh.id);
    if (old && order(old) === order(fresh)) {
      morph(old, fresh);
    } else {
      old?.remove();
      const next = [...timeline.children].find((each) => order(each) > order(fresh));
      timeline.insertBefore(fresh, next ?? newer);
    }
    htmx.process(fresh.parentNode === timeline ? fresh : old);
  }
}

const swaps = {
  place,

  mark(update) {
    for (const marker of timeline.querySelectorAll(".compaction")) {
      if (!update.children.namedItem(marker.id)) marker.remove();
    }
    place(update);
  },

  replace(update) {
    // What these have loaded may quote something that has just been erased.
    for (const lazy of timeline.querySelectorAll("[data-lazy]")) lazy.remove();
    morphChildren(timeline, update.childNodes);
    const changed = timeline.dataset.version !== update.dataset.version;
    timeline.dataset.version = update.dataset.version;
    htmx.process(timeline);
    if (changed) document.dispatchEvent(new Event("branch-changed"));
  },

  extend(page, button) {
    button.replaceWith(page);
    htmx.process(timeline);
  },

  fill(contents, target) {
    morphChildren(target, contents.childNodes);
    htmx.process(target);
  },

  grow(update) {
    const text = timeline.querySelector(`.running #${update.dataset.into}`);
    if (text) morphChildren(text, update.children, text.children[update.dataset.keep] ?? null);
  },

  morph(update) {
    for (const fresh of [...update.children]) {
      const old = document.getElementById(fresh.id);
      if (!old) continue;
      morph(old, fresh);
      htmx.process(old);
    }
  },

  signal({ dataset }) {
    document.dispatchEvent(new CustomEvent(dataset.name, { detail: dataset }));
  },
};

// If `change` takes the focused control away, the focus goes to the nearest thing around it.
function keepingFocus(change) {
  const focused = document.activeElement;
  const around = [];
  for (let each = focused; (each = each.parentElement?.closest("[tabindex], details")); ) around.push(each);
  change();
  if (focused.isConnected && !focused.disabled) return;
  const nearest = around.map((each) => document.getElementById(each.id) ?? each).find((each) => each.isConnected);
  (nearest?.querySelector(":scope:is(details) > summary") ?? nearest)?.focus({ preventScroll: true });
}

htmx.defineExtension("live", {
  handleSwap(name, target, update) {
    if (!(name in swaps)) return false;
    keepingFocus(() => keepingPlace(() => swaps[name](update, target)));
    if (name !== "grow") document.dispatchEvent(new CustomEvent("redrawn", { detail: name }));
    return true;
  },
});
