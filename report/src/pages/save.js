// Each button saves the chart of its figure.
for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => {
    const chart = button.closest("figure")?.querySelector("svg");
    if (!chart) return;
    const text = new XMLSerializer().serializeToString(chart);
    const link = document.createElement("a");
    link.href = `data:image/svg+xml,${encodeURIComponent(text)}`;
    link.download = `${button.dataset.save}.svg`;
    link.click();
  });
}
