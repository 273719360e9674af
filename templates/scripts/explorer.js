// The explorer's controls and tables. A sheet holds one model's stored thresholds, its "stops": see explorer/sheet.py.

const part = (name) => document.getElementById(`explorer-${name}`);
const { models, lead, costs, words, targets } = JSON.parse(part("data").textContent);
const costFields = [part("alarm"), part("miss")];
const state = {};

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

// Strings become text nodes, so no name from the data is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// In a narrow column a currency's name takes the next line whole, where it would otherwise be cut in two.
function breakable(text) {
  return text.split(/(?=\u00a0)/).flatMap((piece) => [piece, element("wbr", {})]);
}

function showModel() {
  const { basis } = models[part("model").selectedIndex];
  const sheet = (state.sheet = sheets[part("model").selectedIndex]);
  part("basis").replaceChildren(element("b", {}, basis.lead), " ", basis.text);
  part("slider").max = sheet.names.length - 1;
  // A phone's decimal keypad may have no minus sign.
  part("typed").inputMode = sheet.is_probability ? "decimal" : "text";
  const button = (rule, label, stop) => element("button", { type: "button", value: rule, onclick: () => moveTo(stop()) }, label);
  part("jumps").replaceChildren(
    ...sheet.jumps.map((jump) => button(jump.rule, jump.label, () => jump.stop)),
    button("cheapest", "Cheapest at these costs", () => state.cheapest.stop),
  );
  const { chosen } = state;
  const [stop, message] = chosen ? carried(chosen, sheet) : [sheet.jumps[0].stop, ""];
  state.stop = stop;
  showCosts();
  moveTo(stop, message);
  // What the reader chose outlasts any number of switches.
  state.chosen = chosen ?? state.chosen;
}

// The stop of this sheet that stands for one chosen on another, and what to say of it.
function carried({ sheet: from, stop }, to) {
  if (from === to) return [stop, ""];
  const threshold = from.thresholds[stop];
  const nearest = from.is_probability && to.is_probability && threshold !== null ? nearestStop(to, threshold) : undefined;
  if (nearest !== undefined) return [nearest, snapped(to, nearest, threshold)];
  const gap = (each) => Math.abs(to.series.flag_rate[each] - from.series.flag_rate[stop]);
  const [alike] = [...to.names.keys()].sort((a, b) => gap(a) - gap(b));
  return [alike, threshold === null ? "" : "This model has other units, so the share flagged is kept as nearly as can be."];
}

function snapped({ thresholds, names }, stop, wanted, text = wanted) {
  return thresholds[stop] === wanted ? "" : `No counts are stored for ${text}. This is the nearest stored threshold, ${names[stop]}.`;
}

function showCosts() {
  const { sheet } = state;
  const pricing = (state.pricing = readCosts(costFields.map((field) => field.value), costs));
  state.curve = costCurve(sheet, pricing);
  state.cheapest = cheapestStop(sheet, state.curve, pricing);
  costFields.forEach((field, i) => field.setAttribute("aria-invalid", Boolean(pricing.bad?.[i])));
  part("cost-message").className = pricing.fault ? "fault" : "";
  part("cost-message").textContent = pricing.fault ?? cheapestInWords();
  part("jumps").lastChild.disabled = !state.cheapest;
  state.moveMarkers = drawCharts(part("charts"), sheet, words, state.curve, state.cheapest);
  moveTo(state.stop);
}

function cheapestInWords() {
  if (!state.cheapest) return "";
  const { stop, ties } = state.cheapest;
  const tied = ties ? `, tied with ${ties} other${ties > 1 ? "s" : ""}` : "";
  const cost = figureOf(state.sheet.rows[0], stop).value;
  return (
    `The cheapest stored threshold at the ${state.pricing.stated ? "stated" : "typed"} costs: ` +
    `${state.sheet.names[stop]}${tied}. ${words.expected_cost} there is ${cost}, ` +
    "which is optimistic where the same rows pick the threshold and price it."
  );
}

function figureOf(row, stop) {
  if (row.measure !== "expected_cost" || state.pricing.stated) {
    return { value: row.values[stop], interval: row.intervals[stop], note: row.notes[stop] };
  }
  if (state.pricing.fault) return { value: "—", interval: "", note: state.pricing.fault };
  return { value: money(state.curve[stop], costs), interval: "", note: "No interval: none is stored for typed costs." };
}

