// Only a page of rows is ever in the document, so a class of any size stays quick.
const $ = (selector) => document.querySelector(selector);
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const body = $("#students tbody");
const rows = [...body.rows].map((tr) => ({
  tr,
  cells: [...tr.cells].slice(0, -1).map((cell) => cell.textContent.trim()),
}));
for (const row of rows) {
  const [student, status] = row.cells;
  row.text = fold([student, status, row.cells.at(-1), row.tr.dataset.email].join(" "));
}
let limit = PAGE;

function show(newLimit) {
  limit = newLimit;
  const words = fold($("#search").value).split(/\s+/);
  const tag = $("#filter").value;
  const found = rows.filter(
    (row) => row.tr.dataset.tags.includes(tag) && words.every((word) => row.text.includes(word)),
  );
  const shown = found.slice(0, limit).map((row) => row.tr);
  body.replaceChildren(...shown);
  for (const tr of shown) tr.hidden = false;
  $("#shown").textContent = `Showing ${shown.length} of ${found.length}.`;
  $("#more").hidden = shown.length === found.length;
}

function sortBy(th) {
  const sign = th.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  $("th[aria-sort]")?.removeAttribute("aria-sort");
  th.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = th.classList.contains("number")
    ? (a, b) => (parseFloat(a) || 0) - (parseFloat(b) || 0)
    : new Intl.Collator(undefined, { numeric: true }).compare;
  const column = th.cellIndex;
  rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
  show(PAGE);
}

function showFiles(button) {
  const listing = JSON.parse($("#listings").textContent)[button.dataset.files];
  $("dialog h2").textContent = button.closest("tr").cells[0].textContent;
  $("dialog tbody").replaceChildren();
  for (const line of listing.split("\n")) {
    const tr = $("dialog tbody").insertRow();
    for (const text of line.split("\t")) tr.insertCell().textContent = text;
  }
  $("dialog").showModal();
}

$("#search").oninput = $("#filter").onchange = () => show(PAGE);
$("#more").onclick = () => show(limit * 5);
$("#students").onclick = ({ target }) => {
  if (target.closest("th")?.querySelector("button")) sortBy(target.closest("th"));
  else if (target.dataset.files) showFiles(target);
};
show(PAGE);
