export function later(ms: number, callback: () => void): void {
  setTimeout(callback, ms);
}
