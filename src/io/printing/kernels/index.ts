// Prints tables and outlines as text. A function that starts with `print` writes at the address `at`,
// and returns the address after its text.
export { printRows } from "./rows";
export { printCoordinates, printPaths } from "./outlines";
