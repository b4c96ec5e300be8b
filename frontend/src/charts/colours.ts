/** Colours come from the design tokens, whose values only the browser can work out. */

type Scheme = "light" | "dark";
type Rgb = [number, number, number];

const resolved = new Map<string, Rgb>();

function rgb(colour: string, scheme: Scheme): Rgb {
  const key = `${scheme} ${colour}`;
  let channels = resolved.get(key);
  if (!channels) {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.colorScheme = scheme;
    probe.style.color = colour;
    // The computed colour may be in any colour space. A canvas gives it back in sRGB.
    const canvas = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
    canvas.fillStyle = getComputedStyle(probe).color;
    canvas.fillRect(0, 0, 1, 1);
    channels = [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)] as Rgb;
    resolved.set(key, channels);
    probe.remove();
  }
  return channels;
}

/** As it is in the light theme, written so that any program reads it. */
export function forPrint(colour: string): string {
  return `rgb(${rgb(colour, "light").join(",")})`;
}

/** Black or white, whichever reads better on the background, in each theme. */
export function inkOn(background: string): string {
  const ink = (scheme: Scheme) => {
    const [red, green, blue] = rgb(background, scheme).map((value) => (value / 255) ** 2.2) as Rgb;
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.21 ? "#000" : "#fff";
  };
  return `light-dark(${ink("light")}, ${ink("dark")})`;
}
