/** Start every explorer of a static page. */
export function startExplorers() {}