function moveTo(stop, message = "") {
  const { sheet } = state;
  const name = sheet.names[stop];
  const isEnd = sheet.thresholds[stop] === null;
  if (stop !== state.stop || !state.chosen) state.chosen = { sheet, stop };
  state.stop = stop;
  part("slider").value = stop;
  Object.assign(part("typed"), { value: isEnd ? "" : name, placeholder: isEnd ? name : "" });
  say(message);
  part("rule").replaceChildren(isEnd ? "The rule is to " : `${sheet.rule} `, element("b", {}, name), ".");
  [...sheet.jumps, state.cheapest].forEach((jump, i) => part("jumps").children[i].setAttribute("aria-current", jump?.stop === stop));
  const counts = [...document.querySelectorAll("#explorer [data-cell]")].map((cell) => {
    cell.textContent = sheet.cells[cell.dataset.cell][stop];
    return `${words[cell.dataset.cell]} ${cell.textContent}`;
  });
  part("slider").setAttribute("aria-valuetext", `${name}. ${counts.join(", ")}`);
  showMeasures(stop);
  state.moveMarkers(stop);
}

// Only a message about a field that cannot be used is shown as a fault.
function say(message, faultyField = null) {
  for (const field of [part("typed"), part("target")]) field.setAttribute("aria-invalid", field === faultyField);
  Object.assign(part("message"), { textContent: message, className: faultyField ? "fault" : "" });
}

function showMeasures(stop) {
  const { sheet } = state;
  const figures = sheet.rows.map((row) => figureOf(row, stop));
  const notes = [...new Set(figures.map((figure) => figure.note).filter(Boolean))];
  const mark = (note) => element("sup", {}, note && String.fromCharCode(97 + notes.indexOf(note)));
  const rows = figures.map(({ value, interval, note }, i) => {
    const row = element(
      "tr",
      {},
      element("th", { scope: "row", className: "name" }, sheet.rows[i].label),
      element("td", { className: "number" }, ...breakable(value)),
      element("td", { className: "interval" }, element("span", {}, interval), mark(note)),
    );
    row.dataset.measure = sheet.rows[i].measure;
    return row;
  });
  part("interval").textContent = sheet.interval_titles[stop];
  part("measures").replaceChildren(...rows);
  part("notes").replaceChildren(...notes.flatMap((note) => [mark(note), `\u00a0${note} `]), sheet.remarks[stop].join(" "));
}

function takeTypedThreshold() {
  const { thresholds, names, is_probability } = state.sheet;
  const text = part("typed").value.trim();
  const typed = parseNumber(text);
  const stops = [...thresholds.keys()].slice(1, -1);
  if (Number.isNaN(typed) || (is_probability && (typed < 0 || typed > 1)) || !stops.length) {
    const wanted = is_probability ? "a number from 0 to 1, such as 0.25" : "a number, with no comma";
    const remedy = stops.length ? `Type ${wanted}.` : "No other threshold is stored.";
    return say(`${remedy} The figures are still for ${names[state.stop]}.`, part("typed"));
  }
  const nearest = nearestStop(state.sheet, typed);
  moveTo(nearest, snapped(state.sheet, nearest, typed, text));
}

function takeTarget() {
  const [measure, text] = [part("aim").value, part("target").value];
  const target = readTarget(measure, text);
  const stop = Number.isNaN(target) ? undefined : stopMeeting(state.sheet, measure, target);
  if (stop !== undefined) return moveTo(stop, "Of the stored thresholds, this meets the target best. It is tuned on these rows.");
  const wanted = measure.endsWith("flag_rate") ? "a number from 0 to 1000, such as 5" : "a share, such as 0.9 or 90%";
  const remedy = Number.isNaN(target) ? `Type ${wanted}.` : "No stored threshold meets that target.";
  say(`${remedy} The figures are still for ${state.sheet.names[state.stop]}.`, part("target"));
}

function resetCosts() {
  costFields.forEach((field, i) => Object.assign(field, { value: costs.start?.[i] ?? "", placeholder: costs.start ? "" : "as stated" }));
}

const sheets = await Promise.all(models.map((model) => unpack(model.sheet)));
part("model").append(...models.map((model) => element("option", {}, model.name)));
part("model").selectedIndex = lead;
part("aim").append(...targets.map(([value, label]) => element("option", { value }, label)));
for (const field of [part("aim"), part("target")]) field.addEventListener("change", () => part("target").value.trim() && takeTarget());
// A target that stands unchanged in its field fires no "change", and may still be wanted again.
part("target").addEventListener("keydown", (event) => event.key === "Enter" && takeTarget());
part("apply").addEventListener("click", takeTarget);
part("model").closest("p").hidden = models.length === 1;
part("model").addEventListener("change", showModel);
part("slider").addEventListener("input", () => moveTo(part("slider").valueAsNumber));
part("typed").addEventListener("change", takeTypedThreshold);
for (const field of costFields) field.addEventListener("input", showCosts);
part("reset").addEventListener("click", () => {
  resetCosts();
  showCosts();
});
resetCosts();
showModel();
document.getElementById("explorer").classList.add("ready");
