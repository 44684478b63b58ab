// Attaching files by button, drop or paste, and opening the viewer.
// The server draws a file's chip once it has the file. Until then, the chip is drawn here.

const LONG_PASTE = 3000;
const GLANCE = 1500; // ms in which nobody has read a new notice

const input = document.getElementById("file-input");
const dropZone = document.getElementById("drop-zone");
const { form } = input;
const box = form.querySelector("textarea");
const list = copy("uploads-list");
document.getElementById("staged").before(list);

let queue = Promise.resolve(); // One at a time, so that files keep their order.
let pending = 0;
let heldSend = null;
let refusedAt = -Infinity;

function copy(templateId) {
  return document.getElementById(templateId).content.firstElementChild.cloneNode(true);
}

function show(templateId, name) {
  const item = list.appendChild(copy(templateId));
  if (name) item.querySelector("[data-name]").textContent = name;
  return item;
}

function refuse(file, reason) {
  show("upload-refused", file.name).querySelector("[data-reason]").textContent = reason;
  // The user must get to read this before a message goes without the file.
  if (heldSend) dropHeldSend();
  else refusedAt = performance.now();
}

// Resolves to whether the server took the file.
function attach(file) {
  if (file.size > Number(input.dataset.limit)) return refuse(file, input.dataset.tooBig);
  const chip = show("upload-progress", file.name);
  const cancel = new AbortController();
  chip.querySelector("button").onclick = () => {
    cancel.abort();
    chip.remove();
    dropHeldSend();
  };
  pending += 1;
  queue = queue.then(async () => {
    const taken = !cancel.signal.aborted && (await upload(file, chip, cancel.signal));
    chip.remove();
    pending -= 1;
    if (!pending) releaseHeldSend();
    return taken;
  });
  return queue;
}

function upload(file, chip, signal) {
  const request = new XMLHttpRequest(); // fetch reports no upload progress.
  const body = new FormData();
  body.append("file", file);
  request.open("POST", input.dataset.url);
  const headers = { ...JSON.parse(document.body.getAttribute("hx-headers")), "HX-Request": true };
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
  request.responseType = "document";
  request.upload.onprogress = ({ loaded, total }) => {
    chip.querySelector("progress").value = loaded / total;
  };
  signal.onabort = () => request.abort();
  return new Promise((resolve) => {
    request.onloadend = () => {
      if (request.status !== 204 && !signal.aborted) {
        refuse(file, request.response?.querySelector(".notice p")?.textContent ?? input.dataset.failed);
      }
      resolve(request.status === 204);
    };
    request.send(body);
  });
}

// A message sent during an upload waits for it, unless a file turns out not to go with it.

function refusals() {
  return String(new FormData(form).getAll("seen_refusal"));
}

function dropHeldSend() {
  heldSend?.note.remove();
  heldSend = null;
}

function releaseHeldSend() {
  const unchanged = heldSend?.refusals === refusals();
  dropHeldSend();
  if (unchanged) form.requestSubmit();
}

document.addEventListener("submit", (event) => {
  if (event.target !== form) return;
  const unread = performance.now() - refusedAt < GLANCE;
  refusedAt = -Infinity;
  if (!pending && !unread) return list.replaceChildren();
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!unread) heldSend ??= { refusals: refusals(), note: show("send-waits") };
}, { capture: true });

// The button

document.getElementById("attach").addEventListener("click", () => input.click());
input.addEventListener("change", () => {
  for (const file of input.files) attach(file);
  input.value = "";
  box.focus();
});

// Dropping

let entered = 0; // Every element under the pointer reports entering and leaving.

function onFileDrag(type, handle) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    handle(event.dataTransfer);
    dropZone.togglePopover(entered > 0);
  });
}

onFileDrag("dragenter", () => (entered += 1));
onFileDrag("dragleave", () => (entered = Math.max(0, entered - 1)));
onFileDrag("dragover", (transfer) => (transfer.dropEffect = "copy"));
onFileDrag("drop", ({ items }) => {
  entered = 0;
  for (const item of items) {
    if (item.webkitGetAsEntry()?.isDirectory) refuse(item.getAsFile(), input.dataset.folder);
    else if (item.kind === "file") attach(item.getAsFile());
  }
  box.focus();
});

// Pasting

let offer = null;

function replaceDraft(text) {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  box.focus();
}

function offerFile(text) {
  offer?.item.remove();
  const item = show("long-paste");
  offer = { item, text };
  item.querySelector("[data-accept]").onclick = async () => {
    const time = new Date().toTimeString().slice(0, 8).replaceAll(":", ".");
    item.remove();
    replaceDraft(box.value.replace(text, ""));
    const taken = await attach(new File([text], `${input.dataset.pasteName} ${time}.txt`));
    if (!taken) replaceDraft(box.value + text);
  };
}

box.addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  // Word and Excel put a picture of what was copied beside its text.
  if (files.length && !(types.includes("text/plain") && types.includes("text/html"))) {
    event.preventDefault();
    for (const file of files) attach(file);
    return;
  }
  const text = event.clipboardData.getData("text/plain").replace(/\r\n?/g, "\n");
  if (text.length >= LONG_PASTE) offerFile(text);
});

box.addEventListener("input", () => {
  if (!offer || box.value.includes(offer.text)) return;
  offer.item.remove();
  offer = null;
});

// The viewer

document.addEventListener("htmx:load", ({ target }) => {
  if (!target.matches(".file-viewer")) return;
  target.onclose = () => target.remove();
  target.showModal();
});
