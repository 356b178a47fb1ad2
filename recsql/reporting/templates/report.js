// plotly's own tooltips are cut off at a narrow chart's edge, and read tags in users' text.
function showTip(chart, {points: [point], event}) {
  const tip = chart.nextElementSibling;
  tip.textContent = [point.customdata, point.data.meta].filter(Boolean).join("\n");
  tip.hidden = false;
  const frame = chart.parentElement.getBoundingClientRect();
  const left = event.clientX - frame.left - tip.offsetWidth / 2;
  tip.style.left = `${Math.max(0, Math.min(left, frame.width - tip.offsetWidth))}px`;
  tip.style.top = `${event.clientY - frame.top - tip.offsetHeight - 16}px`;
}

function hideTips() {
  for (const tip of document.querySelectorAll(".tip")) tip.hidden = true;
}

function draw(charts) {
  for (const [name, {data, layout}] of Object.entries(charts)) {
    Plotly.newPlot(name, data, layout, {responsive: true, displayModeBar: false}).then((chart) => {
      chart.on("plotly_hover", (hover) => showTip(chart, hover));
      chart.on("plotly_click", (tap) => showTip(chart, tap));
      chart.on("plotly_unhover", hideTips);
    });
  }
  addEventListener("pointerdown", hideTips);
}
