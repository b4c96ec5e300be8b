import { forPrint } from "./colours";

/** Saves the chart as a file that stands alone: in the light theme, with no token left in it. */
export function downloadSvg(chart: SVGSVGElement, fileName: string): void {
  const copy = chart.cloneNode(true) as SVGSVGElement;
  for (const part of [copy, ...copy.querySelectorAll("*")]) {
    for (const name of ["fill", "stroke", "color"]) {
      const colour = part.getAttribute(name);
      if (colour?.includes("(")) part.setAttribute(name, forPrint(colour));
    }
  }
  const file = new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
