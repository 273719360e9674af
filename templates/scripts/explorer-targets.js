// Which stop answers a typed threshold or target.

// A rule's threshold can print like the sweep's and yet cut elsewhere. The typed number means the sweep's.
function nearestStop({ thresholds, jumps }, typed) {
  // Far outside the scale every distance rounds to the same number, so the search starts from the nearer edge.
  const target = Math.min(Math.max(typed, thresholds[1]), thresholds.at(-2));
  const distance = (stop) => Math.abs(thresholds[stop] - target);
  const isRule = (stop) => jumps.some((jump) => jump.stop === stop);
  return [...thresholds.keys()].slice(1, -1).sort((a, b) => distance(a) - distance(b) || isRule(a) - isRule(b))[0];
}

// A share of 1, or NaN. Flags are typed per 1,000, and the others as 0.9; any may be typed as 90%.
function readTarget(measure, text) {
  const isPercent = text.trim().endsWith("%");
  const share = parseNumber(text.replace(/%\s*$/, "")) / (isPercent ? 100 : measure.endsWith("flag_rate") ? 1000 : 1);
  return share >= 0 && share <= 1 ? share : NaN;
}

// Of the stops that meet the target, that with the fewest misses and then false alarms; for sensitivity, the reverse.
function stopMeeting({ series }, measure, target) {
  // The series keep seven digits.
  const meets = (value) => (measure.endsWith("flag_rate") ? value <= target * (1 + 5e-7) : value >= target * (1 - 5e-7));
  const [first, second] = measure === "sensitivity" ? [series.fp, series.fn] : [series.fn, series.fp];
  const stops = [...first.keys()].filter((stop) => series[measure][stop] !== null && meets(series[measure][stop]));
  return stops.sort((a, b) => first[a] - first[b] || second[a] - second[b])[0];
}
