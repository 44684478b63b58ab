// Keeps what is typed in the browser's storage until the server has it.
//
// A draft is stored under its name and the slot of the page that wrote it, so that two tabs never
// overwrite each other. A page starts from its own tab's draft, or else from the newest.

const PREFIX = "draft:";
const SIGNED_OUT = "signed-out";
const slot = Math.random().toString(36).slice(2);
const earlierSlot = sessionStorage.getItem("slot");
sessionStorage.setItem("slot", slot);

// What this page has stored. Another tab that has taken a draft over may remove it.
const held = new Map();

const keys = (start) => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
const nameOf = (key) => key.slice(PREFIX.length).split("|")[0];
const stored = (key) => JSON.parse(localStorage.getItem(key));

function remove(key) {
  held.delete(key);
  localStorage.removeItem(key);
}

export const names = (start) => new Set(keys(start).map(nameOf));

// Erases the drafts whose names start so, whichever tab wrote them.
export function erase(start) {
  for (const key of [...keys(start), ...held.keys()]) if (key.startsWith(PREFIX + start)) remove(key);
}

export class Draft {
  constructor(name) {
    const found = keys(name).filter((key) => nameOf(key) === name);
    const own = found.find((key) => [slot, earlierSlot].includes(key.split("|")[1]));
    this.name = name;
    this.key = own ?? found.sort((a, b) => stored(b).at - stored(a).at)[0];
    this.value = this.key && stored(this.key);
    if (own) this.write(this.value);
  }

  // Replaces the draft that this one started from, unless its tab has changed that since.
  write(value) {
    const key = `${PREFIX}${this.name}|${slot}`;
    if (this.key && this.key !== key && stored(this.key)?.at === this.value?.at) remove(this.key);
    this.key = key;
    this.value = value && { ...value, at: Date.now() };
    if (!value) return remove(key);
    held.set(key, JSON.stringify(this.value));
    localStorage.setItem(key, held.get(key));
  }
}

// A field that has data-draft keeps a draft of that name until its form is sent or reset.
const drafts = new WeakMap();

function restoreAll(root) {
  for (const field of root.querySelectorAll("[data-draft]")) {
    if (drafts.has(field)) continue;
    const draft = new Draft(field.dataset.draft);
    drafts.set(field, draft);
    if (!draft.value) continue;
    field.value = draft.value.text;
    if (field.value === field.defaultValue) draft.write(null);
    else field.closest("dialog")?.showModal(); // Closed, it would pass for saved.
  }
}

function dropAll(form) {
  for (const field of form.querySelectorAll("[data-draft]")) drafts.get(field)?.write(null);
}

restoreAll(document);
document.addEventListener("htmx:load", ({ target }) => restoreAll(target), { capture: true });
document.addEventListener("input", ({ target: field }) => {
  drafts.get(field)?.write(field.value === field.defaultValue ? null : { text: field.value });
});
document.addEventListener("reset", ({ target }) => dropAll(target), { capture: true });
// The socket may have redrawn the form away by the time that its answer comes.
document.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
  if (target.matches("form")) xhr.addEventListener("load", () => xhr.status < 300 && dropAll(target));
});

// A rewritten statement or document name may repeat any message, so its draft goes with each erasure.
document.addEventListener("erased", ({ detail: { chat, what } }) => {
  const start = what === "all" ? chat : `${chat}:rewrite`;
  for (const field of document.querySelectorAll(`[data-draft^="${start}"]`)) field.value = field.defaultValue;
  erase(start);
});

document.addEventListener("submit", ({ target }) => {
  if (!target.matches("#sign-out, #logout-form")) return;
  localStorage.setItem(SIGNED_OUT, Date.now()); // Other tabs hear of this before the removals.
  erase("");
});

addEventListener("storage", ({ key, newValue }) => {
  if (key === SIGNED_OUT) erase("");
  else if (held.has(key) && newValue === null) localStorage.setItem(key, held.get(key));
});
