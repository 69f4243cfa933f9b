// Every value reaches the page through here as a text node, and so can never become markup.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * A call takes only so many arguments, and a table may have more rows than that.
 *
 * @param {Node[]} nodes
 */
export function fragment(nodes) {
  const made = document.createDocumentFragment();
  for (const node of nodes) made.append(node);
  return made;
}

/**
 * @param {string} label
 * @param {() => void} act
 */
export function button(label, act) {
  const made = element("button", "", label);
  made.addEventListener("click", act);
  return made;
}

/**
 * @param {string} label
 * @param {(Node | string)[]} details
 */
export function term(label, ...details) {
  return element("div", "", element("dt", "", label), element("dd", "", ...details));
}
