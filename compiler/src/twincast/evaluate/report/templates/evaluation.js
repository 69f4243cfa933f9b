// The page is complete without this script, which filters the cases and shows them a page at a time.
document.documentElement.classList.add("scripted");

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#34;": '"', "&#39;": "'" };
const searchTexts = new WeakMap();

/** Shows a case. A late one is still markup, in which users' text was escaped like any other. */
function show(row) {
  const folded = row.firstElementChild;
  if (folded.localName === "noscript") folded.outerHTML = folded.textContent;
  row.hidden = false;
}

function comparable(text) {
  return text.normalize().toLowerCase();
}

/** Read from the markup, which is alike whether or not the case has been shown. */
function searchText(row) {
  if (!searchTexts.has(row)) {
    const [markup] = row.innerHTML.split('<p class="keep">');
    const text = markup.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (entity) => ENTITIES[entity]);
    searchTexts.set(row, comparable(text));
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

  function refresh() {
    const kind = form.querySelector(":checked").value;
    const words = comparable(box.value.trim());
    const matches = (row) =>
      (!kind || row.dataset.kinds.split(" ").includes(kind)) &&
      (!words || searchText(row).includes(words));
    let total = 0;
    for (const list of lists) {
      const found = list.rows.filter(matches);
      const shown = found.slice(0, list.pages * list.pageSize);
      for (const row of list.rows) row.hidden = true;
      shown.forEach(show);
      list.next = found[shown.length];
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
    if (!row.checkVisibility()) {
      box.value = "";
      form.querySelector("[type=radio]").checked = true;
      refresh();
    }
    show(row);
    row.querySelector("details").open = true;
    row.scrollIntoView();
    row.querySelector("summary").focus({ preventScroll: true });
  }

  form.addEventListener("input", () => {
    for (const list of lists) list.pages = 1;
    refresh();
  });
  for (const list of lists) {
    list.more.addEventListener("click", () => {
      const { next } = list;
      list.pages += 1;
      refresh();
      next.querySelector("summary").focus();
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
