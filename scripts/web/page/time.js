// Times in words.
const LANGUAGE = document.documentElement.lang;
const DECIMALS = new Intl.NumberFormat(LANGUAGE, { maximumFractionDigits: 9, useGrouping: false });

// In the largest unit that gives at least 1, to four digits: "15 ms".
function duration(ms) {
  let amount = ms / 1000;
  let unit = 0;
  while (amount && Number(amount.toPrecision(4)) < 1 && unit < WORDS.units.length - 1) {
    amount *= 1000;
    unit++;
  }
  return `${DECIMALS.format(amount.toPrecision(4))} ${WORDS.units[unit]}`;
}

// In seconds since power-on, with as many decimals as it takes to tell `precisionMs` apart.
function instant(ms, precisionMs) {
  const decimals = Math.min(9, Math.max(0, Math.ceil(3 - Math.log10(precisionMs) - 1e-9)));
  const separator = DECIMALS.format(0.5)[1];
  return `${(ms / 1000).toFixed(decimals).replace(".", separator)} ${WORDS.units[0]}`;
}
