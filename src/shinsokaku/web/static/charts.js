// Counts as bars and as a heat map.

import { api, deepCaseName, downloads, field, fill, h, info, labelOf, nameOf, newestOnly, number, percent, select, table } from "./common.js";
import { conditions, conditionsForm, narrowTo } from "./conditions.js";
import { t } from "./words.js";

const OURS = ["role", "deep_case", "particle", "predicate", "head", "attribute", "voice", "entity", "file"];
const LIKELY_GROUP = /genre|ジャンル|種別|種類|分類|レジスター|category|type|year|年/i;
const MOST_VALUES = { bars: 12, heatmap: 24 };
const MOST_GROUPS = 12;
const Z = 1.96;
const state = { of: "role", by: null, kind: "bars" };
const run = newestOnly();

export function chartsView() {
  const { columns } = info.corpus, results = h("div");
  state.by ??= columns.find((name) => LIKELY_GROUP.test(name)) ?? "";
  const load = () => {
    const query = { ...conditions(), of: state.of, by: state.by, top: MOST_GROUPS };
    run(results, api("stats", query), (counts) => fill(results, counts.cells.length ? chartOf(counts, query) : h("p.muted", {}, t("nothing"))));
  };
  const menu = (name, options) => field(t(name), select(name, options, state[name], (value) => {
    state[name] = value;
    load();
  }));
  const ours = OURS.map((name) => [name, t(name)]), own = columns.map((name) => [name, name]);
  load();
  return [
    conditionsForm("charts", load),
    h("section.card", {},
      h("div.row.choices", {},
        menu("of", ours),
        menu("by", [["", t("none")], ...own, ...ours.filter(([name]) => !columns.includes(name))]),
        menu("kind", ["bars", "heatmap"].map((kind) => [kind, t(kind)]))),
      results),
  ];
}

function named(column, value) {
  if (value === null) return t(column === null ? "all" : "blank");
  if (column === "role") return nameOf(labelOf(value));
  if (column === "voice") return t(value);
  return column === "deep_case" ? deepCaseName(value) : String(value);
}

function chartOf(counts, query) {
  const { of, by, values, groups, cells, test } = counts, shown = Math.min(values.length, MOST_VALUES[state.kind]);
  const rows = groups.map((_, place) => cells.slice(place * values.length, place * values.length + shown));
  const size = `N = ${number(rows.reduce((sum, row) => sum + row[0].total, 0))}`;
  const p = test && (test.p < 0.001 ? "p < 0.001" : `p = ${test.p.toFixed(3)}`);
  const cellButton = (kind, cell, properties, ...children) => h(`button.${kind}`, {
    type: "button",
    title: `${named(of, cell.value)}: ${number(cell.count)} / ${number(cell.total)} (${percent(cell.low, 1)}–${percent(cell.high, 1)})`
      + (test ? `, ${t("residual")} ${cell.residual.toFixed(1)}` : ""),
    onclick: () => narrowTo(of, cell.value, by, cell.group),
    ...properties,
  }, children);
  return [
    h("div.row.heading", {},
      h("p.test", {}, test ? `χ²(${test.df}, ${size}) = ${test.chi_square.toFixed(1)}, ${p}, Cramér’s V = ${test.cramers_v.toFixed(2)}` : size),
      downloads("stats", { ...query, kind: state.kind }, ["png", "svg", "xlsx", "csv"])),
    (state.kind === "bars" ? bars : heatMap)(counts, rows, cellButton),
    h("p.muted.note", {}, [
      t(`${state.kind}Note`),
      test?.sparse && t("sparse"),
      counts.other_groups && t("otherGroups", number(counts.other_groups)),
      shown < values.length && t("otherValues", number(values.length - shown)),
    ].filter(Boolean).join(" ")),
  ];
}

const groupName = (by, [cell]) => [named(by, cell.group), " ", h("small", {}, `n = ${number(cell.total)}`)];

function bars({ of, by }, rows, cellButton) {
  const widest = Math.max(...rows.flat().map((cell) => cell.high));
  const bar = (cell) => cellButton("bar", cell,
    { "--role": labelOf(of === "role" ? cell.value : "theme").colour, "--share": cell.share / widest,
      "--low": cell.low / widest, "--high": cell.high / widest },
    h("span.name", {}, named(of, cell.value)), h("span.track"), h("span.value", {}, percent(cell.share, 1)),
    cell.residual > Z ? h("span.above", {}, "▲") : h("span.below", {}, cell.residual < -Z && "▼"));
  return h("div.panels", {}, rows.map((row) => h("section", {}, h("h3", {}, groupName(by, row)), row.map(bar))));
}

function heatMap({ of, by, test }, rows, cellButton) {
  const heat = (cell) => (test ? cell.residual : cell.share);
  const hottest = Math.max(test ? 2 * Z : 0, ...rows.flat().map((cell) => Math.abs(heat(cell))));
  const square = (cell) => h("td", {},
    cellButton(heat(cell) > 0 ? "heat.above" : "heat.below", cell, { "--heat": Math.abs(heat(cell)) / hottest }, percent(cell.share, 1)));
  return table("heatmap", ["", ...rows.map((row) => groupName(by, row))],
    rows[0].map((cell, place) => h("tr", {}, h("th", { scope: "row" }, named(of, cell.value)), rows.map((row) => square(row[place])))));
}
