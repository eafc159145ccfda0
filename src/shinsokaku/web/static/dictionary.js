// Attributes for a valency-dictionary entry.

import { field, fill, h, japanese, meter, newestOnly, percent, send } from "./common.js";
import { t } from "./words.js";

const run = newestOnly();
let entry = "N1(人)が N2(詩)を 暗記する => N1 learn N2 by heart";

export function dictionaryView() {
  const results = h("section.card", {}, h("p.muted", {}, t("loading"))), input = h("input", { name: "entry", lang: "ja", value: entry, required: true });
  const load = (event) => {
    event?.preventDefault();
    entry = input.value;
    run(results, send("POST", "suggest", { entry }), (advice) => fill(results,
      h("h2.entry", { lang: "ja" }, advice.entry),
      advice.suggestions.map((found) => attributeRow(found, found.evidence)),
      advice.rejected.length > 0 && [
        h("h3", {}, t("ruledOut")),
        h("div.muted", {}, advice.rejected.map((found) => attributeRow(found, [found.rule], "var(--muted)"))),
      ]));
  };
  load();
  return [h("form.card.row.bottom.asking", { onsubmit: load }, field(t("entry"), input), h("button.primary", {}, t("suggest"))), results];
}

function attributeRow({ attribute, probability }, reasons, colour) {
  const levels = attribute.split("/"), last = levels.pop();
  return h("div.suggestion", {},
    h("div", {}, meter(probability, colour), percent(probability)),
    h("div", {}, japanese(h("span.muted", {}, levels.map((level) => `${level} › `)), h("b", {}, last)),
      h("ul", {}, reasons.map((reason) => h("li", {}, reason)))));
}
