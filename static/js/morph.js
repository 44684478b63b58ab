// Makes an element like a newer rendering of it in place, so that focus, typed text, selection and
// whatever is open all stay. So do children marked data-guest, and what htmx has loaded into an
// element marked data-lazy.

export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue;
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  if (!old.hasAttribute("data-lazy")) morphChildren(old, fresh.childNodes);
}

// Leaves the nodes before `start` as they are.
export function morphChildren(parent, freshNodes, start = parent.firstChild) {
  let cursor = start;
  for (const fresh of [...freshNodes]) {
    const old = counterpart(fresh, cursor);
    if (!old) {
      parent.insertBefore(fresh, cursor);
      continue;
    }
    // Nothing is ever moved, since that would take its focus.
    removeBetween(cursor, old);
    cursor = old.nextSibling;
    morph(old, fresh);
  }
  removeBetween(cursor, null);
}

function counterpart(fresh, cursor) {
  if (fresh.nodeType !== Node.ELEMENT_NODE) return cursor?.nodeType === fresh.nodeType && cursor;
  while (cursor && kind(cursor) !== kind(fresh)) cursor = cursor.nextSibling;
  return cursor;
}

function kind(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  // htmx would keep its listeners on an element that lost its request.
  const requests = node.hasAttribute("hx-get") || node.hasAttribute("hx-post");
  return `${node.nodeName} ${node.getAttribute("id") || node.classList[0]} ${requests}`;
}

function removeBetween(node, end) {
  while (node !== end) {
    const next = node.nextSibling;
    if (!node.hasAttribute?.("data-guest")) node.remove();
    node = next;
  }
}
