// The page is complete without this script, which filters the cases and shows them a page at a time.
document.documentElement.classList.add("scripted");

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#34;": '"', "&#39;": "'" };
const searchTexts = new WeakMap();

/** A late case's body is still markup. Users' text in it was escaped when the page was written. */
function unfold(row) {
  const folded = row.querySelector("noscript");
  if (folded) folded.outerHTML = folded.textContent;
}

function comparable(text) {
  return text.normalize().toLowerCase();
}

function searchText(row) {
  if (!searchTexts.has(row)) {
    const [heading, body] = row.children;
    let text = body.textContent;
    if (body.localName === "noscript") {
      text = text.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (entity) => ENTITIES[entity]);
    }
    // The lines on saving a case are alike in all of them.
    text = text.slice(0, text.lastIndexOf("Link to this case"));
    searchTexts.set(row, comparable(heading.textContent + text));
  }
  return searchTexts.get(row);
}

function start() {
  const form = document.querySelector("search");
  const box = form.querySelector("[type=search]");
  const lists = [...document.querySelectorAll(".cases")].map((section) => ({
    section,
    rows: [...section.querySelectorAll(".case")],
    more: section.querySelector(".more"),
    pageSize: Number(section.dataset.pageSize),
    pages: 1,
  }));
  let linked = null;

  function refresh() {
    const kind = form.querySelector(":checked").value;
    const words = comparable(box.value.trim());
    const matches = (row) =>
      (!kind || row.dataset.kinds.split(" ").includes(kind)) &&
      (!words || searchText(row).includes(words));
    let total = 0;
    for (const list of lists) {
      const found = list.rows.filter(matches);
      const shown = new Set(found.slice(0, list.pages * list.pageSize));
      for (const row of list.rows) row.classList.toggle("shown", shown.has(row) || row === linked);
      list.next = found[shown.size];
      list.more.hidden = !list.next;
      list.section.hidden = found.length === 0;
      list.section.querySelector("h2 span").textContent = found.length.toLocaleString("en");
      total += found.length;
    }
    const count = total === 1 ? "1 case matches." : `${total.toLocaleString("en")} cases match.`;
    form.querySelector("output").value = kind || words ? count : "";
  }

  function followLink() {
    const row = document.getElementById(location.hash.slice(1));
    if (!row?.matches(".case")) return;
    linked = row;
    if (!row.checkVisibility()) {
      box.value = "";
      form.querySelector("[type=radio]").checked = true;
    }
    refresh();
    unfold(row);
    row.open = true;
    row.scrollIntoView();
    row.firstElementChild.focus({ preventScroll: true });
  }

  form.addEventListener("input", () => {
    linked = null;
    for (const list of lists) list.pages = 1;
    refresh();
  });
  for (const list of lists) {
    list.section.addEventListener("toggle", (event) => unfold(event.target), true);
    list.more.addEventListener("click", () => {
      const { next } = list;
      list.pages += 1;
      refresh();
      next.firstElementChild.focus();
    });
  }
  document.addEventListener("click", ({ target }) => {
    if (target.matches(".copy")) copy(target);
    // A link to the address that the page already has changes no hash.
    if (target.hash && target.hash === location.hash) followLink();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.focus();
  });
  window.addEventListener("hashchange", followLink);
  refresh();
  followLink();
}

/** A page that is served over plain HTTP has no clipboard, so the command is selected too. */
async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
}

document.addEventListener("DOMContentLoaded", start);
