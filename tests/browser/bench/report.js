/** @type {(values: number[], share: number) => number} */
export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** @type {(what: string, figure: number, unit: string, isMet: boolean, more?: string) => void} */
export function report(what, figure, unit, isMet, more = "") {
  console.log(`${isMet ? "met   " : "MISSED"} ${what}: ${figure.toFixed(1)} ${unit} ${more}`);
  if (!isMet) process.exitCode = 1;
}
