// The conditions that the concordance and the charts share.

import { button, deepCaseName, field, go, h, info, nameOf, PARTICLES, select } from "./common.js";
import { t } from "./words.js";

const MARKERS = [...PARTICLES, "までに", "について", "として", "によって", "に対して"];
const RARER = ["deep_case", "attribute", "min_confidence", "where"];

/** `fixed` holds comparisons that came from choosing a bar or a cell. */
let chosen = { fixed: [] };

export function setConditions(conditions) {
  chosen = { fixed: [], ...conditions };
}

/** Go to the concordance of one value in one group. */
export function narrowTo(of, value, by, group) {
  const isLabel = of === "role" || of === "deep_case"; // a comparison would mean the user's column of that name
  if (isLabel) chosen[of] = value;
  const comparisons = [!isLabel && `${of}=${value}`, by !== null && `${by}=${group ?? ""}`];
  chosen.fixed = [...new Set([...chosen.fixed, ...comparisons.filter(Boolean)])];
  go("search");
}

export function conditions() {
  const { fixed, where, ...others } = chosen;
  return { ...others, where: [...fixed, where] };
}

export function conditionsForm(view, onChange) {
  const input = (name, more) => field(t(name), h("input", { name, value: chosen[name], autocomplete: "off",
    oninput: (event) => (chosen[name] = event.target.value.trim()), ...more }));
  const menu = (name, options) => field(t(name), select(name, [["", t("any")], ...options], chosen[name], (value) => {
    chosen[name] = value;
    onChange();
  }));
  const same = (value) => [value, value];
  const roles = info.labels.filter((label) => label.role).map((label) => [label.role, nameOf(label)]);
  const remove = (comparison) => {
    chosen.fixed = chosen.fixed.filter((other) => other !== comparison);
    go(view);
  };
  const submit = (event) => {
    event.preventDefault();
    onChange();
  };
  const clear = () => {
    setConditions({});
    go(view);
  };
  return h("form.card.conditions", { onsubmit: submit },
    h("div.fields", {},
      menu("particle", [...new Set([...MARKERS, chosen.particle || "に"])].map(same)),
      menu("role", roles),
      input("predicate", { lang: "ja", placeholder: "行く" }),
      input("head", { lang: "ja", placeholder: "*県" }),
      h("div.row", {}, h("button.primary", {}, t("apply")), button(t("clear"), clear, ".quiet"))),
    h("details", { open: RARER.some((name) => chosen[name]) }, h("summary", {}, t("moreConditions")),
      h("div.fields", {},
        menu("deep_case", Object.keys(info.deep_cases).map((name) => [name, deepCaseName(name)])),
        input("attribute", { lang: "ja", placeholder: "位置変化" }),
        input("min_confidence", { type: "number", min: 0, max: 1, step: "any", placeholder: "0.8" }),
        input("where", { placeholder: `${info.corpus.columns[0] ?? "file"}=…` }))),
    h("div.row", {}, chosen.fixed.map((comparison) =>
      h("button.chip", { type: "button", title: t("remove"), onclick: () => remove(comparison) }, comparison, " ×"))));
}
