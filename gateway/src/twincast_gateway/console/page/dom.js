// Building the page. A string only ever becomes a text node.

export function byId(id) {
  return document.getElementById(id);
}

/** `name` is a tag and its classes, such as "p.soft". A child that is null or false is left out. */
export function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.filter(Boolean));
  return made;
}

export function configured(node, properties) {
  return Object.assign(node, properties);
}

export function button(name, label, onclick) {
  return configured(element(name, label), { type: "button", onclick });
}

export function notice() {
  return configured(element("p.notice"), { role: "alert" });
}

/** It can scroll, so the keyboard must be able to reach it. */
export function codeBlock(text) {
  return configured(element("pre", text), { tabIndex: 0 });
}

export function focusFirstControl(node) {
  node.querySelector("textarea, select, input, button")?.focus();
}

/** Calls `action` at that interval while the page is seen, and when it is seen again. */
export function whileSeen(seconds, action, signal) {
  const ifSeen = () => document.hidden || action();
  const timer = setInterval(ifSeen, seconds * 1000);
  document.addEventListener("visibilitychange", ifSeen, { signal });
  signal?.addEventListener("abort", () => clearInterval(timer));
}

/** Setting an alert to the text that it has would have it read out again. */
export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
