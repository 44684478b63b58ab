// What the composer and the editor share.

// crypto.randomUUID is missing on plain HTTP. The server takes any 32 hex digits.
export function newSendId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Safari ends a composition before its Enter arrives, and marks that key with the code 229.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export function submitOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.defaultPrevented || isComposing(event)) return;
  const touchKeyboard = matchMedia("(pointer: coarse)").matches;
  if (touchKeyboard && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}
