// The concordance.

import { api, button, certainty, downloads, field, fill, h, labelOf, newestOnly, number, select, slicer, table, tag } from "./common.js";
import { conditions, conditionsForm } from "./conditions.js";
import { t } from "./words.js";

const PAGE = 50;
const CONTEXT = 40;
const ORDERS = ["corpus", "surest", "least-sure", "random"];
const run = newestOnly();
let order = "corpus";

export function searchView() {
  const results = h("section.card");
  const load = (offset = 0, query = { ...conditions(), order }) => run(results, api("search", { ...query, offset, limit: PAGE }), ({ total, hits }) => {
    const reorder = (value) => {
      order = value;
      load();
    };
    const turn = (name, to) => to >= 0 && to < total && button(t(name), () => load(to, query).then(() => results.scrollIntoView()));
    fill(results,
      h("div.row.heading", {},
        h("h2", { role: "status" }, t("hits", number(total))),
        field(t("order"), select("order", ORDERS.map((value) => [value, t(value)]), order, reorder)),
        total > 0 && downloads("search", query, ["xlsx", "csv"])),
      total ? table("concordance", ["", "", "", t("role"), t("confidence"), t("predicate")], hits.map(hitRow)) : h("p.muted", {}, t("nothing")),
      total > PAGE && h("div.row.pages", {},
        turn("previous", offset - PAGE), `${number(offset + 1)}–${number(offset + hits.length)}`, turn("next", offset + PAGE)));
  });
  load();
  return [conditionsForm("search", () => load()), results];
}

/** Where a hit is from, and its row's other cells. */
export function origin({ source, row, columns }) {
  const cells = Object.entries(columns ?? {}).filter(([, cell]) => cell !== null && cell !== "");
  const shown = cells.map(([name, cell]) => `${name}: ${typeof cell === "object" ? JSON.stringify(cell) : cell}`);
  return [[source, row].filter(Boolean).join(":"), ...shown].filter(Boolean).join(" · ");
}

/** A line with the particle in the middle. Choosing it shows the whole sentence. */
function hitRow(hit) {
  const slice = slicer(hit.sentence), label = labelOf(hit.role);
  const end = hit.particle_start + Array.from(hit.particle).length, first = Math.max(hit.particle_start - CONTEXT, 0);
  const start = Math.max(hit.start, first);
  const whole = h("tr.whole", { hidden: true, "--role": label.colour }, h("td", { colspan: 6 },
    h("p", { lang: "ja" }, slice(0, hit.start), h("mark", {}, slice(hit.start, hit.end)), slice(hit.end)),
    h("p.muted.note", {}, origin(hit))));
  const toggle = () => (whole.hidden = !whole.hidden);
  return [
    h("tr.hit", { "--role": label.colour, tabindex: 0, onclick: toggle, onkeydown: (event) => event.key === "Enter" && toggle() },
      h("td.left", { lang: "ja" }, h("div", {}, h("span", {}, slice(first, start), h("b", {}, slice(start, hit.particle_start))))),
      h("td.key", { lang: "ja" }, h("mark", {}, hit.particle)),
      h("td.right", { lang: "ja" }, slice(end, end + CONTEXT)),
      h("td", {}, tag(label)), h("td.muted", {}, certainty(hit.confidence)), h("td", { lang: "ja" }, hit.predicate)),
    whole,
  ];
}
