// Keeps the signs of what is no longer sent in step with the meter.

const scroller = document.getElementById("scroller");
const timeline = document.getElementById("timeline");
const cutoffs = () => document.getElementById("meter").dataset;

// The summarised part has one sign at a time: the line where it ends, or else a tag over the view.
function signSummary() {
  const line = timeline.querySelector(".cut");
  const last = timeline.querySelector(".message:last-of-type");
  const inSummary = line
    ? line.getBoundingClientRect().top > scroller.getBoundingClientRect().bottom
    : Number(last?.dataset.order) < Number(cutoffs().summary);
  document.getElementById("summarised").hidden = !inSummary;
}

document.addEventListener("redrawn", () => {
  for (const tag of document.querySelectorAll("[data-cutoff]")) {
    tag.hidden = Number(tag.dataset.position) >= Number(cutoffs()[tag.dataset.cutoff]);
  }
  signSummary();
});
scroller.addEventListener("scroll", signSummary, { passive: true });
signSummary();
