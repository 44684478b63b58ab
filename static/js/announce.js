// Reads a reply to screen readers once it is finished, never while it grows.

const running = () => [...document.querySelectorAll(".message.running")];
let watched = running();

export function announce(text) {
  if (document.ariaNotify) document.ariaNotify(text);
  else document.getElementById("announcer").textContent = text;
}

document.addEventListener("redrawn", () => {
  for (const reply of watched) {
    if (!reply.isConnected || reply.matches(".running")) continue;
    const parts = reply.querySelectorAll(":scope > .text, .outcome p");
    announce([...parts].map((part) => part.innerText).join("\n"));
  }
  watched = running();
});
