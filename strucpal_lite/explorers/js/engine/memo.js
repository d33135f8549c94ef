/**
 * Remember a function's latest results, by its arguments.
 * @template {(string | number)[]} Arguments
 * @template Result
 * @param {number} size
 * @param {(...values: Arguments) => Result} compute
 * @returns {(...values: Arguments) => Result}
 */
export function memo(size, compute) {
  /** @type {Map<string, Result>} */
  const kept = new Map();
  return (...values) => {
    const key = values.join("|");
    const result = kept.get(key) ?? compute(...values);
    kept.delete(key); // a Map keeps its order, so the first key is the one unused for longest
    kept.set(key, result);
    if (kept.size > size) kept.delete([...kept.keys()][0]);
    return result;
  };
}
