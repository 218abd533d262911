const SVG = "http://www.w3.org/2000/svg";

export interface Bar {
  /** From 0 to 1. */
  height: number;
  title?: string;
}

/** Fills the drawing with bars, each `gap` of its width apart from the next. */
export function drawBars(svg: SVGElement, bars: readonly Bar[], gap = 0): void {
  svg.setAttribute("viewBox", `0 0 ${bars.length || 1} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  const rectangles = bars.map(({ height, title }, i) => {
    const rectangle = document.createElementNS(SVG, "rect");
    const box = { x: i + gap / 2, y: 1 - height, width: 1 - gap, height };
    for (const [name, value] of Object.entries(box)) rectangle.setAttribute(name, String(value));
    if (title) rectangle.appendChild(document.createElementNS(SVG, "title")).append(title);
    return rectangle;
  });
  svg.replaceChildren(...rectangles);
}
