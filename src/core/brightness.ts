/** The brightness of a colour by the luma weights of Rec. 709. */
export function brightnessOf(red: number, green: number, blue: number): number {
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
